/* Stands in for wayland.c on the systems that have no Wayland. */
#include "render/window/wayland.h"

bool hw__wayland_is_in_use(void) {
    return false;
}

void hw__wayland_ask(struct GLFWwindow *window, hw__wayland_request *request) {
    (void)window, (void)request;
}

void hw__wayland_withdraw(hw__wayland_request *request) {
    (void)request;
}
