/* Decides when frames start, when they are presented, and for what moment they are animated. It
 * reads no clock and never waits: every decision is a function of the timestamps that it has been
 * given.
 *
 * Presents fall on a beat, which is the display's while the driver waits for it, and otherwise that
 * of the pacer's own limiter. */
#pragma once

#include <headway/time.h>

#include "engine/pacing/refresh.h"

enum { HW__STRIDE_WINDOW = 5 };

typedef enum hw__pace_source {
    HW__PACE_NONE,
    HW__PACE_LIMITER,
    HW__PACE_SEEKING, /* frames come as fast as the display takes them, which shows its beat */
    HW__PACE_DISPLAY, /* that is known, and frames can be timed to it */
} hw__pace_source;

/** All zero is ready to be configured. */
typedef struct hw__pacer {
    hw_pacing pacing;
    double reported_hz;
    hw__pace_source source;
    hw__refresh refresh;
    hw__beat limiter;

    bool has_presented;
    bool in_stride;                    /* the last present and the next are consecutive frames */
    double strides[HW__STRIDE_WINDOW]; /* recent intervals between presents, in periods */
    hw_ns last_begun_ns, last_show_ns; /* of the latest prediction */

    /* Low-latency mode. */
    hw_ns work_ns; /* update, draw and GPU: a peak that fades */
    double margin; /* started this many periods earlier still */
    bool fits;
    uint32_t late_frames; /* that have started late */
} hw__pacer;

/** What happened to a frame. */
typedef struct hw__presented {
    hw_ns work_ns;  /* its update, its draw and the GPU's part, one after the other */
    hw_ns ready_ns; /* when it could have been presented */
    hw__return present;
} hw__presented;

/** Does nothing unless something has changed. `reported_hz` is zero if the platform does not say.
 */
void hw__pacer_configure(hw__pacer *pacer, hw_pacing pacing, double reported_hz);

/** Says that the gap before the next present is no frame's fault. */
void hw__pacer_interrupt(hw__pacer *pacer);

/** Likewise, and that it says nothing of the display: a hold, or on-demand sleep. */
void hw__pacer_rest(hw__pacer *pacer);

/** The time from one frame to the next, when each is on time; zero if there is no limit. */
hw_ns hw__pacer_period_ns(const hw__pacer *pacer);

/** Whether to ask the driver for vsync. */
bool hw__pacer_wants_vsync(const hw__pacer *pacer);

/** Whether the next frame is to be prepared while this one is drawn. */
bool hw__pacer_overlaps(const hw__pacer *pacer);

/** Whether an update, a draw and `extra_ns` more fit in one period, one after the other. */
bool hw__pacer_has_room(const hw__pacer *pacer, hw_ns extra_ns);

/** Half a period before the next present; perhaps in the past. */
hw_ns hw__pacer_midway_ns(const hw__pacer *pacer, hw_ns now_ns);

/** When to take the input for a frame that does not overlap; perhaps in the past. */
hw_ns hw__pacer_start_ns(const hw__pacer *pacer, hw_ns now_ns);

/** Once for each frame: the moment to animate it for, which is when it will be on screen if it is
 *  begun now, with `ahead` other frames to be presented first. */
hw_ns hw__pacer_predict(hw__pacer *pacer, hw_ns now_ns, uint32_t ahead);

/** By when a frame that has been drawn must be presented; HW_FOREVER if no moment can be missed. */
hw_ns hw__pacer_deadline_ns(const hw__pacer *pacer, hw_ns now_ns);

/** When the limiter lets a frame be presented; perhaps in the past. */
hw_ns hw__pacer_release_ns(const hw__pacer *pacer, hw_ns now_ns);

/** Returns whether the frame missed its moment. */
bool hw__pacer_presented(hw__pacer *pacer, const hw__presented *frame);
