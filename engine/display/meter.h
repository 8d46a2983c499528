/* The render thread's figures, from one present to the next. It reads no clock. */
#pragma once

#include <headway/stats.h>

typedef struct hw__meter {
    /* Since the last present. Others add to its waits, idle time and uploads. */
    hw_frame_stats tally;
    hw_ns draw_ns;
    hw_ns gpu_ns;            /* of the latest frame whose times have arrived */
    hw_frame_stats previous; /* before the first, only `present_ns`: when the engine was made */
    uint64_t presents;
    hw_ns loader_busy_ns; /* in all, as of the last present */
    hw_ns spare_ns;       /* that the last frame waited for its moment */
} hw__meter;

/** Completes the figures of a frame that has its `present_ns`, and starts on the next.
 *  `loader_busy_ns` is all that the `loaders` have worked so far. */
void hw__meter_finish(hw__meter *meter, hw_frame_stats *stats, hw_ns loader_busy_ns,
                      uint32_t loaders);
