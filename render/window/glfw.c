/* The window's life, its monitor, waiting for input, and requests. */
#include "render/window/glfw.h"

#include "base/common.h"

/* Gamepads do not end a wait for events, so while one is connected, waits are no longer than this.
 */
#define GAMEPAD_PERIOD_NS HW_MS(8)
#define LONGEST_WAIT_NS HW_SECONDS(3600)

/* GLFW belongs to the main thread, and does not count its users. */
static struct {
    uint32_t users;
    bool started_by_host; /* and so not ours to end */
} shared;

static bool start_glfw(void) {
    if (shared.users == 0) {
        shared.started_by_host = glfwGetTimerFrequency() != 0; /* zero until GLFW has started */
        glfwGetError(NULL);
        if (!glfwInit()) {
            return false;
        }
    }
    shared.users++;
    return true;
}

static void end_glfw(void) {
    if (--shared.users == 0 && !shared.started_by_host) {
        glfwTerminate();
    }
}

static hw__glfw_window *window_of(hw__window *base) {
    return HW__CONTAINER(base, hw__glfw_window, base);
}

static hw_rect window_rect(GLFWwindow *handle) {
    hw_rect rect = {0};
    if (!hw__wayland_is_in_use()) {
        glfwGetWindowPos(handle, &rect.x, &rect.y);
    }
    glfwGetWindowSize(handle, &rect.width, &rect.height);
    return rect;
}

static int64_t overlap(int start, int length, int other_start, int other_length) {
    const int end = HW__MIN(start + length, other_start + other_length);
    return HW__MAX(end - HW__MAX(start, other_start), 0);
}

static int64_t area_shown(GLFWwindow *handle, GLFWmonitor *monitor, const GLFWvidmode *mode) {
    const hw_rect rect = window_rect(handle);
    int x = 0, y = 0;
    glfwGetMonitorPos(monitor, &x, &y);
    return overlap(rect.x, rect.width, x, mode->width) *
           overlap(rect.y, rect.height, y, mode->height);
}

/* Wayland does not say where a window is, but gives it its monitor's scale. Of the monitors with
 * that, the fastest is the safe guess: the compositor holds frames back to the true rate. */
static int64_t likelihood(GLFWwindow *handle, GLFWmonitor *monitor, const GLFWvidmode *mode) {
    enum { ABOVE_ANY_RATE = 1 << 20 };
    float ours = 0, its = 0;
    glfwGetWindowContentScale(handle, &ours, NULL);
    glfwGetMonitorContentScale(monitor, &its, NULL);
    return (ours == its ? ABOVE_ANY_RATE : 0) + mode->refreshRate;
}

/* The monitor that shows most of the window; NULL if there is no monitor. */
static GLFWmonitor *monitor_of(GLFWwindow *handle) {
    if (glfwGetWindowMonitor(handle)) {
        return glfwGetWindowMonitor(handle);
    }
    int count = 0;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    GLFWmonitor *best = glfwGetPrimaryMonitor();
    int64_t best_score = 0;
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        const int64_t score =
            mode ? (hw__wayland_is_in_use() ? likelihood : area_shown)(handle, monitors[i], mode)
                 : 0;
        if (score > best_score) {
            best = monitors[i];
            best_score = score;
        }
    }
    return best;
}

static const GLFWvidmode *mode_of(GLFWmonitor *monitor) {
    return monitor ? glfwGetVideoMode(monitor) : NULL;
}

static void find_refresh_rate(hw__glfw_window *window) {
    const GLFWvidmode *mode = mode_of(monitor_of(window->handle));
    window->base.refresh_hz = mode ? HW__MAX(mode->refreshRate, 0) : 0;
    window->moved = false;
}

static void poll_input(hw__window *base, hw_ns timeout_ns) {
    hw__glfw_window *window = window_of(base);
    const hw_ns longest_ns = window->has_gamepad ? GAMEPAD_PERIOD_NS : LONGEST_WAIT_NS;
    /* Another engine's poll may have taken the empty event that came with the flag. */
    if (!atomic_exchange(&window->woken, false) && timeout_ns > 0) {
        glfwWaitEventsTimeout(hw__seconds(HW__MIN(timeout_ns, longest_ns)));
    } else {
        glfwPollEvents();
    }
    window->has_gamepad = hw__glfw_poll_gamepads(window);
    hw__glfw_notice_silence(window);
    if (window->moved) {
        find_refresh_rate(window);
    }
}

static void wake(hw__window *base) {
    if (!atomic_exchange(&window_of(base)->woken, true)) {
        glfwPostEmptyEvent();
    }
}

static void set_cursor(hw__glfw_window *window, hw_cursor cursor) {
    static const int MODES[] = {[HW_CURSOR_NORMAL] = GLFW_CURSOR_NORMAL,
                                [HW_CURSOR_HIDDEN] = GLFW_CURSOR_HIDDEN,
                                [HW_CURSOR_CAPTURED] = GLFW_CURSOR_DISABLED};
    window->captured = cursor == HW_CURSOR_CAPTURED;
    if (glfwRawMouseMotionSupported()) {
        glfwSetInputMode(window->handle, GLFW_RAW_MOUSE_MOTION, window->captured);
    }
    glfwSetInputMode(window->handle, GLFW_CURSOR, MODES[cursor]);
    glfwGetCursorPos(window->handle, &window->cursor[0], &window->cursor[1]);
    window->cursor_known = window->captured;
}

/* Fullscreen keeps the monitor's mode. */
static void set_fullscreen(hw__glfw_window *window, bool on) {
    if (on == (glfwGetWindowMonitor(window->handle) != NULL)) {
        return;
    }
    GLFWmonitor *monitor = monitor_of(window->handle);
    const GLFWvidmode *mode = mode_of(monitor);
    if (!on) {
        const hw_rect rect = window->windowed;
        glfwSetWindowMonitor(window->handle, NULL, rect.x, rect.y, rect.width, rect.height, 0);
    } else if (mode) {
        window->windowed = window_rect(window->handle);
        glfwSetWindowMonitor(window->handle, monitor, 0, 0, mode->width, mode->height,
                             GLFW_DONT_CARE);
    }
    window->swap_interval = -1; /* some drivers forget it */
}

static void set_size(hw__glfw_window *window, int32_t width, int32_t height) {
    window->windowed.width = width;
    window->windowed.height = height;
    if (!glfwGetWindowMonitor(window->handle)) {
        glfwSetWindowSize(window->handle, width, height);
    }
}

static void carry_out(hw__window *base, const hw_window_request *request) {
    hw__glfw_window *window = window_of(base);
    switch (request->type) {
    case HW_WINDOW_SET_CURSOR:
        set_cursor(window, request->cursor);
        break;
    case HW_WINDOW_SET_FULLSCREEN:
        set_fullscreen(window, request->on);
        break;
    case HW_WINDOW_SET_SIZE:
        set_size(window, request->width, request->height);
        break;
    case HW_WINDOW_SET_TITLE:
        glfwSetWindowTitle(window->handle, request->text);
        break;
    case HW_WINDOW_SET_CLIPBOARD:
        glfwSetClipboardString(NULL, request->text);
        break;
    case HW_WINDOW_READ_CLIPBOARD: {
        const char *text = glfwGetClipboardString(NULL);
        hw__window_push(base,
                        (hw_input_event){.type = HW_INPUT_CLIPBOARD, .text = HW__OR(text, "")});
        break;
    }
    }
}

static void destroy(hw__window *base) {
    hw__wayland_withdraw(&window_of(base)->frame.request);
    glfwDestroyWindow(window_of(base)->handle);
    end_glfw();
    hw__free(&base->desc.engine->allocator, window_of(base));
}

static GLFWwindow *create_window(const hw_window_desc *desc, int samples, bool visible) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, HW__FORWARD_COMPATIBLE);
    glfwWindowHint(GLFW_SAMPLES, samples);
    glfwWindowHint(GLFW_VISIBLE, visible);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    GLFWwindow *handle = glfwCreateWindow(desc->width, desc->height, desc->title, NULL, NULL);
    glfwDefaultWindowHints();
    return handle;
}

static GLFWwindow *create_hidden_window(void) {
    return create_window(&(hw_window_desc){"", .width = 1, .height = 1}, 0, false);
}

/* A window's samples are fixed before its renderer is known, so a hidden one asks first. */
static bool will_be_software(hw__is_software_fn *is_software) {
    GLFWwindow *current = glfwGetCurrentContext();
    GLFWwindow *probe = create_hidden_window();
    if (!probe) {
        return false;
    }
    glfwMakeContextCurrent(probe);
    const bool software = is_software();
    glfwMakeContextCurrent(current);
    glfwDestroyWindow(probe);
    return software;
}

static GLFWwindow *open_window(const hw_window_desc *desc, hw__is_software_fn *is_software) {
    const bool matters = hw__window_samples(desc, true) != hw__window_samples(desc, false);
    return create_window(desc, hw__window_samples(desc, matters && will_be_software(is_software)),
                         true);
}

static void report_failure(hw__reporter *reporter, const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    hw__fail(reporter, HW_ERROR_SYSTEM,
             "hw_engine_create: cannot open %s (%s); HW_BACKEND_HEADLESS needs none", what,
             HW__OR(cause, "no reason given"));
}

hw__glfw_window *hw__glfw_window_create(const hw__backend_desc *desc,
                                        hw__is_software_fn *is_software) {
    static const hw__window_ops OPS = {destroy, poll_input, wake, carry_out, NULL};
    static const hw__window_ops WAYLAND_OPS = {destroy, poll_input, wake, carry_out,
                                               hw__glfw_await_frame};
    if (!start_glfw()) {
        report_failure(desc->reporter, "a display");
        return NULL;
    }
    hw__glfw_window *window = HW__NEW(&desc->engine->allocator, hw__glfw_window);
    if (!window) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        end_glfw();
        return NULL;
    }
    window->base =
        (hw__window){.ops = hw__wayland_is_in_use() ? &WAYLAND_OPS : &OPS, .desc = *desc};
    window->swap_interval = -1;
    window->handle = open_window(&desc->engine->window, is_software);
    if (!window->handle) {
        report_failure(desc->reporter, "a window with OpenGL 3.3");
        destroy(&window->base);
        return NULL;
    }
    set_fullscreen(window, desc->engine->window.fullscreen);
    hw__glfw_listen(window);
    find_refresh_rate(window);
    return window;
}

GLFWwindow *hw__glfw_open_hidden(hw__reporter *reporter) {
    const bool started = start_glfw();
    GLFWwindow *handle = started ? create_hidden_window() : NULL;
    if (!handle) {
        const char *cause = NULL;
        glfwGetError(&cause);
        hw__fail(reporter, HW_ERROR_SYSTEM,
                 "hw_engine_create: cannot open the hidden window with OpenGL 3.3 that "
                 "HW_BACKEND_HEADLESS draws with here (%s)",
                 HW__OR(cause, "no reason given"));
    }
    if (started && !handle) {
        end_glfw();
    }
    return handle;
}

void hw__glfw_close_hidden(GLFWwindow *handle) {
    glfwDestroyWindow(handle);
    end_glfw();
}

hw_gl_function hw__glfw_find_function(GLFWwindow *handle, const char *name) {
    GLFWwindow *current = glfwGetCurrentContext();
    if (current == handle) {
        return glfwGetProcAddress(name);
    }
    glfwMakeContextCurrent(handle);
    const hw_gl_function function = glfwGetProcAddress(name);
    glfwMakeContextCurrent(current);
    return function;
}
