target_sources(headway PRIVATE config.c lifecycle.c)

add_subdirectory(tasks)
add_subdirectory(pacing)
add_subdirectory(profile)
add_subdirectory(update)
add_subdirectory(display)
add_subdirectory(api)

# A firing passes through all of these in small steps, so they are compiled as one.
set_target_properties(headway PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(api/event.c tasks/dispatch.c tasks/inbox.c tasks/lanes.c tasks/runner.c
  tasks/schedule.c tasks/table.c TARGET_DIRECTORY headway PROPERTIES UNITY_GROUP events)
