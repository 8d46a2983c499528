#include "engine/display/present.h"

#define PRESENT_MARGIN_NS HW_MS(1) /* uploads end this long before the frame is due */
#define LIMITER_SPIN_NS HW_US(200) /* about twice what a sleep overshoots by */

enum { HIDDEN_HZ = 20 };

static bool can_show(const hw__renderer *renderer) {
    return renderer->visible && renderer->width > 0 && renderer->height > 0;
}

void hw__present_configure_pacer(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    hw_pacing pacing = renderer->pacing;
    if (hw__is_hosted(engine)) {
        pacing = (hw_pacing){.mode = HW_PACING_UNLIMITED};
    } else if (!can_show(renderer)) {
        pacing = (hw_pacing){.mode = HW_PACING_FIXED, .rate_hz = HIDDEN_HZ};
    }
    hw__pacer_configure(&renderer->pacer, pacing, renderer->backend->window->refresh_hz);
}

void hw__present_wait_until(hw_engine *engine, hw_ns deadline_ns, bool exact) {
    hw__renderer *renderer = &engine->renderer;
    const hw_ns now_ns = hw__now(engine);
    if (deadline_ns <= now_ns) {
        return;
    }
    const bool may_spin = exact && engine->info.cores > 1 && can_show(renderer);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_NOTHING, "limiter");
    hw__clock_wait_until(&engine->desc.time.clock, deadline_ns, may_spin ? LIMITER_SPIN_NS : 0);
    hw__activity_leave(&renderer->activity, scope);
    renderer->tally.render_idle_ns += hw__now(engine) - now_ns;
}

void hw__present_uploads_in_frame(hw_engine *engine, hw_ns deadline_ns) {
    hw__renderer *renderer = &engine->renderer;
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "upload");
    const hw_ns start_ns = hw__now(engine);
    hw__upload_work work = {0};
    hw__uploads_run(&engine->uploads, renderer->backend, &engine->desc.time.clock, deadline_ns,
                    &renderer->reporter, &work);
    renderer->tally.uploads += work.resources;
    renderer->tally.upload_bytes += work.bytes;
    renderer->tally.upload_ns += hw__now(engine) - start_ns;
    hw__activity_leave(&renderer->activity, scope);
}

void hw__present_uploads(hw_engine *engine, hw_ns deadline_ns) {
    hw__backend *backend = engine->renderer.backend;
    if (hw__uploads_have_work(&engine->uploads)) {
        backend->ops->enter(backend);
        hw__present_uploads_in_frame(engine, deadline_ns);
        backend->ops->leave(backend);
    }
}

/* There, uploads lengthen the frame, so a short frame gets the share that one at 60 Hz would. */
static hw_ns budget_with_no_idle_time(const hw_engine *engine) {
    const double share = (double)engine->renderer.previous.interval_ns / (double)HW_HZ(60);
    return (hw_ns)((double)engine->desc.limits.upload_ns * HW__MIN(share, 1));
}

/* Uploading after the draw, rather than before it, means that the time left is known, not guessed.
 */
static void upload_in_spare_time(hw_engine *engine) {
    if (hw__uploads_have_work(&engine->uploads)) {
        const hw_ns now_ns = hw__now(engine);
        const hw_ns due_ns = hw__pacer_deadline_ns(&engine->renderer.pacer, now_ns);
        const hw_ns budget_ns =
            due_ns == HW_FOREVER ? budget_with_no_idle_time(engine) : engine->desc.limits.upload_ns;
        hw__present_uploads_in_frame(engine,
                                     HW__MIN(now_ns + budget_ns, due_ns - PRESENT_MARGIN_NS));
    }
}

void hw__present_finish_reads(hw_engine *engine) {
    hw__backend *backend = engine->renderer.backend;
    if (engine->read_backs.count > 0) {
        backend->ops->enter(backend);
        hw__read_backs_poll(&engine->read_backs, backend, true);
        backend->ops->leave(backend);
    }
}

/* A hidden window is drawn only for the sake of a read-back. */
static void draw(hw_engine *engine, hw__packet *packet) {
    hw__renderer *renderer = &engine->renderer;
    hw__backend *backend = renderer->backend;
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "draw");
    hw__commands_run(&packet->commands, backend, &renderer->reporter);
    if (!packet->blank && (can_show(renderer) || packet->read_backs)) {
        backend->ops->draw(backend, &packet->list);
        backend->window->damaged = false;
    }
    hw__read_backs_start(&engine->read_backs, backend, packet->read_backs);
    hw__read_backs_poll(&engine->read_backs, backend, engine->desc.time.deterministic);
    packet->read_backs = NULL;
    hw__activity_leave(&renderer->activity, scope);
}

static void swap_buffers(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    if (can_show(renderer) && !hw__is_hosted(engine)) {
        /* Without the overlap, a frame queued on the GPU would be latency for nothing. */
        const uint32_t gpu_frames =
            hw__pacer_overlaps(&renderer->pacer) ? engine->desc.limits.max_gpu_frames : 1;
        const hw__scope scope =
            hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "present");
        renderer->backend->ops->present(renderer->backend, hw__pacer_wants_vsync(&renderer->pacer),
                                        gpu_frames);
        hw__activity_leave(&renderer->activity, scope);
    }
}

static void present_on_time(hw_engine *engine, hw_frame_stats *stats, hw_ns draw_ns) {
    hw__renderer *renderer = &engine->renderer;
    const hw_ns ready_ns = hw__now(engine);
    const hw_ns release_ns = hw__pacer_release_ns(&renderer->pacer, ready_ns);
    hw_ns called_ns = ready_ns;
    if (release_ns > ready_ns) {
        hw__present_wait_until(engine, release_ns, true);
        called_ns = hw__now(engine);
    }
    swap_buffers(engine);
    stats->present_ns = hw__now(engine);
    stats->present_call_ns = stats->present_ns - called_ns;

    /* A software renderer does its drawing inside present, which is work and not waiting. */
    const hw_ns drawing_ns = renderer->backend->software ? stats->present_call_ns : 0;
    const hw__presented presented = {
        .work_ns = stats->updater_busy_ns + draw_ns + drawing_ns,
        .ready_ns = ready_ns,
        .returned_ns = stats->present_ns,
        .blocked_ns = stats->present_call_ns - drawing_ns,
    };
    renderer->had_idle_time = release_ns > ready_ns || presented.blocked_ns > HW_US(100);
    stats->missed = hw__pacer_presented(&renderer->pacer, &presented);
}

static void record(hw_engine *engine, const hw__packet *packet, hw_frame_stats *stats) {
    hw__renderer *renderer = &engine->renderer;
    const hw_frame_stats *tally = &renderer->tally;
    const hw_frame_stats *previous = &renderer->previous;
    const hw_ns loader_busy_ns = hw__content_loaders_busy_ns(engine->content, hw__os_now());
    const hw_ns elapsed_ns = stats->present_ns - previous->present_ns;
    if (renderer->has_presented) {
        stats->interval_ns = elapsed_ns;
        stats->animation_error_ns = stats->animation_ns - previous->animation_ns - elapsed_ns;
    }
    stats->latency_ns = stats->present_ns - packet->sampled_ns;
    stats->render_wait_ns = tally->render_wait_ns;
    stats->render_idle_ns = tally->render_idle_ns;
    stats->render_busy_ns = HW__MAX(
        elapsed_ns - tally->render_wait_ns - tally->render_idle_ns - stats->present_call_ns, 0);
    stats->loader_busy_ns = HW__MAX(loader_busy_ns - renderer->loader_busy_ns, 0);
    stats->loader_wait_ns = HW__MAX(elapsed_ns * engine->info.loaders - stats->loader_busy_ns, 0);
    stats->uploads = tally->uploads;
    stats->upload_bytes = tally->upload_bytes;
    stats->upload_ns = tally->upload_ns;
    stats->upload_queue = atomic_load_explicit(&engine->uploads.queued, memory_order_relaxed);
    hw__profile_record(engine->profile, stats);

    renderer->has_presented = true;
    renderer->previous = *stats;
    renderer->tally = (hw_frame_stats){0};
    renderer->loader_busy_ns = loader_busy_ns;
}

void hw__present_frame(hw_engine *engine, hw__packet *packet, bool may_upload,
                       void (*before_waiting)(hw_engine *engine)) {
    hw__backend *backend = engine->renderer.backend;
    const hw_ns start_ns = hw__now(engine);
    hw_frame_stats stats = packet->stats;

    backend->ops->enter(backend);
    draw(engine, packet);
    const hw_ns draw_ns = hw__now(engine) - start_ns;
    if (may_upload) {
        upload_in_spare_time(engine);
    }
    if (before_waiting) {
        before_waiting(engine);
    }
    if (!packet->blank) {
        present_on_time(engine, &stats, draw_ns);
    }
    backend->ops->leave(backend);

    engine->renderer.can_redraw = !packet->blank;
    if (!packet->blank) {
        record(engine, packet, &stats);
    }
}

void hw__present_again(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    hw__backend *backend = renderer->backend;
    if (renderer->can_redraw && can_show(renderer) &&
        (backend->window->damaged || hw__is_hosted(engine))) {
        const hw__packet *front = engine->frames.front;
        backend->window->damaged = false;
        backend->ops->enter(backend);
        backend->ops->draw(backend, &front->list);
        swap_buffers(engine);
        backend->ops->leave(backend);
    }
}
