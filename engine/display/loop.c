#include "engine/display/loop.h"

#include "base/common.h"
#include "engine/display/idle.h"
#include "engine/display/present.h"

#define PATIENCE_NS HW_MS(50) /* with a slower update, the window is looked after meanwhile */

/* ---- The hand-off ---- */

/* Takes the input and starts the updater on the back buffer, with `ahead` frames still to be
 * presented before it. Either wakes the other thread, or does the same work here. */
static void begin_frame(hw__renderer *renderer, uint32_t ahead) {
    hw__packet *packet = renderer->shared->frames->back;
    hw__window_poll(&renderer->window);
    HW__SWAP(hw__input_queue, packet->input, renderer->window.input);
    hw__input_queue_reset(&renderer->window.input);
    hw__wake_take(&renderer->wake->frame_asked);
    packet->sampled_ns = hw__now(renderer);
    packet->show_ns = hw__pacer_predict(&renderer->pacer, packet->sampled_ns, ahead);
    packet->period_ns = hw__pacer_period_ns(&renderer->pacer);
    const hw_ns rested_ns = renderer->redraw.resting_since_ns;
    packet->slept_ns = rested_ns == HW_FOREVER ? 0 : packet->sampled_ns - rested_ns;
    renderer->redraw.resting_since_ns = HW_FOREVER;
    packet->blocked_ns = renderer->window.blocked_ns;
    renderer->window.blocked_ns = 0;

    renderer->run.pipeline = HW__PIPELINE_PREPARING;
    hw__double_buffer_offer(renderer->shared->frames);
    if (renderer->info->threading == HW_THREADING_INLINE) {
        const hw__scope scope =
            hw__activity_enter(&renderer->activity, HW__DOING_WAIT, HW__UPDATER_THREAD);
        hw__updater_serve(renderer->updater);
        hw__activity_leave(&renderer->activity, scope);
        renderer->meter.tally.render_wait_ns += hw__now(renderer) - packet->sampled_ns;
    }
}

/* Waits for the frame being prepared, and makes it the front one. With `may_give_up`, it leaves it
 * being prepared instead of waiting long. */
static void collect_frame(hw__renderer *renderer, bool may_give_up) {
    hw__double_buffer *frames = renderer->shared->frames;
    const hw_ns start_ns = hw__now(renderer);
    const hw__scope scope =
        hw__activity_enter(&renderer->activity, HW__DOING_WAIT, HW__UPDATER_THREAD);
    bool swapped = hw__double_buffer_swap(frames, PATIENCE_NS);
    while (!swapped && !may_give_up) {
        hw__window_poll(&renderer->window);
        if (!hw__is_hosted(renderer)) {
            hw__present_again(renderer);
        }
        swapped = hw__double_buffer_swap(frames, PATIENCE_NS);
    }
    hw__activity_leave(&renderer->activity, scope);
    renderer->meter.tally.render_wait_ns += hw__now(renderer) - start_ns;
    if (swapped) {
        hw__packet *replaced = frames->back;
        hw__uploads_queue_deletions(renderer->uploads, &replaced->commands.deletions);
        renderer->redraw.picture = HW__PICTURE_NONE;
        renderer->run.pipeline = HW__PIPELINE_PREPARED;
    }
}

/* ---- The steps of a turn ---- */

/* Makes a new frame the front one. False if none is needed, or a host cannot be kept waiting. */
static bool fetch_frame(hw__renderer *renderer) {
    hw__run *run = &renderer->run;
    if (run->pipeline == HW__PIPELINE_EMPTY && hw__idle_until_needed(renderer)) {
        run->next_start =
            hw__idle_until_start(renderer) ? HW__START_JUST_IN_TIME : HW__START_AFTER_PRESENT;
        begin_frame(renderer, 0);
    }
    if (run->pipeline == HW__PIPELINE_PREPARING) {
        collect_frame(renderer,
                      hw__is_hosted(renderer) && renderer->redraw.picture == HW__PICTURE_DRAWN);
    }
    return run->pipeline == HW__PIPELINE_PREPARED;
}

/* Does what the new front frame asks of the window, the pacing and the run. */
static void accept_frame(hw__renderer *renderer) {
    const hw__packet *packet = hw__front_frame(renderer);
    hw__run *run = &renderer->run;
    run->pipeline = HW__PIPELINE_EMPTY;
    run->front_start = run->next_start;
    renderer->pacing = packet->pacing;
    renderer->redraw.due_ns =
        packet->idle_ns == HW_FOREVER ? HW_FOREVER : packet->sampled_ns + packet->idle_ns;
    hw__window_carry_out(&renderer->window, &packet->window);
    hw__present_configure_pacer(renderer);

    run->frames_left -= packet->fate == HW__FRAME_COUNTS;
    if (hw__wake_take(&renderer->wake->quit_asked) || packet->last) {
        run->frames_left = 0;
    }
}

/* What a host does between two deterministic steps must reach the same frame as it would inline. */
static bool may_work_ahead(const hw__renderer *renderer) {
    return renderer->info->threading == HW_THREADING_THREADED && renderer->run.frames_left > 0 &&
           hw__front_frame(renderer)->fate == HW__FRAME_COUNTS &&
           (renderer->run.state == HW__RUN_IN_LOOP ||
            !renderer->shared->desc->time.deterministic) &&
           renderer->pacing.mode != HW_PACING_ON_DEMAND && hw__pacer_overlaps(&renderer->pacer);
}

/* While content loads and there is time, the next update starts late instead of beside the draw.
 * That leaves the loaders a core, and the update sees newer input and all that has been uploaded.
 */
static void plan_next_frame(hw__renderer *renderer) {
    const hw__shared *shared = renderer->shared;
    if (!may_work_ahead(renderer)) {
        renderer->run.next_start = HW__START_AFTER_PRESENT;
    } else if (hw__content_is_loading(shared->content) &&
               hw__pacer_has_room(&renderer->pacer, shared->desc->limits.upload_ns)) {
        renderer->run.next_start = HW__START_AFTER_DRAW;
    } else {
        renderer->run.next_start = HW__START_BESIDE_DRAW;
    }
}

static void begin_next_frame_beside_draw(hw__renderer *renderer) {
    if (renderer->run.next_start == HW__START_BESIDE_DRAW) {
        begin_frame(renderer, 1);
    }
}

static void begin_next_frame_after_draw(hw__renderer *renderer) {
    if (renderer->run.next_start == HW__START_AFTER_DRAW) {
        hw__idle_until_late_update(renderer);
        begin_frame(renderer, 1);
    }
}

/* ---- The loop ---- */

/* Returns whether another turn must follow before there is anything to see. */
static bool turn(hw__renderer *renderer) {
    if (!fetch_frame(renderer)) {
        hw__present_again(renderer);
        return false;
    }
    accept_frame(renderer);
    hw__idle_for_loaders(renderer);
    plan_next_frame(renderer);

    begin_next_frame_beside_draw(renderer);
    hw__present_draw(renderer);
    hw__present_upload_in_spare_time(renderer);
    begin_next_frame_after_draw(renderer);
    hw__present_show(renderer);

    hw__idle_in_hold(renderer);
    return hw__front_frame(renderer)->fate == HW__FRAME_DISCARDED;
}

static void take_over_updater(hw__renderer *renderer) {
    if (renderer->run.pipeline == HW__PIPELINE_PREPARING) {
        collect_frame(renderer, false);
    }
    hw__updater_take_role(renderer->updater);
    if (renderer->reporter.error.code != HW_OK) {
        renderer->updater->reporter.error = renderer->reporter.error;
        renderer->reporter.error.code = HW_OK;
    }
}

static void end_run(hw__renderer *renderer) {
    renderer->run.frames_left = UINT64_MAX;
    renderer->redraw.due_ns = INT64_MIN;
    hw__pacer_interrupt(&renderer->pacer);
    hw__present_finish_reads(renderer);
    take_over_updater(renderer);
    hw__read_backs_deliver(renderer->shared->read_backs, UINT64_MAX);
}

static bool step(hw__renderer *renderer) {
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "frame");
    if (renderer->run.pipeline != HW__PIPELINE_PREPARING) {
        hw__updater_leave_role(renderer->updater);
    }
    while (turn(renderer) && renderer->run.frames_left > 0) {
    }
    const bool goes_on = renderer->run.frames_left > 0;
    if (!goes_on) {
        end_run(renderer);
    }
    hw__activity_leave(&renderer->activity, scope);
    return goes_on;
}

bool hw__loop_step(hw__renderer *renderer) {
    renderer->run.state = HW__RUN_IN_CALL;
    const bool goes_on = step(renderer);
    renderer->run.state = HW__RUN_WITH_HOST;
    return goes_on;
}

void hw__loop_run(hw__renderer *renderer, uint64_t frames) {
    renderer->run.state = HW__RUN_IN_LOOP;
    renderer->run.frames_left = frames;
    renderer->redraw.due_ns = INT64_MIN;
    while (step(renderer)) {
    }
    renderer->run.state = HW__RUN_WITH_HOST;
}

void hw__loop_sync(hw__renderer *renderer) {
    renderer->run.state = HW__RUN_IN_CALL;
    take_over_updater(renderer);
    renderer->run.state = HW__RUN_WITH_HOST;
}

void hw__loop_begin_close(hw__renderer *renderer, hw__thread *updater_thread) {
    renderer->run.state = HW__RUN_IN_CALL;
    take_over_updater(renderer);
    hw__packet *back = renderer->shared->frames->back;
    back->dismiss = true;
    hw__double_buffer_offer(renderer->shared->frames);
    hw__thread_join(updater_thread);

    /* A frame that is prepared and not yet shown is shown only if someone waits for its pixels. */
    if (hw__front_frame(renderer)->read_backs) {
        hw__present_draw(renderer);
        hw__present_show(renderer);
    }
    hw__present_finish_reads(renderer);
    hw__read_backs_close(renderer->shared->read_backs);
}

void hw__loop_end_close(hw__renderer *renderer) {
    hw__updater_leave_role(renderer->updater);
    renderer->run.state = HW__RUN_CLOSED;
}
