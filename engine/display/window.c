#include "engine/display/window.h"

#include "threads/clock.h"

#define LONGEST_POLL_NS HW_MS(50) /* that is only the work of taking input */

void hw__window_poll(hw__window_state *window) {
    const hw_ns start_ns = hw__clock_now(&window->desc->time.clock);
    window->system->ops->poll(window->system, 0);
    const hw_ns took_ns = hw__clock_now(&window->desc->time.clock) - start_ns;
    window->blocked_ns += took_ns > LONGEST_POLL_NS ? took_ns : 0;
}

/* The render thread acts on these at once, and does not wait for the updater to see them. */
static void note_input(hw__window_state *window, const hw_input_event *event) {
    if (event->type == HW_INPUT_RESIZE) {
        window->width = event->width;
        window->height = event->height;
    } else if (event->type == HW_INPUT_VISIBLE) {
        window->visible = event->on;
    } else if (event->type == HW_INPUT_CLOSE && !window->desc->window.confirm_close) {
        hw__wake_to_quit(window->wake);
    }
}

static hw_result keep_input(hw__window_state *window, const hw_input_event *event,
                            hw__reporter *reporter) {
    return hw__input_queue_push(&window->input, event, &window->desc->allocator, reporter);
}

static hw_result check_input(hw__window_state *window, const hw_input_event *event,
                             hw__reporter *reporter) {
    const char *fault = hw__input_fault(event);
    if (fault) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "hw_input_push: %s", fault);
    }
    note_input(window, event);
    return HW_OK;
}

void hw__window_take_own_input(hw__window_state *window, const hw_input_event *event,
                               hw__reporter *reporter) {
    if (check_input(window, event, reporter) == HW_OK) {
        keep_input(window, event, reporter);
        hw__input_queue_merge(&window->input, window->desc->limits.max_input_events);
    }
}

/* Movements add nothing to what a hold has kept, and a request to close ends the hold. */
hw_result hw__window_take_host_input(hw__window_state *window, const hw_input_event *event,
                                     uint32_t kept, hw__reporter *reporter) {
    const uint32_t limit = window->desc->limits.max_input_events;
    if (check_input(window, event, reporter) != HW_OK) {
        return HW_ERROR_ARGUMENT;
    }
    const bool adds_to_kept = !hw__input_is_movement(event->type) && event->type != HW_INPUT_CLOSE;
    if (window->input.events.count >= limit || (kept > limit && adds_to_kept)) {
        return hw__fail_once(reporter, HW_ERROR_LIMIT,
                             "input: %u changes are waiting; raise limits.max_input_events", limit);
    }
    return keep_input(window, event, reporter);
}

void hw__window_carry_out(const hw__window_state *window, const hw__window_requests *requests) {
    const hw_host_desc *host = &window->desc->host;
    for (uint32_t i = 0; i < requests->list.count; i++) {
        window->system->ops->request(window->system, &requests->list.items[i]);
        if (host->on_request) {
            host->on_request(&requests->list.items[i], host->user);
        }
    }
}
