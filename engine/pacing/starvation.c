#include "engine/pacing/starvation.h"

#include "base/common.h"

#define INTERVAL_NS HW_MS(50)
#define SHORTEST_GIFT_NS HW_MS(1) /* a shorter sleep is mostly the cost of switching */
#define LONGEST_GIFT_NS HW_MS(25)

enum {
    STARVED_BELOW = 20, /* one part in this many of the time, not counting what was given */
    FRAME_PARTS_A_GIFT = 9,
};

bool hw__starvation_is_due(const hw__starvation *starvation, hw_ns now_ns) {
    return !starvation->watching || now_ns - starvation->since_ns >= INTERVAL_NS;
}

void hw__starvation_judge(hw__starvation *starvation, hw_ns now_ns, hw_ns cpu_ns, bool runnable) {
    const hw_ns won_ns = cpu_ns - starvation->cpu_since_ns - starvation->given_since_ns;
    starvation->starved = starvation->watching && runnable &&
                          won_ns < (now_ns - starvation->since_ns) / STARVED_BELOW;
    if (!starvation->watching) {
        starvation->last_frame_ns = now_ns;
    }
    starvation->watching = true;
    starvation->since_ns = now_ns;
    starvation->cpu_since_ns = cpu_ns;
    starvation->given_since_ns = 0;
}

hw_ns hw__starvation_give(hw__starvation *starvation, hw_ns now_ns, bool frame_had_idle_time) {
    const hw_ns frame_ns = HW__MAX(now_ns - starvation->last_frame_ns, 0);
    const bool owes = starvation->starved && !frame_had_idle_time;
    starvation->owed_ns = owes ? starvation->owed_ns + frame_ns / FRAME_PARTS_A_GIFT : 0;
    hw_ns gift_ns = 0;
    if (starvation->owed_ns >= SHORTEST_GIFT_NS) {
        gift_ns = HW__MIN(starvation->owed_ns, LONGEST_GIFT_NS);
        starvation->owed_ns = 0;
    }
    starvation->given_since_ns += gift_ns;
    starvation->last_frame_ns = now_ns + gift_ns;
    return gift_ns;
}
