/* The little of Wayland that GLFW does not offer. Nothing here needs Wayland, or a GLFW that has
 * it, to build or to run. */
#pragma once

#include <stdbool.h>

struct GLFWwindow;

/** A request to be told when the compositor has taken a frame. NULL is none. */
typedef struct wl_callback *hw__wayland_request;

/** Whether GLFW, which has started, is running on Wayland. */
bool hw__wayland_is_in_use(void);

/** Asks about the window's next swap. The answer comes while GLFW takes events, and sets
 *  `*request` back to NULL. */
void hw__wayland_ask(struct GLFWwindow *window, hw__wayland_request *request);

/** Gives up a request that has had no answer. */
void hw__wayland_withdraw(hw__wayland_request *request);
