/* The render thread's loop, and its half of the hand-off of frames. */
#include "engine/display/idle.h"
#include "engine/display/present.h"

#define PATIENCE_NS HW_MS(50) /* with a slower update, the window is looked after meanwhile */

/* Takes the input and starts the updater on the back buffer, with `ahead` frames still to be
 * presented before it. Either wakes the other thread, or does the same work here. */
static void begin_frame(hw_engine *engine, uint32_t ahead) {
    hw__renderer *renderer = &engine->renderer;
    hw__packet *packet = engine->frames.back;
    renderer->backend->window->ops->poll(renderer->backend->window, 0);
    HW__SWAP(hw__input_queue, packet->input, renderer->input);
    hw__input_queue_reset(&renderer->input);
    if (atomic_load_explicit(&engine->frame_asked, memory_order_relaxed)) {
        atomic_exchange(&engine->frame_asked, false);
    }
    packet->sampled_ns = hw__now(engine);
    packet->show_ns = hw__pacer_predict(&renderer->pacer, packet->sampled_ns, ahead);
    packet->slept_ns = renderer->has_slept ? packet->sampled_ns - renderer->previous.present_ns : 0;
    renderer->has_slept = false;

    renderer->pipeline = HW__PIPELINE_PREPARING;
    hw__double_buffer_offer(&engine->frames);
    if (engine->info.threading == HW_THREADING_INLINE) {
        const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_WAIT,
                                                   engine->updater.activity.thread_name);
        renderer->in_update = true;
        hw__updater_serve(engine);
        renderer->in_update = false;
        hw__activity_leave(&renderer->activity, scope);
        renderer->tally.render_wait_ns += hw__now(engine) - packet->sampled_ns;
    }
}

/* Waits for the frame being prepared, and makes it the front one. With `may_give_up`, it returns
 * false instead of waiting long. */
static bool collect_frame(hw_engine *engine, bool may_give_up) {
    hw__renderer *renderer = &engine->renderer;
    const hw_ns start_ns = hw__now(engine);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_WAIT,
                                               engine->updater.activity.thread_name);
    bool swapped = hw__double_buffer_swap(&engine->frames, PATIENCE_NS);
    while (!swapped && !may_give_up) {
        renderer->backend->window->ops->poll(renderer->backend->window, 0);
        if (!hw__is_hosted(engine)) {
            hw__present_again(engine);
        }
        swapped = hw__double_buffer_swap(&engine->frames, PATIENCE_NS);
    }
    hw__activity_leave(&renderer->activity, scope);
    renderer->tally.render_wait_ns += hw__now(engine) - start_ns;
    if (swapped) {
        hw__packet *replaced = engine->frames.back;
        hw__uploads_bury(&engine->uploads, &replaced->commands.doomed);
        renderer->can_redraw = false;
        renderer->pipeline = HW__PIPELINE_PREPARED;
    }
    return swapped;
}

/* Takes what a new front frame asks for. Returns whether it is the last of the run. */
static bool accept_frame(hw_engine *engine, const hw__packet *packet) {
    hw__renderer *renderer = &engine->renderer;
    renderer->pipeline = HW__PIPELINE_EMPTY;
    renderer->pacing = packet->pacing;
    renderer->wake_at_ns =
        packet->idle_ns == HW_FOREVER ? HW_FOREVER : packet->sampled_ns + packet->idle_ns;
    renderer->frames_left -= !packet->stats.held;
    hw__window_carry_out(engine, &packet->window);
    hw__present_configure_pacer(engine);

    const bool quit_asked = atomic_load_explicit(&engine->quit_asked, memory_order_relaxed) &&
                            atomic_exchange(&engine->quit_asked, false);
    return quit_asked || packet->last || renderer->frames_left == 0;
}

/* What a host does between two deterministic steps must reach the same frame as it would inline. */
static bool overlaps(const hw_engine *engine, const hw__packet *packet) {
    return engine->info.threading == HW_THREADING_THREADED && !packet->stats.held &&
           (engine->renderer.in_run || !engine->desc.time.deterministic) &&
           packet->pacing.mode != HW_PACING_ON_DEMAND &&
           hw__pacer_overlaps(&engine->renderer.pacer);
}

/* While content loads and there is time, the next update starts late instead of beside the draw.
 * That leaves the loaders a core, and the update sees newer input and all that has been uploaded.
 */
static bool update_follows_draw(const hw_engine *engine) {
    return hw__content_is_loading(engine->content) &&
           hw__pacer_has_room(&engine->renderer.pacer, engine->desc.limits.upload_ns);
}

static void begin_next_frame_late(hw_engine *engine) {
    hw__idle_until_late_update(engine);
    begin_frame(engine, 1);
}

typedef enum outcome { SHOWN, NOT_SHOWN, RUN_ENDED } outcome;

static outcome turn(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    bool has_uploaded = false;
    if (renderer->pipeline == HW__PIPELINE_EMPTY) {
        if (!hw__idle_until_needed(engine)) {
            hw__present_again(engine);
            return SHOWN;
        }
        has_uploaded = hw__idle_until_start(engine);
        begin_frame(engine, 0);
    }
    if (renderer->pipeline == HW__PIPELINE_PREPARING &&
        !collect_frame(engine, hw__is_hosted(engine) && renderer->can_redraw)) {
        hw__present_again(engine);
        return SHOWN;
    }

    hw__packet *packet = engine->frames.front;
    const bool last = accept_frame(engine, packet);
    hw__idle_for_loaders(engine);
    const bool works_ahead = !last && overlaps(engine, packet);
    const bool follows = works_ahead && update_follows_draw(engine);
    if (works_ahead && !follows) {
        begin_frame(engine, 1);
    }
    hw__present_frame(engine, packet, !has_uploaded, follows ? begin_next_frame_late : NULL);

    if (!last && packet->stats.held) {
        hw__idle_in_hold(engine, hw__now(engine) - packet->sampled_ns);
    }
    return last ? RUN_ENDED : packet->blank ? NOT_SHOWN : SHOWN;
}

void hw__renderer_sync(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    if (renderer->pipeline == HW__PIPELINE_PREPARING) {
        collect_frame(engine, false);
    }
    hw__become_updater(engine);
    if (renderer->reporter.error.code != HW_OK) {
        engine->updater.reporter.error = renderer->reporter.error;
        renderer->reporter.error.code = HW_OK;
    }
}

static void end_run(hw_engine *engine) {
    engine->renderer.frames_left = UINT64_MAX;
    engine->renderer.wake_at_ns = INT64_MIN;
    hw__pacer_interrupt(&engine->renderer.pacer);
    hw__present_finish_reads(engine);
    hw__renderer_sync(engine);
    hw__read_backs_deliver(&engine->read_backs, UINT64_MAX);
}

static bool step(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "frame");
    renderer->in_call = true;
    if (renderer->pipeline != HW__PIPELINE_PREPARING) {
        hw__cease_updater(engine);
    }
    outcome result;
    do {
        result = turn(engine);
    } while (result == NOT_SHOWN);
    if (result == RUN_ENDED) {
        end_run(engine);
    }
    renderer->in_call = false;
    hw__activity_leave(&renderer->activity, scope);
    return result != RUN_ENDED;
}

bool hw_engine_step(hw_engine *engine) {
    return hw__check_between_steps(engine, __func__) == HW_OK && step(engine);
}

static hw_result run(hw_engine *engine, uint64_t frames, const char *function) {
    const hw_result result = hw__check_between_steps(engine, function);
    if (result == HW_OK && frames > 0) {
        engine->renderer.frames_left = frames;
        engine->renderer.wake_at_ns = INT64_MIN;
        engine->renderer.in_run = true;
        while (step(engine)) {
        }
        engine->renderer.in_run = false;
    }
    return result;
}

hw_result hw_engine_run(hw_engine *engine) {
    return run(engine, UINT64_MAX, __func__);
}

hw_result hw_engine_run_frames(hw_engine *engine, uint64_t count) {
    return run(engine, count, __func__);
}

hw_result hw_engine_sync(hw_engine *engine) {
    const hw_result result = hw__check_between_steps(engine, __func__);
    if (result == HW_OK) {
        engine->renderer.in_call = true;
        hw__renderer_sync(engine);
        engine->renderer.in_call = false;
    }
    return result;
}
