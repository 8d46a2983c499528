headway_add_fixture(studio headway)

headway_add_suite(drawing test_studio)
headway_add_suite(batches test_studio)
target_include_directories(test_gl_batches SYSTEM PRIVATE ${HEADWAY_CGLM_INCLUDE})
headway_add_suite(calls test_studio)
target_include_directories(test_gl_calls SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/render/gl/glad/include)
add_dependencies(test_gl_calls headway_glad)
# As on a driver that has only GL 3.3.
add_test(NAME gl.batches_plain COMMAND test_gl_batches)
set_tests_properties(gl.batches_plain PROPERTIES
  ENVIRONMENT MESA_EXTENSION_OVERRIDE=-GL_ARB_vertex_attrib_binding)
headway_add_suite(content test_studio)
headway_add_suite(shaders test_studio)
headway_add_suite(textures test_studio)
headway_add_suite(formats test_studio)
headway_add_suite(passes test_studio ON_DISPLAY)
headway_add_suite(fonts test_studio)
cmake_path(REPLACE_FILENAME HEADWAY_FONT DejaVuSansMono.ttf OUTPUT_VARIABLE mono_font)
target_compile_definitions(test_gl_fonts PRIVATE MONO_FONT="${mono_font}")

if(NOT LINUX)
  return()
endif()

# These work through EGL, X11 or the system's GL headers.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
headway_add_suite(context test_studio OpenGL::OpenGL OpenGL::EGL ON_DISPLAY)
headway_add_suite(failures headway OpenGL::EGL glfw ON_DISPLAY)
headway_wrap(test_gl_failures eglCreateContext eglGetPlatformDisplay eglGetProcAddress
  glfwCreateWindow)
headway_add_suite(window test_studio X11::X11 glfw ON_DISPLAY)
target_compile_definitions(test_gl_window PRIVATE CLOSE_WINDOW="$<TARGET_FILE:close_window>")
headway_wrap(test_gl_window glfwJoystickIsGamepad glfwGetGamepadState)
add_dependencies(test_gl_window close_window)
headway_add_suite(requests test_rig glfw ON_DISPLAY)
headway_wrap(test_gl_requests glfwSwapInterval glfwSwapBuffers glfwGetProcAddress
  glfwWaitEventsTimeout glfwPostEmptyEvent glfwPollEvents)
headway_add_suite(wayland headway glfw ON_WAYLAND)
headway_add_suite(drivers test_rig glfw ON_DISPLAY)
headway_wrap(test_gl_drivers glfwSwapBuffers glfwGetVideoMode glfwGetProcAddress)
set_tests_properties(gl.drivers PROPERTIES ENVIRONMENT CK_FORK=no)
