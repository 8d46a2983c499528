# Someone else's project. -DWAY= chooses how it gets Headway, and -DFROM= where.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(WAY STREQUAL "find_package")
  find_package(headway 0.1 REQUIRED PATHS ${FROM} NO_DEFAULT_PATH)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${FROM} headway)
else()
  include(FetchContent)
  FetchContent_Declare(headway GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(headway)
endif()

add_executable(consumer main.cpp)
target_compile_features(consumer PRIVATE cxx_std_17)
target_link_libraries(consumer PRIVATE headway::headway)
