/* What the rest of the engine asks of tasks and events. All of it runs on the updater. The three
 * calls of a frame are made, in this order, in each frame that is not held. */
#pragma once

#include <headway/engine.h>

#include "engine/tasks/context.h"

typedef struct hw__tasks hw__tasks;

/** NULL if there is no memory. */
hw__tasks *hw__tasks_create(const hw__task_context *context, const hw_limits *limits);

/** Refuses further firings, discards the events that wait, and kills every task, which releases its
 *  wants. Firing stays safe until hw__tasks_destroy. Closing twice does nothing. */
void hw__tasks_close(hw__tasks *tasks);

/** Frees everything, and calls no callback: close first if anything has started. Takes NULL too. */
void hw__tasks_destroy(hw__tasks *tasks);

/** Takes the frame's time. Comes before the host's `step` and `update`, which may start tasks. */
void hw__tasks_begin_frame(hw__tasks *tasks);

void hw__tasks_dispatch_events(hw__tasks *tasks);

void hw__tasks_run(hw__tasks *tasks);

/** Real time from this frame's until a task or an event needs another: zero, a duration, or
 *  HW_FOREVER. Asked after the drawers. What is fired or started later calls hw_engine_wake. */
hw_ns hw__tasks_idle_ns(hw__tasks *tasks);
