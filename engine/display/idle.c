#include "engine/display/idle.h"

#include "engine/display/present.h"

#define LONGEST_SLEEP_NS HW_MS(100)
#define HELD_FRAME_NS HW_MS(33)
#define START_MARGIN_NS HW_US(500) /* uploads end this long before a frame is to begin */

void hw__idle_rouse(void *context) {
    hw_engine *engine = context;
    hw__semaphore_post_up_to(&engine->rouse, 1);
    if (atomic_load(&engine->asleep)) {
        engine->renderer.backend->window->ops->wake(engine->renderer.backend->window);
    }
}

void hw_engine_wake(hw_engine *engine) {
    if (!atomic_load(&engine->frame_asked)) {
        atomic_store(&engine->frame_asked, true);
        hw__idle_rouse(engine);
    }
}

void hw__idle_need_frame_end(hw_engine *engine) {
    if (!engine->updater.recorder.list) {
        hw_engine_wake(engine);
    }
}

/* A window's queue of events cannot be woken from a signal handler, so that sleep runs its course.
 */
void hw_engine_quit(hw_engine *engine) {
    atomic_store(&engine->quit_asked, true);
    hw__semaphore_post_up_to(&engine->rouse, 1);
}

/* ---- On demand ---- */

static bool frame_is_needed(hw_engine *engine) {
    const hw__renderer *renderer = &engine->renderer;
    return renderer->input.events.count > 0 || atomic_load(&engine->frame_asked) ||
           atomic_load(&engine->quit_asked) || hw__content_has_results(engine->content) ||
           !hw__queue_is_empty(&engine->read_backs.finished) ||
           hw__now(engine) >= renderer->wake_at_ns;
}

static void sleep_on_demand(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    hw__backend *backend = renderer->backend;
    const hw_clock *clock = &engine->desc.time.clock;
    const hw_ns now_ns = hw__now(engine);
    const hw_ns until_ns = HW__MIN(renderer->wake_at_ns, now_ns + LONGEST_SLEEP_NS);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_NOTHING, "asleep");
    if (clock->now) {
        hw__clock_wait_until(clock, until_ns, 0);
    } else if (!backend->window->ops->wake) {
        hw__semaphore_wait(&engine->rouse, until_ns - now_ns);
    } else {
        atomic_store(&engine->asleep, true);
        if (!frame_is_needed(engine) && !hw__uploads_have_work(&engine->uploads)) {
            backend->window->ops->poll(backend->window, until_ns - now_ns);
        }
        atomic_store(&engine->asleep, false);
    }
    hw__activity_leave(&renderer->activity, scope);
    renderer->tally.render_idle_ns += hw__now(engine) - now_ns;
}

bool hw__idle_until_needed(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    if (renderer->pacing.mode != HW_PACING_ON_DEMAND) {
        return true;
    }
    renderer->backend->window->ops->poll(renderer->backend->window, 0);
    hw__present_finish_reads(engine);
    if (frame_is_needed(engine)) {
        return true;
    }
    renderer->has_slept = true;
    hw__pacer_interrupt(&renderer->pacer);
    if (hw__uploads_have_work(&engine->uploads)) {
        hw__present_uploads(engine, hw__now(engine) + engine->desc.limits.upload_ns);
    } else if (!hw__is_hosted(engine)) {
        sleep_on_demand(engine);
    }
    return frame_is_needed(engine);
}

/* ---- Starting a frame late ---- */

bool hw__idle_until_start(hw_engine *engine) {
    const hw_ns now_ns = hw__now(engine);
    const hw_ns start_ns = hw__pacer_start_ns(&engine->renderer.pacer, now_ns);
    if (start_ns <= now_ns) {
        return false;
    }
    hw__present_uploads(
        engine, HW__MIN(now_ns + engine->desc.limits.upload_ns, start_ns - START_MARGIN_NS));
    hw__present_wait_until(engine, start_ns, true);
    return true;
}

/* No later than midway, since a compositor may want the present well before the refresh. */
void hw__idle_until_late_update(hw_engine *engine) {
    const hw_ns start_ns = hw__pacer_midway_ns(&engine->renderer.pacer, hw__now(engine));
    const hw_ns unspent_ns = engine->desc.limits.upload_ns - engine->renderer.tally.upload_ns;
    if (unspent_ns > 0 && start_ns - unspent_ns > hw__now(engine)) {
        hw__present_wait_until(engine, start_ns - unspent_ns, false);
        hw__present_uploads_in_frame(engine, hw__now(engine) + unspent_ns);
    }
    hw__present_wait_until(engine, start_ns, false);
}

/* ---- For the loaders, on the system's clock, since that is what they work by ---- */

static void sleep_for_loaders(hw_engine *engine, hw_ns timeout_ns, hw__semaphore *until) {
    hw__renderer *renderer = &engine->renderer;
    const hw_ns now_ns = hw__now(engine);
    const hw__scope scope = hw__activity_enter(&renderer->activity, HW__DOING_NOTHING, "loading");
    if (until) {
        hw__semaphore_wait(until, timeout_ns);
    } else {
        hw__os_sleep_until(hw__os_now() + timeout_ns);
    }
    hw__activity_leave(&renderer->activity, scope);
    renderer->tally.render_idle_ns += hw__now(engine) - now_ns;
}

void hw__idle_in_hold(hw_engine *engine, hw_ns frame_ns) {
    const hw__packet *front = engine->frames.front;
    hw__pacer_interrupt(&engine->renderer.pacer);
    if (hw__is_hosted(engine) && !front->blank) {
        return;
    }
    /* Held frames get at most a quarter of the time, however slow they are to draw. */
    const hw_ns patience_ns = front->blank
                                  ? LONGEST_SLEEP_NS
                                  : HW__CLAMP(3 * frame_ns, HELD_FRAME_NS, 3 * LONGEST_SLEEP_NS);
    const hw_ns until_ns = hw__os_now() + patience_ns;
    for (hw_ns left_ns = patience_ns; left_ns > 0; left_ns = until_ns - hw__os_now()) {
        if (!hw__content_is_loading(engine->content) || atomic_load(&engine->quit_asked)) {
            return;
        }
        if (hw__uploads_have_work(&engine->uploads)) {
            hw__present_uploads(engine, hw__now(engine) + engine->desc.limits.upload_ns);
        } else {
            sleep_for_loaders(engine, left_ns, &engine->rouse);
        }
    }
}

void hw__idle_for_loaders(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    hw__starvation *starvation = &renderer->starvation;
    if (!hw__content_is_loading(engine->content)) {
        starvation->watching = false;
        return;
    }
    const hw_ns now_ns = hw__os_now();
    if (hw__starvation_is_due(starvation, now_ns)) {
        hw__starvation_judge(starvation, now_ns, hw__content_loaders_cpu_ns(engine->content),
                             starvation->watching &&
                                 hw__content_loaders_are_runnable(engine->content));
    }
    const hw_ns gift_ns = hw__starvation_give(starvation, now_ns, renderer->had_idle_time);
    if (gift_ns > 0) {
        sleep_for_loaders(engine, gift_ns, NULL);
    }
}
