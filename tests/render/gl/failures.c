/* The GL back end when it is refused a context, or memory. */
#include <headway/headway.h>

#include "tests/support/heap.h"
#include "tests/support/log.h"
#include "tests/support/suite.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>

static bool refuses_contexts;

__typeof__(eglCreateContext) __real_eglCreateContext, __wrap_eglCreateContext;
EGLContext __wrap_eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                                   const EGLint *attributes) {
    return refuses_contexts ? EGL_NO_CONTEXT
                            : __real_eglCreateContext(display, config, shared, attributes);
}

/* GLFW itself then fails, as it does on a driver that is too old. */
__typeof__(glfwCreateWindow) __real_glfwCreateWindow, __wrap_glfwCreateWindow;
GLFWwindow *__wrap_glfwCreateWindow(int width, int height, const char *title, GLFWmonitor *monitor,
                                    GLFWwindow *shared) {
    if (refuses_contexts) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 99);
    }
    return __real_glfwCreateWindow(width, height, title, monitor, shared);
}

/* A GPU is listed before the real devices. It notes being opened, and gives no display. */
static struct { bool was_opened; } gpu;

__typeof__(eglGetProcAddress) __real_eglGetProcAddress, __wrap_eglGetProcAddress;

static EGLBoolean query_devices(EGLint room, EGLDeviceEXT *devices, EGLint *count) {
    ((PFNEGLQUERYDEVICESEXTPROC)__real_eglGetProcAddress("eglQueryDevicesEXT"))(room - 1,
                                                                                devices + 1, count);
    devices[0] = &gpu;
    ++*count;
    return EGL_TRUE;
}

static const char *query_device_string(EGLDeviceEXT device, EGLint name) {
    const hw_gl_function real = __real_eglGetProcAddress("eglQueryDeviceStringEXT");
    return device == &gpu ? "EGL_EXT_device_drm"
                          : ((PFNEGLQUERYDEVICESTRINGEXTPROC)real)(device, name);
}

hw_gl_function __wrap_eglGetProcAddress(const char *name) {
    if (strcmp(name, "eglQueryDevicesEXT") == 0) {
        return (hw_gl_function)query_devices;
    }
    return strcmp(name, "eglQueryDeviceStringEXT") == 0 ? (hw_gl_function)query_device_string
                                                        : __real_eglGetProcAddress(name);
}

__typeof__(eglGetPlatformDisplay) __real_eglGetPlatformDisplay, __wrap_eglGetPlatformDisplay;
EGLDisplay __wrap_eglGetPlatformDisplay(EGLenum platform, void *device,
                                        const EGLAttrib *attributes) {
    gpu.was_opened |= device == &gpu;
    return device == &gpu ? EGL_NO_DISPLAY
                          : __real_eglGetPlatformDisplay(platform, device, attributes);
}

static hw_engine_desc describe(hw_backend backend, test_heap *heap) {
    return (hw_engine_desc){.backend = backend,
                            .window = {.width = 16, .height = 16},
                            .time.deterministic = true,
                            .pacing.mode = HW_PACING_UNLIMITED,
                            .allocator = test_heap_allocator(heap),
                            .logger = test_logger()};
}

START_TEST(a_refused_context_is_an_error_and_the_next_engine_still_starts) {
    test_heap heap = {0};
    const hw_engine_desc desc = describe(_i == 0 ? HW_BACKEND_HEADLESS : HW_BACKEND_WINDOW, &heap);
    hw_error error;
    refuses_contexts = true;
    ck_assert_ptr_null(hw_engine_create(&desc, &error));
    ck_assert_int_eq(error.code, HW_ERROR_SYSTEM);
    ck_assert_msg(strstr(error.message, "OpenGL 3.3"), "%s", error.message);
    ck_assert_uint_eq(heap.blocks, 0);

    refuses_contexts = false;
    hw_engine *engine = hw_engine_create(&desc, &error);
    ck_assert_msg(engine, "%s", error.message);
    ck_assert_int_eq(hw_engine_run_frames(engine, 1), HW_OK);
    hw_engine_destroy(engine);
    expect_no_message();
}
END_TEST

static void ignore_picture(const hw_image *image, void *user) {
    (void)image, (void)user;
}

static void draw_to_a_texture_and_the_window(hw_frame *frame, void *user) {
    (void)user;
    hw_engine *engine = hw_frame_engine(frame);
    const hw_mesh cube = hw_engine_builtins(engine)->cube;
    const hw_texture target =
        hw_texture_create(engine, &(hw_texture_desc){.width = 4, .height = 4});
    hw_pass_begin(frame, &(hw_pass_desc){.target = target});
    hw_draw(frame, &(hw_draw_desc){.mesh = cube});
    hw_pass_begin(frame, &(hw_pass_desc){0});
    hw_draw(frame, &(hw_draw_desc){.mesh = cube, .textures = {target}});
    hw_draw_text(frame, &(hw_text_desc){.text = "text"});
    hw_read_back(engine, &(hw_read_back_desc){.done = ignore_picture});
}

START_TEST(any_one_allocation_may_fail) {
    /* An engine that stays saves starting the driver again for each of the others. */
    test_heap spare = {0};
    hw_engine_desc desc = describe(HW_BACKEND_HEADLESS, &spare);
    hw_engine *anchor = hw_engine_create(&desc, NULL);

    bool failed = true;
    for (uint64_t n = 1; failed; n++) {
        test_heap heap = {.fail_from = n, .fail_count = 1};
        desc = describe(HW_BACKEND_HEADLESS, &heap);
        desc.draw = draw_to_a_texture_and_the_window;
        hw_engine *engine = hw_engine_create(&desc, NULL);
        ck_assert(!engine || hw_engine_run_frames(engine, 2) == HW_OK);
        hw_engine_destroy(engine);
        failed = heap.calls >= n;
        ck_assert_msg(failed || (engine && n > 10), "no clean run");
        ck_assert_msg(engine || count_messages("out of memory") == 1, "allocation %d", (int)n);
        ck_assert_uint_eq(heap.blocks, 0);
        forget_messages();
    }
    hw_engine_destroy(anchor);
}
END_TEST

START_TEST(headless_leaves_the_gpu_alone_if_software_is_asked_for) {
    static const char *const VALUES[] = {"1", "True", "0", "false"};
    test_heap heap = {0};
    const hw_engine_desc desc = describe(HW_BACKEND_HEADLESS, &heap);
    setenv("LIBGL_ALWAYS_SOFTWARE", VALUES[_i], 1);
    hw_engine *engine = hw_engine_create(&desc, NULL);
    ck_assert(engine && gpu.was_opened == (_i >= 2));
    ck_assert(_i >= 2 || hw_engine_get_info(engine)->software);
    hw_engine_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(a_refused_context_is_an_error_and_the_next_engine_still_starts, 2),
      TEST(any_one_allocation_may_fail),
      TEST_EACH(headless_leaves_the_gpu_alone_if_software_is_asked_for, 4))
