#include "engine/display/present.h"

#include "base/common.h"

#define PRESENT_MARGIN_NS HW_MS(1) /* uploads end this long before the frame is due */
#define LIMITER_SPIN_NS HW_US(200) /* about twice what a sleep overshoots by */

enum { HIDDEN_HZ = 20 };

void hw__present_configure_pacer(hw__renderer *renderer) {
    hw_pacing pacing = renderer->pacing;
    if (hw__is_hosted(renderer)) {
        pacing = (hw_pacing){.mode = HW_PACING_UNLIMITED};
    } else if (!hw__window_can_show(&renderer->window)) {
        pacing = (hw_pacing){.mode = HW_PACING_FIXED, .rate_hz = HIDDEN_HZ};
    }
    hw__pacer_configure(&renderer->pacer, pacing, renderer->window.system->refresh_hz);
}

void hw__present_wait_until(hw__renderer *renderer, hw_ns deadline_ns, bool exact) {
    const hw_ns now_ns = hw__now(renderer);
    if (deadline_ns <= now_ns) {
        return;
    }
    const bool may_spin =
        exact && renderer->info->cores > 1 && hw__window_can_show(&renderer->window);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_NOTHING, "limiter");
    hw__clock_wait_until(&renderer->shared->desc->time.clock, deadline_ns,
                         may_spin ? LIMITER_SPIN_NS : 0);
    hw__activity_leave(&renderer->activity, scope);
    renderer->meter.tally.render_idle_ns += hw__now(renderer) - now_ns;
}

void hw__present_uploads_in_frame(hw__renderer *renderer, hw_ns deadline_ns) {
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "upload");
    const hw_ns start_ns = hw__now(renderer);
    hw__upload_work work = {0};
    hw__uploads_run(renderer->uploads, renderer->backend, &renderer->shared->desc->time.clock,
                    deadline_ns, &renderer->reporter, &work);
    renderer->meter.tally.uploads += work.resources;
    renderer->meter.tally.upload_bytes += work.bytes;
    renderer->meter.tally.upload_ns += hw__now(renderer) - start_ns;
    hw__activity_leave(&renderer->activity, scope);
}

void hw__present_uploads(hw__renderer *renderer, hw_ns deadline_ns) {
    hw__backend *backend = renderer->backend;
    if (hw__uploads_have_work(renderer->uploads)) {
        backend->ops->enter(backend);
        hw__present_uploads_in_frame(renderer, deadline_ns);
        backend->ops->leave(backend);
    }
}

/* There, uploads lengthen the frame, so a short frame gets the share that one at 60 Hz would. */
static hw_ns budget_with_no_idle_time(const hw__renderer *renderer) {
    const double share = (double)renderer->meter.previous.interval_ns / (double)HW_HZ(60);
    return (hw_ns)((double)renderer->shared->desc->limits.upload_ns * HW__MIN(share, 1));
}

/* Uploading after the draw, rather than before it, means that the time left is known, not guessed.
 */
void hw__present_upload_in_spare_time(hw__renderer *renderer) {
    if (renderer->run.front_start != HW__START_JUST_IN_TIME &&
        hw__uploads_have_work(renderer->uploads)) {
        const hw_ns now_ns = hw__now(renderer);
        const hw_ns due_ns = hw__pacer_deadline_ns(&renderer->pacer, now_ns);
        const hw_ns budget_ns = due_ns == HW_FOREVER ? budget_with_no_idle_time(renderer)
                                                     : renderer->shared->desc->limits.upload_ns;
        hw__present_uploads_in_frame(renderer,
                                     HW__MIN(now_ns + budget_ns, due_ns - PRESENT_MARGIN_NS));
    }
}

void hw__present_finish_reads(hw__renderer *renderer) {
    hw__backend *backend = renderer->backend;
    if (renderer->shared->read_backs->count > 0) {
        backend->ops->enter(backend);
        hw__read_backs_poll(renderer->shared->read_backs, backend, true);
        backend->ops->leave(backend);
    }
}

/* A hidden window is drawn only for the sake of a read-back, but its textures always are. */
void hw__present_draw(hw__renderer *renderer) {
    const hw__shared *shared = renderer->shared;
    hw__backend *backend = renderer->backend;
    hw__packet *packet = hw__front_frame(renderer);
    const hw_ns start_ns = hw__now(renderer);
    backend->ops->enter(backend);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "draw");
    hw__commands_run(&packet->commands, backend, &renderer->reporter);
    if (packet->fate != HW__FRAME_DISCARDED) {
        const bool seen = hw__window_can_show(&renderer->window) || packet->read_backs;
        packet->list.frame = packet->stats.frame;
        backend->ops->draw(backend, &packet->list, seen ? HW__PASSES_ALL : HW__PASSES_TO_TEXTURES);
        renderer->window.system->damaged &= !seen;
    }
    hw__read_backs_start(shared->read_backs, backend, packet->read_backs);
    hw__read_backs_poll(shared->read_backs, backend, shared->desc->time.deterministic);
    packet->read_backs = NULL;
    hw__activity_leave(&renderer->activity, scope);
    renderer->meter.draw_ns = hw__now(renderer) - start_ns;
}

/* Without the overlap, a frame queued on the GPU would be latency for nothing. */
static bool finishes_before_swap(const hw__renderer *renderer) {
    return !hw__pacer_overlaps(&renderer->pacer) || !hw__window_can_show(&renderer->window);
}

static void finish_on_gpu(hw__renderer *renderer) {
    if (!hw__is_hosted(renderer) && finishes_before_swap(renderer)) {
        const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "finish");
        renderer->backend->ops->throttle(renderer->backend, 1);
        hw__activity_leave(&renderer->activity, scope);
    }
}

/* Wherever the driver would make us wait for the display, it is made to do so here, so that the
 * time from one return to the next is all ours. Returns since when it has been waiting. */
static hw_ns swap_buffers(hw__renderer *renderer, hw_ns called_ns) {
    if (!hw__window_can_show(&renderer->window) || hw__is_hosted(renderer)) {
        return called_ns;
    }
    hw__backend *backend = renderer->backend;
    hw__window *window = renderer->window.system;
    const bool vsync = hw__pacer_wants_vsync(&renderer->pacer);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_ENGINE, "present");
    backend->ops->swap(backend, vsync);
    if (!finishes_before_swap(renderer)) {
        backend->ops->throttle(backend, renderer->shared->desc->limits.max_gpu_frames);
    }
    /* A software renderer draws inside those two, which is work and not waiting. */
    const hw_ns waiting_ns = backend->software ? hw__now(renderer) : called_ns;
    if (window->ops->await_frame && vsync) {
        window->ops->await_frame(window);
    } else if (renderer->pacing.mode == HW_PACING_VSYNC) {
        backend->ops->acquire(backend); /* not on demand: the window may be resized meanwhile */
    }
    hw__activity_leave(&renderer->activity, scope);
    return waiting_ns;
}

static void present_on_time(hw__renderer *renderer, hw_frame_stats *stats) {
    hw__meter *meter = &renderer->meter;
    const hw_ns drawn_ns = hw__now(renderer);
    const bool finishes = finishes_before_swap(renderer);
    finish_on_gpu(renderer);
    const hw_ns ready_ns = finishes ? hw__now(renderer) : drawn_ns;
    const hw_ns release_ns = hw__pacer_release_ns(&renderer->pacer, ready_ns);
    hw_ns called_ns = ready_ns;
    if (release_ns > ready_ns) {
        hw__present_wait_until(renderer, release_ns, true);
        called_ns = hw__now(renderer);
    }
    const hw_ns waiting_ns = swap_buffers(renderer, called_ns);
    stats->present_ns = hw__now(renderer);
    stats->present_call_ns = ready_ns - drawn_ns + stats->present_ns - called_ns;
    if (renderer->backend->ops->take_times(renderer->backend, &stats->gpu)) {
        meter->gpu_ns = stats->gpu.total_ns;
    }

    /* What the GPU took was either waited for, or is expected to be as it was lately. */
    const hw_ns expected_ns = finishes || renderer->backend->software ? 0 : meter->gpu_ns;
    const hw_ns blocked_ns = stats->present_ns - waiting_ns;
    const hw__presented presented = {
        .work_ns = stats->updater_busy_ns + meter->draw_ns + expected_ns + stats->present_call_ns -
                   blocked_ns,
        .ready_ns = ready_ns,
        .present = {stats->present_ns, blocked_ns, expected_ns},
    };
    meter->spare_ns = called_ns - ready_ns + blocked_ns;
    stats->missed = hw__pacer_presented(&renderer->pacer, &presented);
}

static void record(hw__renderer *renderer, hw_frame_stats *stats) {
    const hw__shared *shared = renderer->shared;
    stats->latency_ns = stats->present_ns - hw__front_frame(renderer)->sampled_ns;
    stats->upload_queue = atomic_load_explicit(&renderer->uploads->queued, memory_order_relaxed);
    hw__meter_finish(&renderer->meter, stats,
                     hw__content_loaders_busy_ns(shared->content, hw__os_now()),
                     renderer->info->loaders);
    hw__profile_record(shared->profile, stats);
}

void hw__present_show(hw__renderer *renderer) {
    hw__backend *backend = renderer->backend;
    if (hw__front_frame(renderer)->fate == HW__FRAME_DISCARDED) {
        backend->ops->leave(backend);
        return;
    }
    hw_frame_stats stats = hw__front_frame(renderer)->stats;
    present_on_time(renderer, &stats);
    backend->ops->leave(backend);
    renderer->redraw.picture = HW__PICTURE_DRAWN;
    record(renderer, &stats);
}

void hw__present_again(hw__renderer *renderer) {
    hw__backend *backend = renderer->backend;
    if (renderer->redraw.picture == HW__PICTURE_DRAWN && hw__window_can_show(&renderer->window) &&
        (renderer->window.system->damaged || hw__is_hosted(renderer))) {
        const hw__packet *front = hw__front_frame(renderer);
        renderer->window.system->damaged = false;
        backend->ops->enter(backend);
        backend->ops->draw(backend, &front->list, HW__PASSES_TO_WINDOW);
        finish_on_gpu(renderer);
        swap_buffers(renderer, 0);
        backend->ops->leave(backend);
    }
}
