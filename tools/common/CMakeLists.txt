# What the viewer and the benchmark share.
add_library(tools_common STATIC safe_file.c)
target_include_directories(tools_common PUBLIC ${PROJECT_SOURCE_DIR})
headway_strict(tools_common)
