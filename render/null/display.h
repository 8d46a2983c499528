/* The timing of a simulated GPU, driver and display. Each function is the back end's operation of
 * that name, as far as it takes time. */
#pragma once

#include <headway/window.h>

typedef struct hw__null_display {
    const hw_simulated_display *desc;
    const hw_clock *clock;
    hw_ns overshoot_ns;   /* of the last upload */
    hw_ns gpu_done_ns;    /* when the GPU finishes all that it has been given */
    hw_ns shown_ns;       /* when the last frame swapped reaches the screen */
    hw_ns buffer_free_ns; /* when the next frame can be drawn */
} hw__null_display;

void hw__null_upload(hw__null_display *display, size_t bytes);
void hw__null_draw(hw__null_display *display);
void hw__null_throttle(const hw__null_display *display, uint32_t frames);
void hw__null_swap(hw__null_display *display, bool vsync);
void hw__null_acquire(const hw__null_display *display);
