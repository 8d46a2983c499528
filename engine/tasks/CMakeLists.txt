target_sources(headway PRIVATE
  dispatch.c heap.c inbox.c lanes.c refusals.c runner.c schedule.c table.c tasks.c)
