#include "engine/api/boundary.h"

/* Inline, that thread is the updater, or a chunk, and nothing else while it prepares a frame. */
static bool is_renderer(const hw_engine *engine) {
    return engine->renderer.thread == hw__this_thread() && !hw__chunk_of_caller(engine) &&
           !(hw__is_updater(engine) && engine->renderer.run.pipeline == HW__PIPELINE_PREPARING);
}

static bool is_closed(const hw_engine *engine) {
    return engine->renderer.run.state == HW__RUN_CLOSED;
}

/* NULL for a thread with no role. */
static hw__reporter *reporter_of_caller(hw_engine *engine) {
    hw__chunk *chunk = hw__chunk_of_caller(engine);
    if (chunk) {
        return &chunk->reporter;
    }
    const bool has_role = hw__is_updater(engine) || is_renderer(engine);
    return has_role ? hw__renderer_reporter(&engine->renderer) : NULL;
}

static hw_result fail(hw_engine *engine, hw_result code, const char *function, const char *why) {
    hw__reporter passing = {.logger = engine->desc.logger, .repeats = &engine->repeats};
    hw__reporter *own = reporter_of_caller(engine);
    return hw__fail(own ? own : &passing, code, "%s: %s", function, why);
}

static hw_result refuse(hw_engine *engine, hw_result code, const char *function, const char *why) {
    return fail(engine, code, function,
                hw__chunk_of_caller(engine)
                    ? "a chunk may not call this; call it before or after hw_parallel_for"
                    : why);
}

hw_result hw__refusal(const hw_engine *engine) {
    return is_renderer(engine) && is_closed(engine) ? HW_ERROR_STATE : HW_ERROR_THREAD;
}

HW__COLD void hw__refuse_updater(hw_engine *engine, const char *function) {
    const hw_result code = hw__refusal(engine);
    refuse(engine, code, function,
           code == HW_ERROR_STATE
               ? "the engine is closed"
               : "called from a thread that is not the updater; call it from a frame's callback, "
                 "or after hw_engine_sync. A load has hw_load_mesh and hw_load_texture");
}

HW__COLD void hw__refuse_frame(const hw_frame *frame, const char *function) {
    if (hw__chunk_of_caller(frame->engine)) {
        fail(frame->engine, HW_ERROR_THREAD, function,
             "a chunk must use the frame that it is given");
    } else if (frame->chunk) {
        fail(frame->engine, HW_ERROR_THREAD, function,
             "the frame is a chunk's, and only for that chunk's `run`");
    } else {
        hw__refuse_updater(frame->engine, function);
    }
}

bool hw__may_read_stats(hw_engine *engine, const char *function) {
    return hw__refusal(engine) == HW_ERROR_STATE || hw__on_updater(engine, function);
}

hw_result hw__check_renderer(hw_engine *engine, const char *function) {
    if (!is_renderer(engine)) {
        return refuse(engine, HW_ERROR_THREAD, function,
                      "must be called from the thread that created the engine, and not from a "
                      "frame's callback");
    }
    return is_closed(engine) ? refuse(engine, HW_ERROR_STATE, function, "the engine is closed")
                             : HW_OK;
}

hw_result hw__check_between_steps(hw_engine *engine, const char *function) {
    const bool in_call = is_renderer(engine) && engine->renderer.run.state != HW__RUN_WITH_HOST &&
                         !is_closed(engine);
    const bool in_callback =
        in_call ||
        (hw__is_updater(engine) &&
         (!is_renderer(engine) || hw__activity_is_in_host_code(&engine->updater.activity)));
    return in_callback ? refuse(engine, HW_ERROR_STATE, function, "called from inside a callback")
                       : hw__check_renderer(engine, function);
}

hw_error hw_engine_last_error(hw_engine *engine) {
    const hw__reporter *own = reporter_of_caller(engine);
    return own ? own->error : (hw_error){0};
}
