# What the viewer and the benchmark share.
add_library(tools_common STATIC progress.c safe_file.c
  $<IF:$<PLATFORM_ID:Windows>,os/windows.c,os/unix.c>)
target_include_directories(tools_common PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tools_common PUBLIC Threads::Threads)
headway_strict(tools_common)
