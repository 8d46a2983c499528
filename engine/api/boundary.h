/* The checks that begin each public function: which thread may call what. The answers are the same
 * with the updater inline as on a thread of its own, so that a program which works on one core
 * works on many. */
#pragma once

#include "engine/engine.h"

static inline bool hw__is_updater(const hw_engine *engine) {
    return hw__updater_is_caller(&engine->updater);
}

/** Logs why the caller is not the updater. */
void hw__refuse_updater(hw_engine *engine, const char *function);

/** Whether the caller is the updater. If not, that has been logged, and hw__refusal has the code.
 */
static inline bool hw__on_updater(hw_engine *engine, const char *function) {
    if (hw__is_updater(engine)) {
        return true;
    }
    hw__refuse_updater(engine, function);
    return false;
}

/** Logs why the caller may not use the frame. */
void hw__refuse_frame(const hw_frame *frame, const char *function);

/** hw__on_updater, for what a chunk may call too, with its own frame. */
static inline bool hw__owns_frame(const hw_frame *frame, const char *function) {
    if (atomic_load_explicit(frame->thread, memory_order_relaxed) == hw__this_thread()) {
        return true;
    }
    hw__refuse_frame(frame, function);
    return false;
}

hw_result hw__refusal(const hw_engine *engine);

/** hw__on_updater, but the render thread of a closed engine passes too: its counters remain. */
bool hw__may_read_stats(hw_engine *engine, const char *function);

/** HW_OK on the render thread of an open engine, outside the updater's callbacks; else logged. */
hw_result hw__check_renderer(hw_engine *engine, const char *function);

/** Likewise, and outside every other callback too. */
hw_result hw__check_between_steps(hw_engine *engine, const char *function);

/** On any other thread, logs the mistake and returns what follows `engine`. */
#define HW__UPDATER_ONLY(engine, ...)                                                              \
    if (!hw__on_updater(engine, __func__)) {                                                       \
        return __VA_ARGS__;                                                                        \
    }                                                                                              \
    (void)0

/** Likewise, by hw__owns_frame. */
#define HW__OWNER_ONLY(frame, ...)                                                                 \
    if (!hw__owns_frame(frame, __func__)) {                                                        \
        return __VA_ARGS__;                                                                        \
    }                                                                                              \
    (void)0

/** Updater: for a request that the end of a frame carries out. Between frames, asks for one. */
static inline void hw__need_frame_end(hw_engine *engine) {
    if (!engine->updater.canvas.recorder.list) {
        hw__wake_for_frame(&engine->wake);
    }
}
