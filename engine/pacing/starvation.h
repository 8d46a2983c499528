/* Notices that the loaders get no processor time, and says how much the frames should give up.
 * It reads no clock. All zero is ready for use. */
#pragma once

#include <headway/core.h>

typedef struct hw__starvation {
    bool watching;
    hw_ns since_ns, cpu_since_ns, given_since_ns; /* the interval being judged */
    bool starved;
    hw_ns last_frame_ns;
    hw_ns owed_ns;
} hw__starvation;

/** Whether an interval is over, or none has begun, so that hw__starvation_judge is due. */
bool hw__starvation_is_due(const hw__starvation *starvation, hw_ns now_ns);

/** `cpu_ns` is all the processor time that the loaders have had. `runnable` is whether one of them
 *  wants more: a load that waits for a disk is not starved. */
void hw__starvation_judge(hw__starvation *starvation, hw_ns now_ns, hw_ns cpu_ns, bool runnable);

/** Once a frame: how long to sleep now. A frame that had idle time of its own owes nothing. */
hw_ns hw__starvation_give(hw__starvation *starvation, hw_ns now_ns, bool frame_had_idle_time);
