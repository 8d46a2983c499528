/* GLFW's callbacks, as input events. */
#include "render/window/glfw.h"

static hw__glfw_window *window_of(GLFWwindow *handle) {
    return glfwGetWindowUserPointer(handle);
}

static void push(GLFWwindow *handle, hw_input_event event) {
    hw__window_push(&window_of(handle)->base, event);
}

static void push_button(GLFWwindow *handle, hw_button button, int action) {
    push(handle, (hw_input_event){.type = HW_INPUT_BUTTON,
                                  .button = button,
                                  .on = action != GLFW_RELEASE,
                                  .repeat = action == GLFW_REPEAT});
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    const hw_button button = hw__button_of_glfw_key(key);
    if (button != HW_BUTTON_NONE) {
        push_button(handle, button, action);
    }
}

static void on_mouse_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    if (button <= HW_MOUSE_FORWARD - HW_MOUSE_LEFT) {
        push_button(handle, (hw_button)(HW_MOUSE_LEFT + button), action);
    }
}

static void on_character(GLFWwindow *handle, unsigned int code_point) {
    static const unsigned int UTF8_LEADS[] = {0x00, 0xc0, 0xe0, 0xf0};
    const int trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    char text[5] = {(char)(UTF8_LEADS[trailing] | code_point >> (6 * trailing))};
    for (int i = 1; i <= trailing; i++) {
        text[i] = (char)(0x80 | (code_point >> (6 * (trailing - i)) & 0x3f));
    }
    push(handle, (hw_input_event){.type = HW_INPUT_TEXT, .text = text});
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    hw__glfw_window *window = window_of(handle);
    if (!window->captured) {
        push(handle, (hw_input_event){.type = HW_INPUT_POINTER,
                                      .x = x * window->pixels_per_unit[0],
                                      .y = y * window->pixels_per_unit[1]});
    }
    if (window->cursor_known && (x != window->cursor[0] || y != window->cursor[1])) {
        push(handle, (hw_input_event){.type = HW_INPUT_MOTION,
                                      .x = x - window->cursor[0],
                                      .y = y - window->cursor[1]});
    }
    window->cursor_known = true;
    window->cursor[0] = x;
    window->cursor[1] = y;
}

/* The way from where the cursor left to where it came back is not motion. */
static void on_cursor_enter(GLFWwindow *handle, int entered) {
    hw__glfw_window *window = window_of(handle);
    if (entered && !window->captured) {
        window->cursor_known = false;
    }
}

static void on_scroll(GLFWwindow *handle, double leftwards, double away) {
    push(handle, (hw_input_event){.type = HW_INPUT_WHEEL, .x = 0 - leftwards, .y = away});
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
    for (int i = 0; i < count; i++) {
        push(handle, (hw_input_event){.type = HW_INPUT_DROP, .text = paths[i]});
    }
}

static void on_focus(GLFWwindow *handle, int focused) {
    window_of(handle)->moved = true; /* the user may be back from the display's settings */
    push(handle, (hw_input_event){.type = HW_INPUT_FOCUS, .on = focused});
}

static void on_iconify(GLFWwindow *handle, int iconified) {
    push(handle, (hw_input_event){.type = HW_INPUT_VISIBLE, .on = !iconified});
}

static void on_resize(GLFWwindow *handle, int width, int height) {
    hw__glfw_window *window = window_of(handle);
    int units[2] = {0};
    glfwGetWindowSize(handle, &units[0], &units[1]);
    window->pixels_per_unit[0] = units[0] > 0 ? (double)width / units[0] : 1;
    window->pixels_per_unit[1] = units[1] > 0 ? (double)height / units[1] : 1;
    window->moved = true;
    hw__window_push_size(&window->base, width, height);
}

static void on_scale(GLFWwindow *handle, float x, float y) {
    (void)y;
    hw__window_push_scale(&window_of(handle)->base, x > 0 ? x : 1);
}

static void on_move(GLFWwindow *handle, int x, int y) {
    (void)x;
    (void)y;
    window_of(handle)->moved = true;
}

static void on_damage(GLFWwindow *handle) {
    window_of(handle)->base.damaged = true;
}

static void on_close(GLFWwindow *handle) {
    push(handle, (hw_input_event){.type = HW_INPUT_CLOSE});
}

void hw__glfw_listen(hw__glfw_window *window) {
    GLFWwindow *handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwSetKeyCallback(handle, on_key);
    glfwSetMouseButtonCallback(handle, on_mouse_button);
    glfwSetCharCallback(handle, on_character);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetCursorEnterCallback(handle, on_cursor_enter);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetWindowIconifyCallback(handle, on_iconify);
    glfwSetFramebufferSizeCallback(handle, on_resize);
    glfwSetWindowContentScaleCallback(handle, on_scale);
    glfwSetWindowPosCallback(handle, on_move);
    glfwSetWindowRefreshCallback(handle, on_damage);
    glfwSetWindowCloseCallback(handle, on_close);

    int width = 0, height = 0;
    float scale = 1;
    glfwGetFramebufferSize(handle, &width, &height);
    glfwGetWindowContentScale(handle, &scale, NULL);
    on_resize(handle, width, height);
    on_scale(handle, scale, scale);
    on_focus(handle, glfwGetWindowAttrib(handle, GLFW_FOCUSED));
}
