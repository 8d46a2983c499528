/* Events: fired from any thread, handled by tasks, with a policy for when they collide.
 *
 * A *lane* is a type and a key. It is *busy* while it has a handler running or an event waiting.
 * Lanes never affect each other, and two handlers of one overlap only if the later is CONCURRENT.
 */
#pragma once

#include <headway/core.h>
#include <headway/task.h>

/* clang-format off */
typedef struct hw_event_type { uint64_t id; } hw_event_type;
/* clang-format on */

/** What an event does if its lane is busy. It only ever waits for events fired before it. */
typedef enum hw_policy {
    HW_POLICY_CONCURRENT, /* starts at once, beside the others */
    HW_POLICY_BLOCK,      /* waits for all before it */
    HW_POLICY_OVERRIDE,   /* discards what waits, stops what runs, and starts when that has ended */
    HW_POLICY_CANCEL,     /* is itself discarded */
    HW_POLICY_LATEST,     /* discards what waits, and waits */
} hw_policy;

typedef struct hw_event {
    hw_event_type type;
    uint64_t key; /* an entity, say */
    hw_policy policy;
    hw_bytes data; /* the type's `data_size` bytes. Default: zeroed */
} hw_event;

typedef enum hw_outcome {
    HW_OUTCOME_COMPLETED, /* its handler reached its end */
    HW_OUTCOME_STOPPED,   /* its handler was stopped or killed */
    HW_OUTCOME_DISCARDED, /* its handler never started */
} hw_outcome;

typedef struct hw_event_type_desc {
    const char *name; /* for messages and the trace. Default: the handler's */
    /* Started for each event. Leave `variables` empty: they begin with the event's data, and the
     * rest is zeroed. */
    hw_task_desc handler;
    size_t data_size; /* Default: the whole of the handler's variables */
    /* Runs on the updater, exactly once for each event that was accepted, after the handler's
     * `cleanup`. `event` is as it was fired, and lives until this returns. `user` is the handler's.
     * Optional. */
    void (*on_outcome)(const hw_event *event, hw_outcome outcome, void *user);
    /* How many may be fired and not yet ended. The updater has this many, and the other threads
     * have as many between them, so that neither can crowd out the other. Default:
     * `limits.max_events` */
    uint32_t max_events;
} hw_event_type_desc;

/** Adds a type of event for the rest of the engine's life, with room for all its events.
 *
 *  Thread: updater. Zero on HW_ERROR_ARGUMENT or HW_ERROR_LIMIT (`limits.max_event_types`). */
HW_API hw_event_type hw_event_type_add(hw_engine *engine, const hw_event_type_desc *desc);

/** Fires an event. Events are dispatched in firing order, after the next `update`; so those fired
 *  by a handler, a task or a drawer wait for the next frame. It takes no lock and no memory.
 *
 *  Thread: any but a chunk of hw_parallel_for, until hw_engine_destroy. The data is copied.
 *  HW_ERROR_LIMIT when the type's `max_events` are taken, HW_ERROR_STATE once the engine closes,
 *  HW_ERROR_STALE, HW_ERROR_ARGUMENT. A refused event has no outcome. Each cause is logged once, by
 *  the updater. */
HW_API hw_result hw_event_fire(hw_engine *engine, const hw_event *event);

/** The event that a task handles, or NULL if it was started by hw_task_start.
 *
 *  Thread: updater. Cannot fail. The pointer lives until the task ends. */
HW_API const hw_event *hw_task_event(const hw_task *task);

/** Discards the events that wait in a lane and stops its handlers, as an OVERRIDE would. Events
 *  that are fired but not yet dispatched are in no lane.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_event_stop_lane(hw_engine *engine, hw_event_type type, uint64_t key);

/** Whether a lane has a handler running or an event waiting.
 *
 *  Thread: updater. False on HW_ERROR_STALE. */
HW_API bool hw_event_lane_is_busy(hw_engine *engine, hw_event_type type, uint64_t key);

typedef struct hw_event_info {
    hw_event event;     /* its data lives until it has its outcome */
    const char *name;   /* of its type; lives as long as the engine */
    hw_task_id handler; /* zero while it waits */
} hw_event_info;

/** Describes the events that are running or waiting, of every type, in firing order. Writes at most
 *  `capacity` of them, and returns how many there are.
 *
 *  Thread: updater. `infos` may be NULL if `capacity` is zero. */
HW_API uint32_t hw_event_list(hw_engine *engine, hw_event_info *infos, uint32_t capacity);

/** `dispatched` is the sum of the three outcomes, `running` and `waiting`. */
typedef struct hw_event_stats {
    uint64_t dispatched;
    uint64_t completed, stopped, discarded;
    uint64_t refused; /* by hw_event_fire */
    uint32_t running, waiting;
} hw_event_stats;

/** The counters of a type.
 *
 *  Thread: updater, even after hw_engine_close. All zero on HW_ERROR_STALE. */
HW_API hw_event_stats hw_event_type_stats(hw_engine *engine, hw_event_type type);
