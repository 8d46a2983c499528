# What each release promised. Its folder is frozen: a later release adds a folder of its own.
add_executable(test_release_0_1
  0.1/constants.c 0.1/content.c 0.1/drawing.c 0.1/fields.c 0.1/main.c 0.1/tasks.c)
target_link_libraries(test_release_0_1 PRIVATE headway m)
set_target_properties(test_release_0_1 PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
headway_strict(test_release_0_1)
# Structs have grown since it was written, and it cannot be changed to please a compiler.
target_compile_options(test_release_0_1 PRIVATE -Wno-missing-field-initializers
  $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-string-conversion>)
add_test(NAME release.library COMMAND test_release_0_1)

if(HEADWAY_INSTALL)
  add_test(NAME release.version COMMAND ${CMAKE_COMMAND} -DPACKAGE=${PROJECT_BINARY_DIR}/package
    -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake)
endif()

if(HEADWAY_BUILD_TOOLS AND LINUX)
  set(tools ${CMAKE_CURRENT_SOURCE_DIR}/tools.sh)
  add_test(NAME release.viewer COMMAND ${tools} viewer $<TARGET_FILE:headway-viewer>)
  add_test(NAME release.bench COMMAND ${WITH_DISPLAY} ${tools} bench $<TARGET_FILE:headway-bench>)
endif()
