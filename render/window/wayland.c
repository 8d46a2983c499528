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

typedef union symbol {
    void *object;
    struct wl_callback *(*construct)(struct wl_surface *, uint32_t, const void *interface, ...);
    int (*add_listener)(struct wl_callback *, const callback_listener *, void *data);
    void (*destroy)(struct wl_callback *);
} symbol;

/* GLFW keeps the library loaded for as long as it runs. */
static symbol find(const char *name) {
    void *library = dlopen("libwayland-client.so.0", RTLD_LAZY | RTLD_NOLOAD);
    const symbol found = {dlsym(library, name)};
    dlclose(library);
    if (!found.object) {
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
    *request = find("wl_proxy_marshal_constructor")
                   .construct(glfwGetWaylandWindow(window), WL_SURFACE_FRAME,
                              find("wl_callback_interface").object, NULL);
    if (*request) {
        find("wl_proxy_add_listener").add_listener(*request, &LISTENER, request);
    }
}

void hw__wayland_withdraw(hw__wayland_request *request) {
    if (*request) {
        find("wl_proxy_destroy").destroy(*request);
        *request = NULL;
    }
}
