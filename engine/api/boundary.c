#include "engine/api/boundary.h"

/* Inline, that thread is the updater and nothing else while it prepares a frame. */
static bool is_renderer(const hw_engine *engine) {
    return engine->renderer.thread == hw__this_thread() &&
           !(hw__is_updater(engine) && engine->renderer.run.pipeline == HW__PIPELINE_PREPARING);
}

static bool is_closed(const hw_engine *engine) {
    return engine->renderer.run.state == HW__RUN_CLOSED;
}

/* A thread with no role has no last error, and can only log. */
static hw_result refuse(hw_engine *engine, hw_result code, const char *function, const char *why) {
    hw__reporter passing = {.logger = engine->desc.logger, .repeats = &engine->repeats};
    const bool has_role = hw__is_updater(engine) || is_renderer(engine);
    return hw__fail(has_role ? hw__renderer_reporter(&engine->renderer) : &passing, code, "%s: %s",
                    function, why);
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
    if (hw__is_updater(engine) || is_renderer(engine)) {
        return hw__renderer_reporter(&engine->renderer)->error;
    }
    return (hw_error){0};
}
