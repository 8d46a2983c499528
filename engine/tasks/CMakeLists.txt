target_sources(headway PRIVATE
  dispatch.c event_api.c heap.c inbox.c lanes.c runner.c schedule.c table.c task_api.c tasks.c)

# A firing passes through all of these in small steps, so they are compiled as one.
set_target_properties(headway PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(dispatch.c event_api.c inbox.c lanes.c runner.c schedule.c table.c
  TARGET_DIRECTORY headway PROPERTIES UNITY_GROUP events)
