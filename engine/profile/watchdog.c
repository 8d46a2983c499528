#include "engine/profile/watchdog.h"

#include "base/common.h"
#include "base/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { CHECKS_PER_LIMIT = 10 };

static const char *const places[] = {
    [HW__DOING_ENGINE] = "the engine's step", [HW__DOING_CALLBACK] = "the callback",
    [HW__DOING_DRAWER] = "the drawer",        [HW__DOING_TASK] = "the task",
    [HW__DOING_EVENT] = "the event",          [HW__DOING_CHUNK] = "a chunk of",
    [HW__DOING_LOAD] = "loading the content", [HW__DOING_UNLOAD] = "unloading the content",
};

hw_ns hw__watchdog_period_ns(const hw__watchdog *watchdog) {
    return HW__MAX(watchdog->limit_ns / CHECKS_PER_LIMIT, HW_MS(1));
}

static void observe(hw__watched *thread, hw_ns passed_ns) {
    const hw__activity *activity = thread->activity;
    const char *name = atomic_load_explicit(&activity->name, memory_order_acquire);
    const hw__doing doing = atomic_load_explicit(&activity->doing, memory_order_relaxed);
    const uint64_t beats = atomic_load_explicit(&activity->beats, memory_order_relaxed);
    const bool moved = beats != thread->beats || doing != thread->doing || name != thread->name;
    if (moved || doing == HW__DOING_NOTHING) {
        *thread = (hw__watched){.activity = activity, .beats = beats, .doing = doing, .name = name};
    } else {
        thread->still_ns += passed_ns;
    }
}

static bool stands_still(const hw__watchdog *watchdog, const hw__watched *thread) {
    return thread->still_ns >= watchdog->limit_ns;
}

/* The thread that this one has been waiting for all through the limit, or NULL. */
static hw__watched *awaited_by(const hw__watchdog *watchdog, const hw__watched *thread) {
    if (thread->doing != HW__DOING_WAIT || !stands_still(watchdog, thread)) {
        return NULL;
    }
    for (uint32_t i = 0; i < watchdog->thread_count; i++) {
        if (strcmp(watchdog->threads[i].activity->thread_name, thread->name) == 0) {
            return &watchdog->threads[i];
        }
    }
    return NULL;
}

static bool is_in_a_circle(const hw__watchdog *watchdog, const hw__watched *thread) {
    const hw__watched *each = thread;
    for (uint32_t i = 0; each && i < watchdog->thread_count; i++) {
        each = awaited_by(watchdog, each);
        if (each == thread) {
            return true;
        }
    }
    return false;
}

static void report_circle(const hw__watchdog *watchdog, hw__watched *first) {
    char chain[256] = "";
    hw__watched *each = first;
    do {
        const size_t length = strlen(chain);
        snprintf(chain + length, sizeof chain - length, "%s waits for %s",
                 each == first ? "" : ", which", each->name);
        each->reported = true;
        each = awaited_by(watchdog, each);
    } while (each != first);
    hw__log(&watchdog->logger, HW_LOG_ERROR, "watchdog: deadlock for %" PRId64 " ms: %s%s",
            first->still_ns / HW_MS(1), first->activity->thread_name, chain);
}

static void report_stuck(const hw__watchdog *watchdog, hw__watched *thread) {
    const char *remedy = thread->doing == HW__DOING_LOAD ? "call hw_load_progress or " : "";
    thread->reported = true;
    hw__log(&watchdog->logger, HW_LOG_WARNING,
            "watchdog: the %s thread has been stuck for %" PRId64 " ms in %s \"%s\"; if it is only "
            "slow, %sraise profile.watchdog_ns",
            thread->activity->thread_name, thread->still_ns / HW_MS(1), places[thread->doing],
            thread->name, remedy);
}

void hw__watchdog_check(hw__watchdog *watchdog, hw_ns now_ns) {
    /* A check that comes very late means that the whole process stood still, because the machine
     * slept or a debugger stopped it. That time counts against no thread. */
    const hw_ns most_ns = 2 * hw__watchdog_period_ns(watchdog);
    const hw_ns passed_ns = HW__MIN(now_ns - watchdog->checked_ns, most_ns);
    watchdog->checked_ns = now_ns;
    for (uint32_t i = 0; i < watchdog->thread_count; i++) {
        observe(&watchdog->threads[i], passed_ns);
    }
    for (uint32_t i = 0; i < watchdog->thread_count; i++) {
        hw__watched *thread = &watchdog->threads[i];
        if (thread->reported || !stands_still(watchdog, thread)) {
            continue;
        }
        if (thread->doing != HW__DOING_WAIT) {
            report_stuck(watchdog, thread);
        } else if (is_in_a_circle(watchdog, thread)) {
            report_circle(watchdog, thread);
        }
    }
}
