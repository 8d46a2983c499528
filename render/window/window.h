/* A GLFW window, shared by the files that manage it and translate its input. */
#pragma once

#include "render/gl/context/context.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdatomic.h>

typedef struct hw__window_gamepad {
    bool connected;
    int joystick;
    GLFWgamepadstate state; /* as last pushed */
} hw__window_gamepad;

typedef struct hw__window {
    hw__surface surface;
    hw__backend *backend;
    GLFWwindow *handle;
    GLFWwindow *displaced; /* whose context was current before `enter` */
    int swap_interval;     /* negative until it is first set */
    hw_rect windowed;      /* where to go back to from fullscreen, in screen coordinates */
    bool moved;            /* it may be on another monitor */
    atomic_bool woken;     /* set by any thread; orders nothing */

    double pixels_per_unit[2]; /* of screen coordinates */
    bool captured;
    bool cursor_known; /* `cursor` is a place that the next motion can be measured from */
    double cursor[2];
    hw__window_gamepad gamepads[HW_MAX_GAMEPADS];
    bool has_gamepad;
} hw__window;

/** Pushes the window's size, scale and focus, and from then on its input as GLFW delivers it. */
void hw__window_listen(hw__window *window);

/** Pushes what has changed on the gamepads, and returns whether any is connected. */
bool hw__window_poll_gamepads(hw__window *window);

/** HW_BUTTON_NONE for a GLFW key that has no place in hw_button. */
hw_button hw__button_of_glfw_key(int key);
