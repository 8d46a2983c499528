find_package(glfw3 3.3 REQUIRED)

target_link_libraries(headway PRIVATE glfw)
target_sources(headway PRIVATE glfw.c glfw_gamepads.c glfw_input.c glfw_keys.c glfw_swap.c virtual.c)
if(WIN32 OR APPLE)
  target_sources(headway PRIVATE no_wayland.c)
else()
  target_sources(headway PRIVATE wayland.c)
endif()
