#include "engine/tasks/dispatch.h"

#include "base/common.h"

static hw__event *pop_event(hw__node **chain) {
    return HW__CONTAINER(hw__chain_pop(chain), hw__event, node);
}

static void list_event(hw__dispatcher *dispatcher, hw__event *event) {
    event->older = dispatcher->newest;
    event->newer = NULL;
    *(event->older ? &event->older->newer : &dispatcher->oldest) = event;
    dispatcher->newest = event;
    dispatcher->listed++;
}

/* The event keeps its own links, for a walk that has stopped at it. */
static void unlist_event(hw__dispatcher *dispatcher, const hw__event *event) {
    *(event->older ? &event->older->newer : &dispatcher->oldest) = event->newer;
    *(event->newer ? &event->newer->older : &dispatcher->newest) = event->older;
    dispatcher->listed--;
}

static void note_startable(hw__dispatcher *dispatcher, hw__event *event) {
    event->node.next = NULL;
    *(dispatcher->startable ? &dispatcher->last_startable->next : &dispatcher->startable) =
        &event->node;
    dispatcher->last_startable = &event->node;
}

static void report_outcome(hw__dispatcher *dispatcher, hw__event *event, hw_outcome outcome) {
    hw__event_type *type = event->type;
    type->stats.waiting -= event->state == HW__EVENT_WAITING;
    type->stats.running -= event->state == HW__EVENT_RUNNING;
    type->stats.completed += outcome == HW_OUTCOME_COMPLETED;
    type->stats.stopped += outcome == HW_OUTCOME_STOPPED;
    type->stats.discarded += outcome == HW_OUTCOME_DISCARDED;
    event->state = HW__EVENT_ENDED;
    event->next_spent = dispatcher->spent;
    dispatcher->spent = event;
    if (type->desc.on_outcome) {
        hw__activity *activity = dispatcher->runner->context.activity;
        const hw__scope scope = hw__activity_enter(activity, HW__DOING_EVENT, type->desc.name);
        type->desc.on_outcome(&event->fired, outcome, type->desc.handler.user);
        hw__activity_leave(activity, scope);
    }
}

/* Ends an event that is in a lane. */
static void end_event(hw__dispatcher *dispatcher, hw__event *event, hw_outcome outcome) {
    hw__event *next = hw__lanes_leave(event);
    if (next) {
        note_startable(dispatcher, next);
    }
    unlist_event(dispatcher, event);
    report_outcome(dispatcher, event, outcome);
}

static void start_handler(hw__dispatcher *dispatcher, hw__event *event) {
    hw__event_type *type = event->type;
    hw__task *task = hw__runner_create(dispatcher->runner, &type->code, &type->desc.handler,
                                       event->fired.data, &event->fired);
    if (!task) {
        end_event(dispatcher, event, HW_OUTCOME_DISCARDED);
        return;
    }
    type->stats.waiting--;
    type->stats.running++;
    event->state = HW__EVENT_RUNNING;
    event->handler.id = task->id;
    hw__runner_start(dispatcher->runner, task);
}

HW__NOINLINE static void start_startable(hw__dispatcher *dispatcher) {
    while (dispatcher->startable) {
        hw__event *event = pop_event(&dispatcher->startable);
        if (event->state == HW__EVENT_WAITING) {
            start_handler(dispatcher, event);
        }
    }
}

HW__NOINLINE static void clear_away(hw__dispatcher *dispatcher, hw__event *displaced) {
    for (hw__event *event = displaced; event; event = event->next_displaced) {
        hw__task *handler = hw__task_table_find(&dispatcher->runner->table, event->handler);
        if (event->state == HW__EVENT_WAITING) {
            end_event(dispatcher, event, HW_OUTCOME_DISCARDED);
        } else if (handler) {
            hw__runner_stop(dispatcher->runner, handler);
        }
    }
}

static hw__event *receive(hw__node **fired) {
    hw__event *event = pop_event(fired);
    event->state = HW__EVENT_WAITING;
    event->handler.id = 0;
    event->type->stats.dispatched++;
    event->type->stats.waiting++;
    return event;
}

HW__FLATTEN void hw__dispatch(hw__dispatcher *dispatcher, hw__node *fired) {
    while (fired) {
        hw__dispatch_catch_up(dispatcher); /* while the last event is still in the cache */
        hw__event *event = receive(&fired);
        const hw__admission admission = hw__lanes_admit(&event->type->lanes, event);
        if (admission.verdict == HW__VERDICT_DISCARD) {
            report_outcome(dispatcher, event, HW_OUTCOME_DISCARDED);
            continue;
        }
        list_event(dispatcher, event);
        if (admission.displaced) {
            clear_away(dispatcher, admission.displaced);
        }
        if (admission.verdict == HW__VERDICT_START) {
            start_handler(dispatcher, event);
        }
    }
    hw__dispatch_catch_up(dispatcher);
}

void hw__dispatch_catch_up(hw__dispatcher *dispatcher) {
    if (dispatcher->startable) {
        start_startable(dispatcher);
    }
    while (dispatcher->spent) {
        hw__event *event = dispatcher->spent;
        dispatcher->spent = event->next_spent;
        hw__inbox_release(event);
    }
}

void hw__dispatch_handler_ended(hw__dispatcher *dispatcher, hw_event *event, hw_task_end end) {
    end_event(dispatcher, HW__CONTAINER(event, hw__event, fired),
              end == HW_TASK_COMPLETED ? HW_OUTCOME_COMPLETED : HW_OUTCOME_STOPPED);
}

static void postpone(hw__dispatcher *dispatcher, hw__event *displaced) {
    *(dispatcher->postponed ? &dispatcher->last_postponed->next_displaced
                            : &dispatcher->postponed) = displaced;
    for (hw__event *event = displaced; event; event = event->next_displaced) {
        dispatcher->last_postponed = event;
    }
}

/* Outcomes may stop further lanes with no task in between, so this nests as the runner's endings
 * do, and by a count of its own. */
void hw__dispatch_stop_lane(hw__dispatcher *dispatcher, hw__event_type *type, uint64_t key) {
    hw__event *displaced = hw__lanes_displace(&type->lanes, key, HW__SWEEP_ALL);
    if (dispatcher->stops == dispatcher->runner->max_endings) {
        postpone(dispatcher, displaced);
        return;
    }
    dispatcher->stops++;
    while (displaced) {
        clear_away(dispatcher, displaced);
        displaced = dispatcher->postponed;
        dispatcher->postponed = NULL;
    }
    dispatcher->stops--;
}

void hw__dispatch_discard_all(hw__dispatcher *dispatcher, hw__node *fired) {
    for (hw__event *event = dispatcher->oldest; event; event = event->newer) {
        if (event->state == HW__EVENT_WAITING) {
            end_event(dispatcher, event, HW_OUTCOME_DISCARDED);
        }
    }
    while (fired) {
        report_outcome(dispatcher, receive(&fired), HW_OUTCOME_DISCARDED);
    }
}
