# macOS on Arm with zig, for compiling the library alone. Without Apple's frameworks GLFW cannot be
# built, so only its header is used.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER zig cc -target aarch64-macos)
set(CMAKE_AR llvm-ar CACHE FILEPATH "")
set(CMAKE_RANLIB llvm-ranlib CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

if(HEADWAY_SOURCES AND NOT TARGET glfw)
  file(GLOB glfw_headers ${HEADWAY_SOURCES}/glfw*/include)
  add_library(glfw INTERFACE IMPORTED)
  target_include_directories(glfw INTERFACE ${glfw_headers})
endif()
