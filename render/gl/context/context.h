/* Where a GL context comes from: a window, EGL with no display, or the host. */
#pragma once

#include "render/device/backend.h"

typedef struct hw__surface hw__surface;

/** Those that a surface has no use for are NULL. */
typedef struct hw__surface_ops {
    void (*destroy)(hw__surface *surface);
    hw_gl_function (*find_function)(hw__surface *surface, const char *name);
    /* Makes the context current; `leave` puts back the one that it displaced. */
    void (*enter)(hw__surface *surface);
    void (*leave)(hw__surface *surface);
    void (*swap)(hw__surface *surface, bool vsync);
    /* As in hw__backend_ops. */
    void (*poll)(hw__surface *surface, hw_ns timeout_ns);
    void (*wake)(hw__surface *surface);
    void (*request)(hw__surface *surface, const hw_window_request *request);
} hw__surface_ops;

/** The first member of each surface's own struct. */
struct hw__surface {
    const hw__surface_ops *ops;
    hw__backend_desc desc;
};

static inline void hw__surface_push(const hw__surface *surface, hw_input_event event) {
    surface->desc.push_input(surface->desc.context, &event);
}

static inline void hw__surface_push_size(const hw__surface *surface, int32_t width,
                                         int32_t height) {
    hw__surface_push(surface,
                     (hw_input_event){.type = HW_INPUT_RESIZE, .width = width, .height = height});
}

static inline void hw__surface_push_scale(const hw__surface *surface, double scale) {
    hw__surface_push(surface, (hw_input_event){.type = HW_INPUT_SCALE, .x = scale});
}

/** Whether a GL_RENDERER string names one that runs on the CPU. */
bool hw__gl_is_software(const char *renderer);

/** The samples a pixel to ask GL for, where none is zero. */
static inline int32_t hw__gl_samples(const hw_window_desc *window, bool software) {
    const uint32_t samples = software ? window->software_samples : window->samples;
    return samples > 1 ? (int32_t)samples : 0;
}

/** Each pushes its size and scale; or returns NULL, with the cause reported. A window keeps the
 *  `refresh_hz` and `damaged` of `backend` up to date. */
hw__surface *hw__window_surface_create(const hw__backend_desc *desc, hw__backend *backend);
hw__surface *hw__headless_surface_create(const hw__backend_desc *desc);
hw__surface *hw__hosted_surface_create(const hw__backend_desc *desc);
