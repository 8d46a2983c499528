#include "engine/update/updater.h"

#include "base/common.h"

void hw__updater_init(hw__updater *updater, const hw__shared *shared, hw_engine *engine) {
    const hw_engine_desc *desc = shared->desc;
    const bool hosted = desc->backend == HW_BACKEND_HOSTED;
    *updater = (hw__updater){
        .shared = shared,
        .activity.thread_name = HW__UPDATER_THREAD,
        .hold.state = desc->time.skip_start_hold ? HW__HOLD_NONE : HW__HOLD_LOADING,
        .canvas = {.clock = &desc->time.clock,
                   .activity = &updater->activity,
                   .workers = shared->workers,
                   .drawers = {.allocator = &desc->allocator,
                               .reporter = &updater->reporter,
                               .names = &updater->names,
                               .limit = desc->limits.max_drawers},
                   .recorder = {.resources = shared->resources,
                                .reporter = &updater->reporter,
                                .limits = &desc->limits,
                                .default_clear = hosted ? HW_CLEAR_NONE : HW_CLEAR_ALL},
                   .glyphs.resources = shared->resources},
        .parallel = {.allocator = &desc->allocator,
                     .workers = shared->workers,
                     .glyphs = &updater->canvas.glyphs,
                     .names = &updater->names,
                     .activity = &updater->activity},
        .frame = {.engine = engine,
                  .thread = &updater->thread,
                  .time = &updater->time,
                  .input = &updater->input.held,
                  .recorder = &updater->canvas.recorder,
                  .wants = &updater->update_wants,
                  .reporter = &updater->reporter},
        .stopwatch = hw__stopwatch_of(&desc->time.clock),
        .pacing = desc->pacing,
    };
    hw__timeline_init(&updater->timeline, &updater->time, &desc->time);
    hw__inputs_init(&updater->input);
    hw__updater_take_role(updater);
}

bool hw__updater_create_tasks(hw__updater *updater) {
    const hw__task_context context = {
        .allocator = &updater->shared->desc->allocator,
        .reporter = &updater->reporter,
        .activity = &updater->activity,
        .content = updater->shared->content,
        .time = &updater->time,
        .frame = &updater->frame,
        .maker = &updater->frame.wants,
    };
    updater->parallel.content = updater->shared->content;
    updater->tasks = hw__tasks_create(&context, &updater->shared->desc->limits);
    return updater->tasks != NULL;
}

void hw__updater_free(hw__updater *updater) {
    const hw_allocator *allocator = &updater->shared->desc->allocator;
    hw__tasks_destroy(updater->tasks);
    hw__parallel_free(&updater->parallel);
    hw__canvas_free(&updater->canvas);
    hw__inputs_free(&updater->input, allocator);
    hw__window_requests_free(&updater->window, allocator);
    hw__names_free(&updater->names, allocator);
}

/* ---- What has come since the frame before ---- */

static hw__content_frame admit_content(const hw__shared *shared) {
    const bool together = shared->desc->time.deterministic;
    const bool all_arrived = hw__content_admit(shared->content, together);
    const hw__content_frame frame =
        together && !all_arrived ? HW__CONTENT_GATHERING : HW__CONTENT_NEW_FRAME;
    hw__content_begin_frame(shared->content, frame);
    return frame;
}

static void take_input(hw__updater *updater, hw__input_queue *arrived) {
    const hw_engine_desc *desc = updater->shared->desc;
    for (uint32_t i = 0; i < arrived->events.count; i++) {
        hw_input_event *event = &arrived->events.items[i];
        hw__inputs_apply(&updater->input, event);
        hw__input_queue_push(&updater->input.unseen, event, &desc->allocator, &updater->reporter);
        if (event->type == HW_INPUT_CLOSE && desc->window.confirm_close) {
            hw__hold_abandon(&updater->hold); /* or a load that never ends keeps the window open */
        }
    }
    hw__input_queue_merge(&updater->input.unseen, desc->limits.max_input_events);
}

/* A deterministic run sees each read-back at the one frame by which it has always arrived. */
static void deliver_read_backs(const hw__shared *shared, uint64_t frame) {
    const uint64_t drawn = frame > 0 ? frame - 1 : 0;
    hw__read_backs_deliver(shared->read_backs,
                           shared->desc->time.deterministic ? drawn : UINT64_MAX);
}

/* ---- The host's code ---- */

/* Calls `step` or `update`, whose wants stand until it is next called. */
static void call_host(hw__updater *updater, void (*callback)(hw_frame *, void *), const char *name,
                      hw__wants *wants) {
    updater->frame.wants = wants;
    hw__wants_release(updater->shared->content, wants);
    if (callback) {
        const hw__scope scope = hw__activity_enter(&updater->activity, HW__DOING_CALLBACK, name);
        callback(&updater->frame, updater->shared->desc->user);
        hw__activity_leave(&updater->activity, scope);
    }
}

static void run_steps(hw__updater *updater, uint64_t count) {
    updater->frame.input = &updater->input.step;
    for (uint64_t i = 0; i < count; i++) {
        call_host(updater, updater->shared->desc->step, "step", &updater->step_wants);
        hw__input_forget_changes(&updater->input.step);
        updater->time.steps++;
    }
}

static void simulate(hw__updater *updater, const hw__packet *packet) {
    updater->timeline.period_ns = packet->period_ns;
    hw__timeline_drop(&updater->timeline, packet->blocked_ns);
    const uint64_t steps =
        hw__timeline_advance(&updater->timeline, &updater->time, packet->show_ns, packet->slept_ns);
    hw__tasks_begin_frame(updater->tasks);
    run_steps(updater, steps);
    updater->frame.input = hw__inputs_for_update(&updater->input);
    call_host(updater, updater->shared->desc->update, "update", &updater->update_wants);
    hw__tasks_dispatch_events(updater->tasks);
    hw__tasks_run(updater->tasks);
}

static void stand_still(hw__updater *updater, const hw__packet *packet) {
    hw__timeline_hold(&updater->timeline, &updater->time, packet->show_ns);
    updater->frame.input = updater->time.holding ? hw__inputs_for_hold(&updater->input)
                                                 : hw__inputs_for_retry(&updater->input);
}

/* ---- What goes to the render thread ---- */

/* A held frame is read back only if one of its own drawers asks. */
static void pack_read_backs(hw__updater *updater, hw__packet *packet, const hw__node *earlier) {
    hw__read_backs *reads = updater->shared->read_backs;
    const bool asked_for = !updater->shared->desc->time.deterministic && reads->asked != earlier;
    if (packet->fate == HW__FRAME_COUNTS || asked_for) {
        packet->read_backs = hw__read_backs_attach(reads, &packet->list, updater->time.frame);
    } else {
        hw__read_backs_postpone(reads);
    }
}

/* How long an on-demand engine may sleep. Virtual time passes only in frames, so a deterministic
 * one keeps them coming for as long as a task or a read-back waits for a later one. */
static hw_ns idle_ns(const hw__updater *updater) {
    const hw_ns tasks_ns = hw__tasks_idle_ns(updater->tasks);
    const bool waits = tasks_ns != HW_FOREVER || updater->shared->read_backs->returned;
    return updater->shared->desc->time.deterministic && waits ? 0 : tasks_ns;
}

static void pack_requests(hw__updater *updater, hw__packet *packet, bool needs_another) {
    HW__SWAP(hw__window_requests, packet->window, updater->window);
    hw__window_requests_reset(&updater->window);
    packet->pacing = updater->pacing;
    packet->last = updater->quit_asked && !hw__hold_owes_frame(&updater->hold);
    updater->quit_asked = updater->quit_asked && !packet->last;
    const bool may_sleep = updater->pacing.mode == HW_PACING_ON_DEMAND && !needs_another &&
                           packet->fate == HW__FRAME_COUNTS;
    packet->idle_ns = may_sleep ? idle_ns(updater) : 0;
}

static void pack_stats(hw__updater *updater, hw__packet *packet) {
    const hw__shared *shared = updater->shared;
    const hw__lap lap = hw__stopwatch_stop(&updater->stopwatch);
    packet->stats = (hw_frame_stats){
        .frame = updater->time.frame,
        .held = packet->fate != HW__FRAME_COUNTS,
        .animation_ns = HW__MAX(packet->show_ns, updater->timeline.last_ns),
        .updater_busy_ns = lap.busy_ns,
        .updater_cpu_ns = lap.cpu_ns,
        .updater_wait_ns = lap.wait_ns,
        .workers = shared->workers->running,
        .worker_busy_ns = hw__workers_take_busy_ns(shared->workers),
        .primitives = packet->list.primitive_count,
        .draw_calls = packet->list.draw_count,
        .instance_bytes = packet->list.instances.count * sizeof(hw__instance),
        .load_queue = hw__content_progress(shared->content).pending,
        .resident_bytes = hw__content_stats(shared->content)->resident_bytes,
        .drawers = packet->drawers.items,
        .drawer_count = packet->drawers.count,
    };
}

/* ---- The frame ---- */

static void prepare_frame(hw__updater *updater, hw__packet *packet) {
    const hw__shared *shared = updater->shared;
    hw__stopwatch_start(&updater->stopwatch);

    hw__profile_absorb(shared->profile);
    const hw__content_frame content_frame = admit_content(shared);
    take_input(updater, &packet->input);
    hw__recorder_begin(&updater->canvas.recorder, &packet->list, updater->input.update.width,
                       updater->input.update.height);
    deliver_read_backs(shared, updater->time.frame);

    hw__hold_begin_frame(&updater->hold, content_frame != HW__CONTENT_GATHERING);
    updater->time.holding = hw__hold_is_shown(&updater->hold);
    const bool time_moves = hw__hold_lets_time_move(&updater->hold);
    const hw__node *earlier_reads = shared->read_backs->asked;
    (time_moves ? simulate : stand_still)(updater, packet);
    hw__canvas_run_drawers(&updater->canvas, &updater->frame, packet);

    const bool content_needs_frame =
        hw__content_end_frame(shared->content, time_moves || content_frame == HW__CONTENT_GATHERING
                                                   ? content_frame
                                                   : HW__CONTENT_HELD_FRAME);
    const bool settled = hw__content_progress(shared->content).pending == 0;
    packet->fate = hw__hold_end_frame(&updater->hold, settled, shared->desc->time.deterministic);
    hw__canvas_finish(&updater->canvas, packet);
    hw__parallel_end_frame(&updater->parallel);
    hw__resources_end_frame(shared->resources, &packet->commands);
    pack_read_backs(updater, packet, earlier_reads);
    pack_requests(updater, packet, !time_moves || content_needs_frame);
    pack_stats(updater, packet);

    updater->time.frame += packet->fate == HW__FRAME_COUNTS;
    if (time_moves) {
        hw__inputs_end_update(&updater->input, packet->fate == HW__FRAME_DISCARDED);
    }
    packet->kept_input = updater->input.unseen.events.count;
}

bool hw__updater_serve(hw__updater *updater) {
    hw__double_buffer *frames = updater->shared->frames;
    hw__packet *packet = hw__double_buffer_claim(frames, HW_FOREVER);
    if (packet->dismiss) {
        return false;
    }
    hw__updater_take_role(updater);
    const hw__scope scope = hw__activity_enter(&updater->activity, HW__DOING_ENGINE, "frame");
    prepare_frame(updater, packet);
    hw__activity_leave(&updater->activity, scope);
    hw__double_buffer_note_wait(frames, packet->stats.updater_wait_ns);
    /* Said now, since the render thread may take over this record as soon as it has the frame. */
    hw__activity_set(&updater->activity, HW__DOING_WAIT, HW__RENDER_THREAD);
    hw__updater_leave_role(updater);
    hw__double_buffer_publish(frames);
    return true;
}
