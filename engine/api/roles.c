/* Which thread may call what. The answers are the same with the updater inline as on a thread of
 * its own, so that a program which works on one core works on many. */
#include "engine/engine.h"

static bool is_renderer(const hw_engine *engine) {
    return engine->render_thread == hw__this_thread() && !engine->renderer.in_update;
}

hw__reporter *hw__renderer_reporter(hw_engine *engine) {
    return hw__is_updater(engine) ? &engine->updater.reporter : &engine->renderer.reporter;
}

/* A thread with no role has no reporter, and can only log. */
static hw_result refuse(hw_engine *engine, hw_result code, const char *function, const char *why) {
    if (hw__is_updater(engine) || is_renderer(engine)) {
        return hw__fail(hw__renderer_reporter(engine), code, "%s: %s", function, why);
    }
    hw__log(&engine->desc.logger, HW_LOG_ERROR, "%s: %s", function, why);
    return code;
}

hw_result hw__refusal(const hw_engine *engine) {
    return is_renderer(engine) && engine->renderer.closed ? HW_ERROR_STATE : HW_ERROR_THREAD;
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
    return engine->renderer.closed
               ? refuse(engine, HW_ERROR_STATE, function, "the engine is closed")
               : HW_OK;
}

hw_result hw__check_between_steps(hw_engine *engine, const char *function) {
    const bool in_callback = hw__is_updater(engine)
                                 ? !is_renderer(engine) || engine->renderer.in_call ||
                                       hw__activity_is_in_host_code(&engine->updater.activity)
                                 : is_renderer(engine) && engine->renderer.in_call;
    return in_callback ? refuse(engine, HW_ERROR_STATE, function, "called from inside a callback")
                       : hw__check_renderer(engine, function);
}

void hw__become_updater(hw_engine *engine) {
    atomic_store_explicit(&engine->updater.thread, hw__this_thread(), memory_order_relaxed);
}

void hw__cease_updater(hw_engine *engine) {
    atomic_store_explicit(&engine->updater.thread, HW__NO_THREAD, memory_order_relaxed);
}

hw_error hw_engine_last_error(hw_engine *engine) {
    if (hw__is_updater(engine) || is_renderer(engine)) {
        return hw__renderer_reporter(engine)->error;
    }
    return (hw_error){0};
}
