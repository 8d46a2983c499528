#include "render/null/display.h"

#include "base/common.h"
#include "threads/clock.h"

#include <math.h>

static void wait_until(const hw__null_display *display, hw_ns time_ns) {
    if (time_ns != 0 && time_ns > hw__clock_now(display->clock)) {
        hw__clock_wait_until(display->clock, time_ns, 0);
    }
}

void hw__null_upload(hw__null_display *display, size_t bytes) {
    const double rate = display->desc->upload_bytes_per_s;
    if (rate > 0) {
        /* Burning overshoots by microseconds, which over many slices would lower the rate. */
        const hw_ns cost_ns = HW_SECONDS((double)bytes / rate) - display->overshoot_ns;
        const hw_ns start_ns = hw__clock_now(display->clock);
        hw__clock_burn(display->clock, cost_ns);
        display->overshoot_ns =
            HW__CLAMP(hw__clock_now(display->clock) - start_ns - cost_ns, 0, HW_US(20));
    }
}

void hw__null_draw(hw__null_display *display) {
    hw__null_acquire(display);
    hw__clock_burn(display->clock, display->desc->draw_ns);
    if (display->desc->gpu_ns > 0) {
        const hw_ns now_ns = hw__clock_now(display->clock);
        display->gpu_done_ns = HW__MAX(display->gpu_done_ns, now_ns) + display->desc->gpu_ns;
    }
}

/* Unfinished frames follow one another with no gap. */
void hw__null_throttle(const hw__null_display *display, uint32_t frames) {
    wait_until(display, display->gpu_done_ns - (frames - 1) * display->desc->gpu_ns);
}

void hw__null_swap(hw__null_display *display, bool vsync) {
    const hw_simulated_display *desc = display->desc;
    if (!vsync || desc->refresh_hz <= 0 || desc->ignores_vsync) {
        return;
    }
    const double period_ns = 1e9 / desc->refresh_hz;
    const bool queues = desc->driver != HW_DRIVER_WAITS_FOR_REFRESH;
    const hw_ns before_ns = display->shown_ns;
    const hw_ns now_ns = hw__clock_now(display->clock);
    const hw_ns ready_ns =
        HW__MAX(HW__MAX(now_ns, display->gpu_done_ns), queues ? before_ns : now_ns);
    display->shown_ns = (hw_ns)ceil((floor((double)ready_ns / period_ns) + 1) * period_ns);
    if (desc->driver == HW_DRIVER_WAITS_AT_NEXT_DRAW) {
        display->buffer_free_ns = before_ns;
    } else {
        wait_until(display, queues ? before_ns : display->shown_ns);
    }
}

void hw__null_acquire(const hw__null_display *display) {
    wait_until(display, display->buffer_free_ns);
}
