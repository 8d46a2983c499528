target_sources(headway PRIVATE
  dispatch.c event_api.c heap.c inbox.c lanes.c runner.c schedule.c table.c task_api.c tasks.c)
