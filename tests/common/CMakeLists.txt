# Stands in for ffmpeg.
add_executable(echo_child echo_child.c)
target_link_libraries(echo_child PRIVATE tools_common)
set_target_properties(echo_child PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
headway_strict(echo_child)

headway_add_suite(system tools_common)
target_compile_definitions(test_common_system PRIVATE ECHO_CHILD="$<TARGET_FILE:echo_child>")
add_dependencies(test_common_system echo_child)
