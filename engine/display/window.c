/* Traffic with the window: input on its way in, and requests on their way out. */
#include "engine/engine.h"

#include "engine/config.h"
#include "engine/display/idle.h"

/* The render thread acts on these at once, and does not wait for the updater to see them. */
static void note_input(hw_engine *engine, const hw_input_event *event) {
    hw__renderer *renderer = &engine->renderer;
    if (event->type == HW_INPUT_RESIZE) {
        renderer->width = event->width;
        renderer->height = event->height;
    } else if (event->type == HW_INPUT_VISIBLE) {
        renderer->visible = event->on;
    } else if (event->type == HW_INPUT_CLOSE && !engine->desc.window.confirm_close) {
        hw_engine_quit(engine);
    }
}

hw_result hw_input_push(hw_engine *engine, const hw_input_event *event) {
    const hw_result result = hw__check_renderer(engine, __func__);
    if (result != HW_OK) {
        return result;
    }
    hw__reporter *reporter = hw__renderer_reporter(engine);
    const char *fault = hw__input_fault(event);
    if (fault) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "%s: %s", __func__, fault);
    }
    note_input(engine, event);
    return hw__input_queue_push(&engine->renderer.input, event, &engine->desc.allocator,
                                engine->desc.limits.max_input_events, reporter);
}

void hw__window_push_input(void *engine, const hw_input_event *event) {
    hw_input_push(engine, event);
}

static const char *request_fault(const hw_window_request *request) {
    if ((uint32_t)request->type > HW_WINDOW_READ_CLIPBOARD ||
        (uint32_t)request->cursor > HW_CURSOR_CAPTURED) {
        return "type or cursor is not a value of its enum";
    }
    if (request->type == HW_WINDOW_SET_SIZE &&
        (request->width < 1 || request->width > HW__MAX_WINDOW_PX || request->height < 1 ||
         request->height > HW__MAX_WINDOW_PX)) {
        return "width and height must be from 1 to 16,384";
    }
    const bool needs_text =
        request->type == HW_WINDOW_SET_TITLE || request->type == HW_WINDOW_SET_CLIPBOARD;
    return needs_text && !request->text ? "text is NULL" : NULL;
}

hw_result hw_window_send(hw_engine *engine, const hw_window_request *request) {
    if (!hw__on_updater(engine, __func__)) {
        return hw__refusal(engine);
    }
    const hw_allocator *allocator = &engine->desc.allocator;
    hw__window_requests *requests = &engine->updater.window;
    const char *fault = request_fault(request);
    if (fault) {
        return hw__fail(&engine->updater.reporter, HW_ERROR_ARGUMENT, "%s: %s", __func__, fault);
    }
    const char *text = hw__arena_copy_text(&requests->text, allocator, HW__OR(request->text, ""));
    hw_window_request *queued = text ? HW__ARRAY_PUSH(allocator, &requests->list) : NULL;
    if (!queued) {
        return hw__fail_memory(&engine->updater.reporter, __func__);
    }
    *queued = *request;
    queued->text = text;
    hw__idle_need_frame_end(engine);
    return HW_OK;
}

void hw__window_carry_out(hw_engine *engine, const hw__window_requests *requests) {
    const hw_host_desc *host = &engine->desc.host;
    hw__backend *backend = engine->renderer.backend;
    for (uint32_t i = 0; i < requests->list.count; i++) {
        backend->window->ops->request(backend->window, &requests->list.items[i]);
        if (host->on_request) {
            host->on_request(&requests->list.items[i], host->user);
        }
    }
}

hw_gl_function hw_window_gl_function(hw_engine *engine, const char *name) {
    if (hw__check_renderer(engine, __func__) != HW_OK) {
        return NULL;
    }
    return engine->renderer.backend->ops->find_gl_function(engine->renderer.backend, name);
}
