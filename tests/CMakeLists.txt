add_library(test_main STATIC support/files.c support/heap.c support/log.c support/suite.c
  $<IF:$<PLATFORM_ID:Windows>,support/os/windows.c,support/os/unix.c>)
target_include_directories(test_main PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_main PUBLIC dep::check Threads::Threads)
headway_strict(test_main)
# Check's header has MinGW judge its messages by the printf of 1998.
target_compile_options(test_main INTERFACE $<$<PLATFORM_ID:Windows>:-Wno-format>)

# For tests of real windows: `${WITH_DISPLAY} COMMAND...` runs under Xvfb, and two programs
# stand in for a window manager's button and for a file manager.
if(LINUX AND HEADWAY_GL)
  find_package(X11 REQUIRED)
  set(WITH_DISPLAY ${CMAKE_CURRENT_SOURCE_DIR}/support/with_display.sh)
  foreach(helper close_window drop_file)
    add_executable(${helper} support/${helper}.c)
    target_link_libraries(${helper} PRIVATE X11::X11)
    set_target_properties(${helper} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    headway_strict(${helper})
  endforeach()
endif()

# Builds NAME.c of the current folder as the ctest suite FOLDER.NAME, linked with the other arguments.
# With ON_DISPLAY among them, it runs under Xvfb on Linux, and with ON_WAYLAND under Weston. A suite
# in C++ is given as NAME.cpp.
function(headway_add_suite file)
  cmake_path(GET file STEM name)
  if(name STREQUAL file)
    set(file ${name}.c)
  endif()
  cmake_parse_arguments(arg "ON_DISPLAY;ON_WAYLAND" "" "" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(target test_${folder}_${name})
  add_executable(${target} ${file})
  target_link_libraries(${target} PRIVATE test_main ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  headway_strict(${target})
  # Check's assertions widen to intmax_t and use a GNU comma, inside the caller's own lines.
  target_compile_options(${target} PRIVATE -Wno-pedantic)
  if(arg_ON_DISPLAY AND WITH_DISPLAY)
    add_test(NAME ${folder}.${name} COMMAND ${WITH_DISPLAY} $<TARGET_FILE:${target}>)
  elseif(arg_ON_WAYLAND)
    add_test(NAME ${folder}.${name} COMMAND ${PROJECT_SOURCE_DIR}/tools/wayland.sh $<TARGET_FILE:${target}>)
    set_tests_properties(${folder}.${name} PROPERTIES SKIP_RETURN_CODE 77)
  else()
    add_test(NAME ${folder}.${name} COMMAND ${target})
  endif()
endfunction()

# Builds NAME.c of the current folder as the library test_NAME, for several suites to share.
function(headway_add_fixture path)
  cmake_path(GET path FILENAME name)
  add_library(test_${name} STATIC ${path}.c)
  target_link_libraries(test_${name} PUBLIC test_main ${ARGN})
  headway_strict(test_${name})
  target_compile_options(test_${name} PRIVATE -Wno-pedantic)
endfunction()

# Sends a suite's calls of each named function, the library's too, to its own __wrap_ version.
function(headway_wrap target)
  list(TRANSFORM ARGN PREPEND LINKER:--wrap=)
  target_link_options(${target} PRIVATE ${ARGN})
endfunction()

headway_add_fixture(support/rig headway)

if(LINUX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME layout COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layout.sh)
  add_test(NAME shaders COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shaders.sh)
  add_test(NAME packaging.setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/setup.sh)
  add_subdirectory(docs)
endif()

add_subdirectory(base)
add_subdirectory(threads)
add_subdirectory(render)
add_subdirectory(loader)
add_subdirectory(engine)
add_subdirectory(release)

if(HEADWAY_GL)
  add_subdirectory(render/gl)
  if(LINUX AND CMAKE_CXX_COMPILER)
    add_subdirectory(cxx)
  endif()
endif()

if(HEADWAY_BUILD_TOOLS)
  add_subdirectory(examples)
  add_subdirectory(common)
  add_subdirectory(sim)
  add_subdirectory(msts)
  add_subdirectory(bench)
  add_subdirectory(viewer)
endif()
