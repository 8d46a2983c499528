/* Turns the moments for which frames are animated into real time, simulation time and fixed steps.
 * It reads no clock. */
#pragma once

#include <headway/time.h>

typedef struct hw__timeline {
    hw_ns max_frame_ns;
    hw_ns period_ns;        /* of the pacing: a frame about this long is no stall */
    hw_ns virtual_frame_ns; /* above zero: every frame lasts this long */
    int64_t max_steps;

    /* What the host has asked for, from the next frame on. */
    bool paused;
    double scale;

    bool started;
    hw_ns last_ns;
    hw_ns unstepped_ns; /* simulation time that no step has covered yet */
    double carry_ns;    /* the part of a nanosecond that scaling left over */
    hw_ns dropped_ns;
    uint64_t dropped_steps;
} hw__timeline;

/** `desc` has its defaults filled in. */
void hw__timeline_init(hw__timeline *timeline, hw_time *time, const hw_time_desc *desc);

/** Moves `time` on to a frame at `now_ns`, and returns the number of steps that are due.
 *  `slept_ns` of the interval was on-demand sleep: the clocks cover it, but no step or delta does.
 */
uint64_t hw__timeline_advance(hw__timeline *timeline, hw_time *time, hw_ns now_ns, hw_ns slept_ns);

/** Leaves some of the coming interval out of time. */
void hw__timeline_drop(hw__timeline *timeline, hw_ns lost_ns);

/** Lets the interval up to `now_ns` pass with time standing still. */
void hw__timeline_hold(hw__timeline *timeline, hw_time *time, hw_ns now_ns);
