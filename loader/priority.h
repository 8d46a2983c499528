/* Which priority a loader should do its next job at. */
#pragma once

#include <headway/engine.h>

typedef struct hw__priority {
    hw_loader_priority policy;
    uint32_t cores;
    hw_ns look_at_ns;    /* when to look at the cores again; until then, the last answer stands */
    hw_ns normal_for_ns; /* the last answer: zero if a core was idle */
} hw__priority;

/** For a loader that is at the lowest priority, or not: whether its next job is to be there. It may
 *  look at the cores first, which on a busy machine takes 20 ms or more. */
bool hw__priority_is_lowest(hw__priority *priority, bool is_lowest, bool hurried, hw_ns now_ns);

/** Keeps it at normal priority for a while, and for longer each time that this repeats. */
void hw__priority_stay_normal(hw__priority *priority, hw_ns now_ns);
