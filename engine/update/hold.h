/* Whether time moves in a frame, and whether the frame counts. It takes plain facts, and decides.
 *
 *     NONE <--settled-- LOADING <--asked-- NONE --deterministic, unsettled--> GATHERING
 *                                           ^                                  |   ^
 *                                           '--settled-- RETRYING <--arrived---'   |
 *                                                           '------unsettled-------'          */
#pragma once

#include <stdbool.h>

typedef enum hw__hold_state {
    HW__HOLD_NONE,      /* time moves */
    HW__HOLD_LOADING,   /* at the start, or for the host: until every want has settled */
    HW__HOLD_GATHERING, /* a deterministic frame has been simulated, and its content is coming */
    HW__HOLD_RETRYING,  /* that has all arrived, and the drawers try the frame again */
} hw__hold_state;

typedef struct hw__hold {
    hw__hold_state state;
    bool asked; /* by the host; a frame that has been simulated is finished first */
} hw__hold;

/** What becomes of a frame. */
typedef enum hw__frame_fate {
    HW__FRAME_COUNTS,
    HW__FRAME_HELD,      /* shown, as a loading screen */
    HW__FRAME_DISCARDED, /* a deterministic attempt that found content missing */
} hw__frame_fate;

/** `all_arrived`: no result of the loaders is being kept back until the others come. */
void hw__hold_begin_frame(hw__hold *hold, bool all_arrived);

/** `settled`: every want of the frame has. */
hw__frame_fate hw__hold_end_frame(hw__hold *hold, bool settled, bool deterministic);

/** Ends a hold for loading, or one that is about to begin, without waiting for its content. */
void hw__hold_abandon(hw__hold *hold);

static inline bool hw__hold_lets_time_move(const hw__hold *hold) {
    return hold->state == HW__HOLD_NONE;
}

/** Whether the drawers see hw_time.holding. */
static inline bool hw__hold_is_shown(const hw__hold *hold) {
    return hold->state == HW__HOLD_LOADING || hold->state == HW__HOLD_GATHERING;
}

/** Between frames: whether one has been simulated, and has yet to count. */
static inline bool hw__hold_owes_frame(const hw__hold *hold) {
    return hold->state == HW__HOLD_GATHERING;
}
