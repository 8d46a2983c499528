#include "render/window/wayland.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* Which of these exist depends on the GLFW that is found at run time. */
__attribute__((weak)) int glfwGetPlatform(void);
__attribute__((weak)) struct wl_surface *glfwGetWaylandWindow(struct GLFWwindow *window);

enum { GLFW_PLATFORM_WAYLAND = 0x00060003, WL_SURFACE_FRAME = 3 };

typedef struct callback_listener {
    void (*done)(void *data, struct wl_callback *callback, uint32_t time_ms);
} callback_listener;

typedef struct wl_callback *construct_fn(struct wl_surface *, uint32_t, const void *interface, ...);
typedef int add_listener_fn(struct wl_callback *, const callback_listener *, void *data);
typedef void destroy_fn(struct wl_callback *);

/* POSIX allows this cast, though C does not. */
#define FIND(type, name) (__extension__(type *) find(name))

/* GLFW keeps the library loaded for as long as it runs. */
static void *find(const char *name) {
    void *library = dlopen("libwayland-client.so.0", RTLD_LAZY | RTLD_NOLOAD);
    void *found = dlsym(library, name);
    dlclose(library);
    if (!found) {
        abort(); /* GLFW could not have opened a window without it */
    }
    return found;
}

bool hw__wayland_is_in_use(void) {
    return glfwGetWaylandWindow && (!glfwGetPlatform || glfwGetPlatform() == GLFW_PLATFORM_WAYLAND);
}

static void on_done(void *request, struct wl_callback *callback, uint32_t time_ms) {
    (void)callback, (void)time_ms;
    hw__wayland_withdraw(request);
}

void hw__wayland_ask(struct GLFWwindow *window, hw__wayland_request *request) {
    static const callback_listener LISTENER = {on_done};
    *request = FIND(construct_fn, "wl_proxy_marshal_constructor")(
        glfwGetWaylandWindow(window), WL_SURFACE_FRAME, find("wl_callback_interface"), NULL);
    if (*request) {
        FIND(add_listener_fn, "wl_proxy_add_listener")(*request, &LISTENER, request);
    }
}

void hw__wayland_withdraw(hw__wayland_request *request) {
    if (*request) {
        FIND(destroy_fn, "wl_proxy_destroy")(*request);
        *request = NULL;
    }
}
