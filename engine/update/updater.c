/* The updater's frame. It is the same function on a thread of its own and inline. */
#include "engine/engine.h"

static void take_input(hw_engine *engine, hw__input_queue *arrived) {
    hw__updater *updater = &engine->updater;
    for (uint32_t i = 0; i < arrived->events.count; i++) {
        hw_input_event *event = &arrived->events.items[i];
        hw__input_apply(&updater->step_input, event);
        hw__input_apply(&updater->frame_input, event);
        hw__input_queue_push(&updater->unseen, event, &engine->desc.allocator,
                             engine->desc.limits.max_input_events, &updater->reporter);
        if (event->type == HW_INPUT_CLOSE && engine->desc.window.confirm_close) {
            updater->holding = false; /* or a load that never ends would keep the window open */
        }
    }
}

/* Calls `step` or `update`, whose wants stand until it is next called. */
static void call_host(hw_engine *engine, void (*callback)(hw_frame *, void *), const char *name,
                      hw__wants *wants) {
    hw__updater *updater = &engine->updater;
    updater->frame.wants = wants;
    hw__wants_release(engine->content, wants);
    if (callback) {
        const hw__scope scope = hw__activity_enter(&updater->activity, HW__DOING_CALLBACK, name);
        callback(&updater->frame, engine->desc.user);
        hw__activity_leave(&updater->activity, scope);
    }
}

static void run_steps(hw_engine *engine, uint64_t count) {
    hw__updater *updater = &engine->updater;
    updater->frame.input = &updater->step_input;
    for (uint64_t i = 0; i < count; i++) {
        call_host(engine, engine->desc.step, "step", &updater->step_wants);
        hw__input_forget_changes(&updater->step_input);
        updater->frame.time.steps++;
    }
}

static void run_update(hw_engine *engine) {
    hw__updater *updater = &engine->updater;
    updater->frame_input.events = updater->unseen.events.items;
    updater->frame_input.event_count = updater->unseen.events.count;
    updater->frame.input = &updater->frame_input;
    call_host(engine, engine->desc.update, "update", &updater->update_wants);
}

static void simulate(hw_engine *engine, const hw__packet *packet) {
    hw__updater *updater = &engine->updater;
    const uint64_t steps = hw__timeline_advance(&updater->timeline, &updater->frame.time,
                                                packet->show_ns, packet->slept_ns);
    hw__tasks_begin_frame(engine->tasks);
    run_steps(engine, steps);
    run_update(engine);
    hw__tasks_dispatch_events(engine->tasks);
    hw__tasks_run(engine->tasks);
}

static void stand_still(hw_engine *engine, const hw__packet *packet) {
    hw__updater *updater = &engine->updater;
    hw__timeline_hold(&updater->timeline, &updater->frame.time, packet->show_ns);
    updater->held_input = updater->frame_input;
    hw__input_forget_changes(&updater->held_input);
    updater->frame.input = &updater->held_input;
}

static void run_drawers(hw_engine *engine, hw__packet *packet) {
    hw__updater *updater = &engine->updater;
    hw__drawers_tidy(&updater->drawers);
    const uint32_t count = updater->drawers.list.count;
    const bool has_stats = HW__ARRAY_RESERVE(&engine->desc.allocator, &packet->drawers, count);
    hw_ns start_ns = count > 0 ? hw__now(engine) : 0;
    packet->drawers.count = 0;
    updater->frame.wants = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const hw__drawer drawer = updater->drawers.list.items[i];
        if (!drawer.enabled) {
            continue;
        }
        const uint32_t queued_before = updater->recorder.depths.count;
        const hw__scope scope =
            hw__activity_enter(&updater->activity, HW__DOING_DRAWER, drawer.desc.name);
        drawer.desc.draw(&updater->frame, drawer.desc.user);
        hw__activity_leave(&updater->activity, scope);

        const hw_ns end_ns = hw__now(engine);
        if (has_stats) {
            packet->drawers.items[packet->drawers.count++] =
                (hw_drawer_stats){drawer.desc.name, end_ns - start_ns,
                                  updater->recorder.depths.count - queued_before};
        }
        start_ns = end_ns;
    }
    updater->frame.wants = &updater->update_wants;
}

/* A deterministic run sees each read-back at the one frame by which it has always arrived. */
static void deliver_read_backs(hw_engine *engine) {
    const uint64_t frame = engine->updater.frame.time.frame;
    const uint64_t drawn = frame > 0 ? frame - 1 : 0;
    hw__read_backs_deliver(&engine->read_backs,
                           engine->desc.time.deterministic ? drawn : UINT64_MAX);
}

/* Returns whether time moves in this frame. */
static bool begin_hold(hw__updater *updater, bool all_arrived) {
    if (updater->hold_asked && !updater->completing) {
        updater->hold_asked = false;
        updater->holding = true;
    }
    updater->frame.time.holding = updater->holding || (updater->completing && !all_arrived);
    return !updater->holding && !updater->completing;
}

/* Returns whether this frame counts, and sets what the next will do. */
static bool end_hold(hw_engine *engine, hw__packet *packet) {
    hw__updater *updater = &engine->updater;
    const bool settled = hw__content_progress(engine->content).pending == 0;
    const bool shows_hold = updater->frame.time.holding;
    const bool counts = !shows_hold && (settled || !engine->desc.time.deterministic);
    packet->blank = !counts && !shows_hold;
    updater->completing = !counts && !updater->holding;
    updater->holding = updater->holding && !settled;
    packet->last = updater->quit_asked && !updater->completing;
    updater->quit_asked = updater->quit_asked && !packet->last;
    return counts;
}

/* A held frame is read back only if one of its own drawers asks. */
static bool is_asked_for(const hw_engine *engine, const hw__node *earlier_reads) {
    return !engine->desc.time.deterministic && engine->read_backs.asked != earlier_reads;
}

static void finish_picture(hw_engine *engine, hw__packet *packet, bool takes_read_backs) {
    hw__updater *updater = &engine->updater;
    if (!packet->blank && updater->recorder.depths.count > 0) {
        const hw__scope scope = hw__activity_enter(&updater->activity, HW__DOING_ENGINE, "sort");
        hw__batcher_run(&updater->batcher, &updater->recorder);
        hw__activity_leave(&updater->activity, scope);
    }
    hw__recorder_end(&updater->recorder);
    hw__resources_end_frame(&engine->resources, &packet->commands);
    if (takes_read_backs) {
        packet->read_backs =
            hw__read_backs_attach(&engine->read_backs, &packet->list, updater->frame.time.frame);
    } else {
        hw__read_backs_postpone(&engine->read_backs);
    }
}

/* How long an on-demand engine may sleep. Virtual time passes only in frames, so a deterministic
 * one keeps them coming for as long as a task or a read-back waits for a later one. */
static hw_ns idle_ns(hw_engine *engine) {
    const hw_ns tasks_ns = hw__tasks_idle_ns(engine->tasks);
    const bool waits = tasks_ns != HW_FOREVER || engine->read_backs.returned;
    return engine->desc.time.deterministic && waits ? 0 : tasks_ns;
}

static void pack_requests(hw_engine *engine, hw__packet *packet, bool needs_another) {
    hw__updater *updater = &engine->updater;
    HW__SWAP(hw__window_requests, packet->window, updater->window);
    updater->window.list.count = 0;
    hw__arena_reset(&updater->window.text);
    packet->pacing = updater->pacing;
    packet->idle_ns =
        needs_another || updater->pacing.mode != HW_PACING_ON_DEMAND ? 0 : idle_ns(engine);
}

static void pack_stats(hw_engine *engine, hw__packet *packet, bool counts, hw_ns started_ns) {
    hw__updater *updater = &engine->updater;
    const hw_ns finished_ns = hw__now(engine);
    packet->stats = (hw_frame_stats){
        .frame = updater->frame.time.frame,
        .held = !counts,
        .animation_ns = HW__MAX(packet->show_ns, updater->timeline.last_ns),
        .updater_busy_ns = finished_ns - started_ns,
        .updater_wait_ns = started_ns - updater->finished_ns,
        .primitives = packet->list.instances.count,
        .draw_calls = packet->list.batches.count,
        .load_queue = hw__content_progress(engine->content).pending,
        .resident_bytes = hw__content_stats(engine->content)->resident_bytes,
        .drawers = packet->drawers.items,
        .drawer_count = packet->drawers.count,
    };
    updater->finished_ns = finished_ns;
}

static void forget_input(hw__updater *updater) {
    hw__input_forget_changes(&updater->frame_input);
    hw__input_queue_reset(&updater->unseen);
}

static void prepare_frame(hw_engine *engine, hw__packet *packet) {
    hw__updater *updater = &engine->updater;
    const hw_ns started_ns = hw__now(engine);

    hw__profile_absorb(engine->profile);
    const bool deterministic = engine->desc.time.deterministic;
    const bool all_arrived = hw__content_admit(engine->content, deterministic);
    const hw__content_frame content_frame =
        deterministic && !all_arrived ? HW__CONTENT_GATHERING : HW__CONTENT_NEW_FRAME;
    hw__content_begin_frame(engine->content, content_frame);
    take_input(engine, &packet->input);
    hw__recorder_begin(&updater->recorder, &packet->list, updater->frame_input.width,
                       updater->frame_input.height);
    deliver_read_backs(engine);

    const bool time_moves = begin_hold(updater, all_arrived);
    const hw__node *earlier_reads = engine->read_backs.asked;
    (time_moves ? simulate : stand_still)(engine, packet);
    run_drawers(engine, packet);

    const bool content_needs_frame = hw__content_end_frame(engine->content, content_frame);
    const bool counts = end_hold(engine, packet);
    finish_picture(engine, packet, counts || is_asked_for(engine, earlier_reads));
    pack_requests(engine, packet, !counts || !time_moves || content_needs_frame);
    pack_stats(engine, packet, counts, started_ns);

    updater->frame.time.frame += counts;
    if (time_moves) {
        forget_input(updater);
    }
}

bool hw__updater_serve(hw_engine *engine) {
    hw__packet *packet = hw__double_buffer_claim(&engine->frames, HW_FOREVER);
    if (packet->dismiss) {
        return false;
    }
    hw__become_updater(engine);
    const hw__scope scope =
        hw__activity_enter(&engine->updater.activity, HW__DOING_ENGINE, "frame");
    prepare_frame(engine, packet);
    hw__activity_leave(&engine->updater.activity, scope);
    /* Said now, since the render thread may take over this record as soon as it has the frame. */
    hw__activity_set(&engine->updater.activity, HW__DOING_WAIT,
                     engine->renderer.activity.thread_name);
    hw__cease_updater(engine);
    hw__double_buffer_publish(&engine->frames);
    return true;
}
