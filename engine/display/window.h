/* The render thread's traffic with the window: input on its way in, and requests on their way out.
 */
#pragma once

#include "engine/display/wake.h"
#include "engine/update/packet.h"

typedef struct hw__window_state {
    /* Set at creation. */
    const hw_engine_desc *desc;
    hw__wake *wake;
    hw__window *system;

    hw__input_queue input; /* since the last frame began */
    hw_ns blocked_ns;      /* likewise: for how long the system has kept the thread in a poll */
    int32_t width, height;
    bool visible;
} hw__window_state;

static inline bool hw__window_can_show(const hw__window_state *window) {
    return window->visible && window->width > 0 && window->height > 0;
}

/** Takes the input that has arrived. It does not wait, but Windows keeps it for as long as the user
 *  drags or resizes the window. */
void hw__window_poll(hw__window_state *window);

/** Checks a change, and keeps it for the next frame. The window could do nothing about a refusal,
 *  so beyond the limit its movements are merged instead. */
void hw__window_take_own_input(hw__window_state *window, const hw_input_event *event,
                               hw__reporter *reporter);

/** Likewise, but refuses beyond the limit. `kept`: the changes that wait in a hold. */
hw_result hw__window_take_host_input(hw__window_state *window, const hw_input_event *event,
                                     uint32_t kept, hw__reporter *reporter);

void hw__window_carry_out(const hw__window_state *window, const hw__window_requests *requests);
