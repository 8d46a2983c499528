#include "engine/update/hold.h"

void hw__hold_begin_frame(hw__hold *hold, bool all_arrived) {
    if (hold->state == HW__HOLD_GATHERING) {
        hold->state = all_arrived ? HW__HOLD_RETRYING : HW__HOLD_GATHERING;
    } else if (hold->asked) {
        *hold = (hw__hold){.state = HW__HOLD_LOADING};
    }
}

hw__frame_fate hw__hold_end_frame(hw__hold *hold, bool settled, bool deterministic) {
    if (hw__hold_is_shown(hold)) {
        if (settled && hold->state == HW__HOLD_LOADING) {
            hold->state = HW__HOLD_NONE;
        }
        return HW__FRAME_HELD;
    }
    const bool counts = settled || !deterministic;
    hold->state = counts ? HW__HOLD_NONE : HW__HOLD_GATHERING;
    return counts ? HW__FRAME_COUNTS : HW__FRAME_DISCARDED;
}

void hw__hold_abandon(hw__hold *hold) {
    hold->asked = false;
    if (hold->state == HW__HOLD_LOADING) {
        hold->state = HW__HOLD_NONE;
    }
}
