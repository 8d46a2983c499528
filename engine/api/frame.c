/* The public functions that read a frame, share out its work, steer its time, and sum up the run.
 */
#include "engine/api/boundary.h"

#include "engine/config.h"
#include "engine/profile/overlay.h"

enum { MAX_SCALE = 10000 };

hw_engine *hw_frame_engine(const hw_frame *frame) {
    return frame->engine;
}

const hw_time *hw_frame_time(const hw_frame *frame) {
    static const hw_time no_time;
    HW__OWNER_ONLY(frame, &no_time);
    return frame->time;
}

const hw_input *hw_frame_input(const hw_frame *frame) {
    static const hw_input no_input;
    HW__OWNER_ONLY(frame, &no_input);
    return frame->input;
}

void hw_frame_quit(hw_frame *frame) {
    if (hw__on_updater(frame->engine, __func__)) {
        frame->engine->updater.quit_asked = true;
    }
}

hw_result hw_parallel_for(hw_frame *frame, const hw_parallel_desc *desc) {
    HW__OWNER_ONLY(frame, hw__refusal(frame->engine));
    return hw__parallel_for(&frame->engine->updater.parallel, frame, desc);
}

/* Under on-demand pacing, a change of the time's pace needs a frame to take effect. */
static void set_pace(hw_engine *engine, bool paused, double scale) {
    hw__timeline *timeline = &engine->updater.timeline;
    if (paused != timeline->paused || scale != timeline->scale) {
        timeline->paused = paused;
        timeline->scale = scale;
        hw_engine_wake(engine);
    }
}

hw_result hw_time_set_paused(hw_engine *engine, bool paused) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    set_pace(engine, paused, engine->updater.timeline.scale);
    return HW_OK;
}

hw_result hw_time_set_scale(hw_engine *engine, double scale) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    if (!(scale >= 0 && scale <= MAX_SCALE)) {
        return hw__fail(&engine->updater.reporter, HW_ERROR_ARGUMENT,
                        "%s: scale is %g, but must be from 0 to %d", __func__, scale, MAX_SCALE);
    }
    set_pace(engine, engine->updater.timeline.paused, scale);
    return HW_OK;
}

hw_result hw_time_hold(hw_engine *engine) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    engine->updater.hold.asked = true;
    hw_engine_wake(engine);
    return HW_OK;
}

hw_result hw_time_set_pacing(hw_engine *engine, hw_pacing pacing) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    const hw_result result = hw__pacing_resolve(&pacing, &engine->updater.reporter, __func__);
    if (result == HW_OK) {
        if (pacing.mode != engine->updater.pacing.mode) {
            hw_engine_wake(engine);
        }
        engine->updater.pacing = pacing;
    }
    return result;
}

hw_stats hw_engine_stats(hw_engine *engine) {
    if (!hw__may_read_stats(engine, __func__)) {
        return (hw_stats){0};
    }
    const hw__pool *pools = engine->resources.pools;
    hw_stats stats = {
        .dropped_ns = engine->updater.timeline.dropped_ns,
        .skipped_primitives = engine->updater.canvas.recorder.skipped +
                              atomic_load_explicit(&engine->renderer.backend->skipped_primitives,
                                                   memory_order_relaxed),
        .dropped_steps = engine->updater.timeline.dropped_steps,
        .meshes = hw__pool_used(&pools[HW__MESH]),
        .textures = hw__pool_used(&pools[HW__TEXTURE]),
        .shaders = hw__pool_used(&pools[HW__SHADER]),
        .materials = hw__pool_used(&pools[HW__MATERIAL]),
        .content = *hw__content_stats(engine->shared.content),
    };
    hw__profile_summarise(engine->shared.profile, &stats);
    return stats;
}

void hw_draw_stats(hw_frame *frame, float x, float y) {
    if (hw__on_updater(frame->engine, __func__)) {
        hw__overlay_draw(frame, hw__profile_summary(frame->engine->shared.profile), x, y);
    }
}
