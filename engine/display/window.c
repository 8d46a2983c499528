#include "engine/display/window.h"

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

hw_result hw__window_take_input(hw__window_state *window, const hw_input_event *event,
                                hw__reporter *reporter) {
    const char *fault = hw__input_fault(event);
    if (fault) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "hw_input_push: %s", fault);
    }
    note_input(window, event);
    return hw__input_queue_push(&window->input, event, &window->desc->allocator,
                                window->desc->limits.max_input_events, reporter);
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
