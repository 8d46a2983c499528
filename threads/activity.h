/* What a thread is doing now, for the watchdog, and what it has done, for the trace. Only the
 * thread itself writes its record. */
#pragma once

#include "threads/os.h"
#include "threads/ring.h"

typedef enum hw__doing {
    HW__DOING_NOTHING,  /* asleep by design, or back in the host's own loop: never stuck */
    HW__DOING_WAIT,     /* for the thread whose `thread_name` is the scope's name */
    HW__DOING_ENGINE,   /* the engine's own work, which the scope's name describes */
    HW__DOING_CALLBACK, /* this and the rest are the host's code */
    HW__DOING_DRAWER,
    HW__DOING_TASK,
    HW__DOING_EVENT,
    HW__DOING_CHUNK,
    HW__DOING_LOAD,
    HW__DOING_UNLOAD,
} hw__doing;

/** A finished scope. Times are on the system's clock. */
typedef struct hw__span {
    hw__doing doing;
    const char *name;
    hw_ns start_ns, end_ns;
} hw__span;

typedef struct hw__activity {
    /* Set before the thread starts. */
    char thread_name[16];
    hw__ring *spans; /* of hw__span; NULL unless there is a trace */

    /* Read by the watchdog, which trusts `doing` and `name` only once `beats` has long stood still.
     * `name` publishes the text that it points to; the others order nothing. */
    _Atomic uint64_t beats;
    _Atomic hw__doing doing;
    _Atomic(const char *) name;
} hw__activity;

/** What hw__activity_leave needs to end a scope and go back to the one around it. */
typedef struct hw__scope {
    hw__doing outer_doing;
    const char *outer_name;
    hw_ns start_ns;
} hw__scope;

static inline bool hw__activity_is_in_host_code(const hw__activity *activity) {
    return atomic_load_explicit(&activity->doing, memory_order_relaxed) >= HW__DOING_CALLBACK;
}

/** Tells the watchdog that the thread is making progress. */
static inline void hw__activity_beat(hw__activity *activity) {
    const uint64_t beats = atomic_load_explicit(&activity->beats, memory_order_relaxed);
    atomic_store_explicit(&activity->beats, beats + 1, memory_order_relaxed);
}

static inline void hw__activity_set(hw__activity *activity, hw__doing doing, const char *name) {
    atomic_store_explicit(&activity->doing, doing, memory_order_relaxed);
    atomic_store_explicit(&activity->name, name, memory_order_release);
    hw__activity_beat(activity);
}

/** Begins a scope. `name` lives as long as the engine. */
static inline hw__scope hw__activity_enter(hw__activity *activity, hw__doing doing,
                                           const char *name) {
    const hw__scope scope = {
        .outer_doing = atomic_load_explicit(&activity->doing, memory_order_relaxed),
        .outer_name = atomic_load_explicit(&activity->name, memory_order_relaxed),
        .start_ns = activity->spans ? hw__os_now() : 0,
    };
    hw__activity_set(activity, doing, name);
    return scope;
}

static inline void hw__activity_leave(hw__activity *activity, hw__scope scope) {
    if (activity->spans) {
        const hw__span span = {
            .doing = atomic_load_explicit(&activity->doing, memory_order_relaxed),
            .name = atomic_load_explicit(&activity->name, memory_order_relaxed),
            .start_ns = scope.start_ns,
            .end_ns = hw__os_now(),
        };
        hw__ring_push(activity->spans, &span);
    }
    hw__activity_set(activity, scope.outer_doing, scope.outer_name);
}
