headway_add_suite(pacer headway)
headway_add_suite(timeline headway)
foreach(name frames input pacing threads)
  headway_add_suite(${name} test_rig)
endforeach()

headway_add_suite(held_input test_tiles)
headway_add_suite(parallel test_tiles)
headway_add_suite(exits test_tiles)
headway_add_suite(wake_ups test_tiles)
if(HEADWAY_OS STREQUAL "linux")
  headway_add_suite(scheduling test_tiles)
  headway_wrap(test_engine_scheduling
    clock_gettime clock_nanosleep nanosleep usleep hw__os_wait_on hw__os_is_runnable)
endif()
if(UNIX)
  headway_add_suite(signals test_rig)
endif()
headway_add_suite(disturbances test_rig)
headway_wrap(test_engine_disturbances hw__os_usable_cores hw__clock_wait_until)

headway_add_suite(profile_files headway dep::jansson)
headway_add_suite(profile_summary headway)
headway_add_suite(profile_watchdog headway)

headway_add_fixture(task_rig test_rig Threads::Threads)
foreach(name task task_chains task_content task_on_demand task_time event event_model event_threads)
  headway_add_suite(${name} test_task_rig)
endforeach()

if(HEADWAY_GL)
  headway_add_suite(parallel_results test_rig)
  headway_add_suite(profile_overlay headway)
  headway_add_suite(embedding headway Threads::Threads ON_DISPLAY)
  headway_wrap(test_engine_embedding malloc calloc realloc)
  # A hidden window belongs to the main thread. A static GLFW's allocations look like the library's.
  target_compile_definitions(test_engine_embedding PRIVATE
    HAS_EGL=$<BOOL:${HEADWAY_EGL}> LINKS_ALL_STATICALLY=$<BOOL:${HEADWAY_SOURCES}>)
endif()

headway_add_fixture(stress_host headway Threads::Threads)
headway_add_suite(failures test_stress_host)
headway_wrap(test_engine_failures pthread_create)
headway_add_suite(stress test_stress_host)
target_sources(test_engine_stress PRIVATE stress_delays.c)
headway_wrap(test_engine_stress
  hw__semaphore_post hw__semaphore_post_up_to hw__semaphore_try_wait hw__semaphore_wait
  hw__os_wait_on hw__os_wake_one hw__queue_push hw__queue_take_all hw__pool_reserve hw__pool_release
  hw__requests_withdraw hw__requests_take hw__os_lower_priority)
