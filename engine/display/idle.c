#include "engine/display/idle.h"

#include "base/common.h"
#include "engine/display/present.h"

#define LONGEST_SLEEP_NS HW_MS(100)
#define HELD_FRAME_NS HW_MS(33)
#define START_MARGIN_NS HW_US(500) /* uploads end this long before a frame is to begin */

/* ---- On demand ---- */

static bool frame_is_needed(hw__renderer *renderer) {
    return renderer->window.input.events.count > 0 || atomic_load(&renderer->wake->frame_asked) ||
           atomic_load(&renderer->wake->quit_asked) ||
           hw__content_has_results(renderer->shared->content) ||
           !hw__queue_is_empty(&renderer->shared->read_backs->finished) ||
           hw__now(renderer) >= renderer->redraw.due_ns;
}

static void sleep_on_demand(hw__renderer *renderer) {
    hw__window *window = renderer->window.system;
    const hw_clock *clock = &renderer->shared->desc->time.clock;
    const hw_ns now_ns = hw__now(renderer);
    const hw_ns until_ns = HW__MIN(renderer->redraw.due_ns, now_ns + LONGEST_SLEEP_NS);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_NOTHING, "asleep");
    if (clock->now) {
        hw__clock_wait_until(clock, until_ns, 0);
    } else if (!window->ops->wake) {
        hw__semaphore_wait(&renderer->wake->semaphore, until_ns - now_ns);
    } else {
        atomic_store(&renderer->wake->asleep_in, window);
        if (!frame_is_needed(renderer) && !hw__uploads_have_work(renderer->uploads)) {
            window->ops->poll(window, until_ns - now_ns);
        }
        atomic_store(&renderer->wake->asleep_in, NULL);
    }
    hw__activity_leave(&renderer->activity, scope);
    renderer->meter.tally.render_idle_ns += hw__now(renderer) - now_ns;
}

bool hw__idle_until_needed(hw__renderer *renderer) {
    if (renderer->pacing.mode != HW_PACING_ON_DEMAND) {
        return true;
    }
    hw__window_poll(&renderer->window);
    hw__present_finish_reads(renderer);
    if (frame_is_needed(renderer)) {
        return true;
    }
    renderer->redraw.resting_since_ns = renderer->meter.previous.present_ns;
    hw__pacer_rest(&renderer->pacer);
    if (hw__uploads_have_work(renderer->uploads)) {
        hw__present_uploads(renderer, hw__now(renderer) + renderer->shared->desc->limits.upload_ns);
    } else if (!hw__is_hosted(renderer)) {
        sleep_on_demand(renderer);
    }
    return frame_is_needed(renderer);
}

/* ---- Starting a frame late ---- */

bool hw__idle_until_start(hw__renderer *renderer) {
    const hw_ns now_ns = hw__now(renderer);
    const hw_ns start_ns = hw__pacer_start_ns(&renderer->pacer, now_ns);
    if (start_ns <= now_ns) {
        return false;
    }
    hw__present_uploads(renderer, HW__MIN(now_ns + renderer->shared->desc->limits.upload_ns,
                                          start_ns - START_MARGIN_NS));
    hw__present_wait_until(renderer, start_ns, true);
    return true;
}

/* No later than midway, since a compositor may want the present well before the refresh. */
void hw__idle_until_late_update(hw__renderer *renderer) {
    const hw_ns start_ns = hw__pacer_midway_ns(&renderer->pacer, hw__now(renderer));
    const hw_ns unspent_ns =
        renderer->shared->desc->limits.upload_ns - renderer->meter.tally.upload_ns;
    if (unspent_ns > 0 && start_ns - unspent_ns > hw__now(renderer)) {
        hw__present_wait_until(renderer, start_ns - unspent_ns, false);
        hw__present_uploads_in_frame(renderer, hw__now(renderer) + unspent_ns);
    }
    hw__present_wait_until(renderer, start_ns, false);
}

/* ---- For the loaders, on the system's clock, since that is what they work by ---- */

static void sleep_for_loaders(hw__renderer *renderer, hw_ns timeout_ns, hw__semaphore *until) {
    const hw_ns now_ns = hw__now(renderer);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_NOTHING, "loading");
    if (until) {
        hw__semaphore_wait(until, timeout_ns);
    } else {
        hw__os_sleep_until(hw__os_now() + timeout_ns);
    }
    hw__activity_leave(&renderer->activity, scope);
    renderer->meter.tally.render_idle_ns += hw__now(renderer) - now_ns;
}

void hw__idle_in_hold(hw__renderer *renderer) {
    const hw__packet *front = hw__front_frame(renderer);
    if (front->fate == HW__FRAME_COUNTS || renderer->run.frames_left == 0) {
        return;
    }
    hw__pacer_rest(&renderer->pacer);
    if (hw__is_hosted(renderer) && front->fate == HW__FRAME_HELD) {
        return;
    }
    /* Held frames get at most a quarter of the time, however slow they are to draw. */
    const hw_ns frame_ns = hw__now(renderer) - front->sampled_ns;
    const hw_ns patience_ns = front->fate == HW__FRAME_DISCARDED
                                  ? LONGEST_SLEEP_NS
                                  : HW__CLAMP(3 * frame_ns, HELD_FRAME_NS, 3 * LONGEST_SLEEP_NS);
    const hw_ns until_ns = hw__os_now() + patience_ns;
    for (hw_ns left_ns = patience_ns; left_ns > 0; left_ns = until_ns - hw__os_now()) {
        if (!hw__content_is_loading(renderer->shared->content) ||
            atomic_load(&renderer->wake->quit_asked)) {
            return;
        }
        if (hw__uploads_have_work(renderer->uploads)) {
            hw__present_uploads(renderer,
                                hw__now(renderer) + renderer->shared->desc->limits.upload_ns);
        } else {
            sleep_for_loaders(renderer, left_ns, &renderer->wake->semaphore);
        }
    }
}

void hw__idle_for_loaders(hw__renderer *renderer) {
    hw__starvation *starvation = &renderer->starvation;
    if (!hw__content_is_loading(renderer->shared->content)) {
        starvation->watching = false;
        return;
    }
    const hw_ns now_ns = hw__os_now();
    if (hw__starvation_is_due(starvation, now_ns)) {
        hw__starvation_judge(
            starvation, now_ns, hw__content_loaders_cpu_ns(renderer->shared->content),
            starvation->watching && hw__content_loaders_are_runnable(renderer->shared->content));
    }
    const hw_ns gift_ns =
        hw__starvation_give(starvation, now_ns, renderer->meter.spare_ns > HW_US(100));
    if (gift_ns > 0) {
        sleep_for_loaders(renderer, gift_ns, NULL);
    }
}
