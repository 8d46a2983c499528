find_package(Threads REQUIRED)
target_link_libraries(headway PRIVATE Threads::Threads)
target_sources(headway PRIVATE
  clock.c contention.c cores.c double_buffer.c queue.c ring.c semaphore.c stopwatch.c thread.c os/linux.c)
