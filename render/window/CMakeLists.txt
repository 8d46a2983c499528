find_package(glfw3 3.3 REQUIRED)

target_link_libraries(headway PRIVATE glfw)
target_sources(headway PRIVATE gamepads.c input.c keys.c window.c)
