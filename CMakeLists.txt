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

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

if(HEADWAY_BUILD_TOOLS OR HEADWAY_BUILD_TESTS)
  find_package(PkgConfig REQUIRED)
endif()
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
