/* A window of the engine's own, through GLFW. */
#pragma once

#include "render/window/wayland.h"
#include "render/window/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdatomic.h>

typedef struct hw__glfw_gamepad {
    bool connected;
    int joystick;
    GLFWgamepadstate state; /* as last pushed */
} hw__glfw_gamepad;

typedef struct hw__glfw_window {
    hw__window base;
    GLFWwindow *handle;
    int swap_interval; /* negative while it is not known */
    hw_rect windowed;  /* where to go back to from fullscreen, in screen coordinates */
    bool moved;        /* it may be on another monitor */
    atomic_bool woken; /* set by any thread; orders nothing */
    struct {
        hw__wayland_request request;
        hw_ns asked_ns; /* on the system's clock */
        bool hidden;    /* as last pushed */
    } frame;            /* on Wayland: the oldest that the compositor has yet to take */

    double pixels_per_unit[2]; /* of screen coordinates */
    bool captured;
    bool cursor_known; /* `cursor` is a place that the next motion can be measured from */
    double cursor[2];
    hw__glfw_gamepad gamepads[HW_MAX_GAMEPADS];
    bool has_gamepad;
} hw__glfw_window;

/** Whether the current context's renderer runs on the CPU. */
typedef bool hw__is_software_fn(void);

/** Opens a window with an OpenGL 3.3 context, and pushes its size and scale; or returns NULL, with
 *  the cause reported. */
hw__glfw_window *hw__glfw_window_create(const hw__backend_desc *desc,
                                        hw__is_software_fn *is_software);

/** Its context must be current. */
void hw__glfw_swap(hw__glfw_window *window, bool vsync);

/** A window that is never shown, for its context alone; or NULL, with the cause reported. */
GLFWwindow *hw__glfw_open_hidden(hw__reporter *reporter);
void hw__glfw_close_hidden(GLFWwindow *handle);

/** Finds a function of the window's context, whether or not that is current. */
hw_gl_function hw__glfw_find_function(GLFWwindow *handle, const char *name);

/* The rest is shared by the files that manage it and translate its input. */

/** Pushes the window's size, scale and focus, and from then on its input as GLFW delivers it. */
void hw__glfw_listen(hw__glfw_window *window);

/** Pushes what has changed on the gamepads, and returns whether any is connected. */
bool hw__glfw_poll_gamepads(hw__glfw_window *window);

void hw__glfw_await_frame(hw__window *base);

/** Pushes that the window is hidden if the compositor has long taken no frame, and when that ends.
 */
void hw__glfw_notice_silence(hw__glfw_window *window);

/** HW_BUTTON_NONE for a GLFW key that has no place in hw_button. */
hw_button hw__button_of_glfw_key(int key);
