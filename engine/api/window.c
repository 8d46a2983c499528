/* window.h, and input.h's one function. */
#include "engine/api/boundary.h"

#include "engine/config.h"

hw_result hw_input_push(hw_engine *engine, const hw_input_event *event) {
    const hw_result result = hw__check_renderer(engine, __func__);
    if (result != HW_OK) {
        return result;
    }
    hw__renderer *renderer = &engine->renderer;
    return hw__window_take_host_input(&renderer->window, event,
                                      hw__front_frame(renderer)->kept_input,
                                      hw__renderer_reporter(renderer));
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
    hw__need_frame_end(engine);
    return HW_OK;
}

hw_gl_function hw_window_gl_function(hw_engine *engine, const char *name) {
    if (hw__check_renderer(engine, __func__) != HW_OK) {
        return NULL;
    }
    return engine->renderer.backend->ops->find_gl_function(engine->renderer.backend, name);
}
