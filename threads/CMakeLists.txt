target_link_libraries(headway PRIVATE Threads::Threads)
target_sources(headway PRIVATE
  clock.c contention.c double_buffer.c queue.c ring.c semaphore.c stopwatch.c thread.c workers.c)

if(HEADWAY_OS STREQUAL "linux")
  target_sources(headway PRIVATE os/cgroup.c os/linux.c os/unix.c)
elseif(HEADWAY_OS STREQUAL "posix")
  target_sources(headway PRIVATE os/posix.c os/unix.c)
elseif(HEADWAY_OS STREQUAL "windows")
  target_sources(headway PRIVATE os/windows.c)
  target_link_libraries(headway PRIVATE synchronization winmm)
else()
  message(FATAL_ERROR "HEADWAY_OS is \"${HEADWAY_OS}\", and must be linux, windows or posix")
endif()
