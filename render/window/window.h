/* What the renderer needs of a window: its input, and a way to ask things of it. Everything here
 * runs on the render thread, except `wake`. */
#pragma once

#include "render/device/backend.h"

typedef struct hw__window hw__window;

typedef struct hw__window_ops {
    void (*destroy)(hw__window *window);
    /* Pushes the input that has arrived, waiting up to `timeout_ns` for some if `wake` is set. */
    void (*poll)(hw__window *window, hw_ns timeout_ns);
    /* Ends a `poll` that waits, or else the next. Any thread. NULL if `poll` never waits. */
    void (*wake)(hw__window *window);
    void (*request)(hw__window *window, const hw_window_request *request);
    /* Waits, though not for long, until the compositor has taken the frame just swapped. NULL if
     * the waiting is the driver's. */
    void (*await_frame)(hw__window *window);
} hw__window_ops;

/** The first member of each kind of window's own struct. */
struct hw__window {
    const hw__window_ops *ops;
    hw__backend_desc desc;
    double refresh_hz; /* as the platform reports it, zero if it does not; `poll` keeps it fresh */
    bool damaged;      /* it has lost its picture; `poll` sets this, the renderer clears it */
};

static inline void hw__window_push(const hw__window *window, hw_input_event event) {
    window->desc.push_input(window->desc.context, &event);
}

static inline void hw__window_push_size(const hw__window *window, int32_t width, int32_t height) {
    hw__window_push(window,
                    (hw_input_event){.type = HW_INPUT_RESIZE, .width = width, .height = height});
}

static inline void hw__window_push_scale(const hw__window *window, double scale) {
    hw__window_push(window, (hw_input_event){.type = HW_INPUT_SCALE, .x = scale});
}

/** The samples a pixel to ask the driver for, where none is zero. */
static inline int32_t hw__window_samples(const hw_window_desc *window, bool software) {
    const uint32_t samples = software ? window->software_samples : window->samples;
    return samples > 1 ? (int32_t)samples : 0;
}
