/* An event's life on the updater: from the inbox, through its lane and its handler, to its outcome.
 *
 * Handlers and callbacks can end other events at any moment. So an event that has ended keeps its
 * slot, and one that may start is only noted, until control is back at the top. */
#pragma once

#include "engine/tasks/inbox.h"
#include "engine/tasks/runner.h"

/** All zero is empty, once it has its `runner`. */
typedef struct hw__dispatcher {
    hw__runner *runner;
    hw__event *oldest, *newest; /* of those that are in a lane */
    uint32_t listed;            /* how many those are */
    hw__node *startable, *last_startable;
    hw__event *spent;
    uint32_t stops;                        /* of lanes, one inside another */
    hw__event *postponed, *last_postponed; /* displaced by a stop that would have gone too deep */
} hw__dispatcher;

/** Applies the policy of each event of a chain in turn. */
void hw__dispatch(hw__dispatcher *dispatcher, hw__node *fired);

/** Starts the events whose lanes have cleared, and gives back the slots of those that have ended.
 *  Not from inside a task or a callback. */
void hw__dispatch_catch_up(hw__dispatcher *dispatcher);

void hw__dispatch_handler_ended(hw__dispatcher *dispatcher, hw_event *event, hw_task_end end);

void hw__dispatch_stop_lane(hw__dispatcher *dispatcher, hw__event_type *type, uint64_t key);

/** Discards every event that waits, and then those of a chain. */
void hw__dispatch_discard_all(hw__dispatcher *dispatcher, hw__node *fired);
