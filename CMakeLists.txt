cmake_minimum_required(VERSION 3.25)
project(headway VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "A runtime for real-time 3D programs that stream their world")

option(HEADWAY_BUILD_TOOLS "Build the viewer, the benchmark and the examples" ${PROJECT_IS_TOP_LEVEL})
# Tests call internal functions, which a shared library hides.
include(CMakeDependentOption)
cmake_dependent_option(HEADWAY_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL}
  "NOT BUILD_SHARED_LIBS" OFF)
option(HEADWAY_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(HEADWAY_WERROR "Treat compiler warnings as errors" OFF)
option(HEADWAY_GL "Build the back ends that draw; without them there is only the null one" ON)

if(WIN32)
  set(native_os windows)
elseif(LINUX)
  set(native_os linux)
else()
  set(native_os posix)
endif()
set(HEADWAY_OS ${native_os} CACHE STRING "The file of threads/os/ to use: linux, windows or posix")
cmake_dependent_option(HEADWAY_EGL "Draw headless through EGL, and not in a hidden window" ON
  "HEADWAY_GL;NOT WIN32;NOT APPLE" OFF)
if(HEADWAY_BUILD_TOOLS AND NOT HEADWAY_GL)
  message(STATUS "Skipping the tools, which need HEADWAY_GL")
  set(HEADWAY_BUILD_TOOLS OFF)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(tools/cmake/Dependencies.cmake)
include(tools/cmake/Targets.cmake)
include(tools/cmake/Cxx.cmake)

add_library(headway)
add_library(headway::headway ALIAS headway)
headway_strict(headway)
set_target_properties(headway PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(headway
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(headway PRIVATE m)
if(BUILD_SHARED_LIBS)
  set_target_properties(headway PROPERTIES DEFINE_SYMBOL HW__BUILDING_SHARED)
endif()
add_subdirectory(base)
add_subdirectory(threads)
add_subdirectory(render)
add_subdirectory(loader)
add_subdirectory(engine)

if(HEADWAY_BUILD_TOOLS)
  add_subdirectory(sim)
  add_subdirectory(tools/common)
  add_subdirectory(tools/bench)
  add_subdirectory(tools/viewer)
  add_subdirectory(tools/examples)
endif()

if(HEADWAY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(HEADWAY_INSTALL)
  include(tools/cmake/Packaging.cmake)
endif()
