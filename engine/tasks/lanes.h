/* The policies: which of one type's events may start, from plain data. It runs nothing itself.
 *
 * A lane is a ring of its running and waiting events in firing order, so an event that waits may
 * start exactly when it comes first. */
#pragma once

#include <headway/event.h>

#include "base/memory.h"
#include "threads/queue.h"

typedef enum hw__event_state {
    HW__EVENT_WAITING,
    HW__EVENT_RUNNING,
    HW__EVENT_ENDED,
} hw__event_state;

/** Which of a lane's events a displacement takes. Each takes all that the one before it does. */
typedef enum hw__sweep { HW__SWEEP_NONE, HW__SWEEP_WAITING, HW__SWEEP_ALL } hw__sweep;

/** An accepted event. Its data follows it. */
typedef struct hw__event {
    /* Set by whoever fires it. */
    _Alignas(max_align_t) hw_event fired;
    struct hw__event_type *type;
    uint32_t slot; /* in the type's pool; zero for one of the updater's own */

    /* The updater's. */
    hw__event_state state;
    hw__node node; /* in the inbox, and later among those that may start */
    hw_task_id handler;
    struct hw__event *next_spent;
    struct hw__event *older, *newer; /* among those of every type that are in a lane */

    /* The lanes'. */
    struct hw__event *before, *after;
    struct hw__event *next_lane; /* of a lane's first event: the next first in its bucket */
    struct hw__event **lane;     /* of a lane's first event: the pointer to it; otherwise NULL */
    struct hw__event *next_displaced; /* see hw__lanes_displace */
    hw__sweep swept; /* the widest that has passed it, and so every event before it too */
} hw__event;

typedef struct hw__lanes {
    hw__event **buckets;
    uint32_t count; /* of buckets */
} hw__lanes;

/** False if there is no memory. */
bool hw__lanes_init(hw__lanes *lanes, const hw_allocator *allocator, uint32_t max_events);
void hw__lanes_free(hw__lanes *lanes, const hw_allocator *allocator);

bool hw__lanes_is_busy(const hw__lanes *lanes, uint64_t key);

/** Returns the events of a lane that the sweep takes, in firing order, chained by `next_displaced`.
 *  The caller discards or stops them. None is returned twice, or looked at by two equal sweeps. */
hw__event *hw__lanes_displace(hw__lanes *lanes, uint64_t key, hw__sweep sweep);

typedef enum hw__verdict { HW__VERDICT_START, HW__VERDICT_WAIT, HW__VERDICT_DISCARD } hw__verdict;

typedef struct hw__admission {
    hw__verdict verdict;
    hw__event *displaced; /* as from hw__lanes_displace */
} hw__admission;

/** Applies an event's policy. Unless it is to be discarded, the event joins its lane. */
hw__admission hw__lanes_admit(hw__lanes *lanes, hw__event *event);

/** Takes an event out of its lane, and returns the waiting one that now comes first, if any. */
hw__event *hw__lanes_leave(hw__event *event);
