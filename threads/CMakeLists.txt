find_package(Threads REQUIRED)
target_link_libraries(headway PRIVATE Threads::Threads)
target_sources(headway PRIVATE
  clock.c cores_linux.c double_buffer.c os_linux.c queue.c ring.c semaphore.c thread.c)
