/* Decides which task runs when, from plain data and the frame's time. It runs nothing itself.
 *
 * A task that runs every frame stays in the ready list. Any other is among its clock's timers until
 * it is due, then among the woken until its turn; or nowhere, if only a call can wake it. A frame's
 * pass merges the list and the woken, both in start order, and builds the next frame's list. */
#pragma once

#include <headway/time.h>

#include "engine/tasks/table.h"

enum { HW__TASK_CLOCKS = 2 };

typedef struct hw__task_clock {
    hw_ns now_ns;   /* the engine's time, less what passed during freezes */
    hw_ns delta_ns; /* of this frame */
    hw_ns seen_ns;  /* the engine's time at this frame */
    hw__heap timers;
} hw__task_clock;

typedef HW__ARRAY(hw__coroutine *) hw__ready_list;

typedef struct hw__schedule {
    hw__task_clock clocks[HW__TASK_CLOCKS];
    double sim_rate; /* against real time; zero while it is paused */
    uint32_t freezes;
    uint32_t still_at_start; /* HW__ON_... of the clocks that stood still as this frame began */
    uint32_t still;          /* those, and both during a freeze */

    /* On demand, the engine may sleep after a frame, and the clocks learn of it only at the next.
     */
    bool resting;
    bool frozen_at_rest;
    hw__task *backdated; /* a list */

    uint64_t frame;
    int64_t last_order;
    int64_t turn; /* the order up to which this frame's turns are over */
    hw__heap woken;
    hw__ready_list ready, next_ready;
    uint32_t taken; /* how much of `ready` the pass has been through */
} hw__schedule;

void hw__schedule_init(hw__schedule *schedule);
void hw__schedule_free(hw__schedule *schedule, const hw_allocator *allocator);

/** Makes room for this many tasks, so that nothing else here can fail. False without memory. */
bool hw__schedule_reserve(hw__schedule *schedule, const hw_allocator *allocator, uint32_t count);

/* ---- A frame ---- */

/** Moves the clocks on, and wakes what is due. */
void hw__schedule_begin_frame(hw__schedule *schedule, const hw_time *time);

/** Begins the next turn of the pass, or returns NULL at its end. Unless the coroutine is resting,
 * the caller then keeps it or places it. */
hw__coroutine *hw__schedule_take_next(hw__schedule *schedule);

/** Puts the coroutine whose turn it is, flagged as listed, in the next frame's list. */
static inline void hw__schedule_keep(hw__schedule *schedule, hw__coroutine *coroutine) {
    schedule->next_ready.items[schedule->next_ready.count++] = coroutine;
}

/** For a caller that has given turns straight from the list, to the one last taken and to `more`
 *  after it: takes those, and keeps them all, or all but the last. */
void hw__schedule_keep_taken(hw__schedule *schedule, uint32_t more, bool last_too);

/** Ends a pass that reached its end, or never began. */
void hw__schedule_end_pass(hw__schedule *schedule);

/** Says that the engine may now sleep, and returns the real time until a task needs a frame: zero,
 * a duration, or HW_FOREVER. */
hw_ns hw__schedule_rest(hw__schedule *schedule);

/* ---- One task ---- */

static inline hw_ns hw__schedule_now(const hw__schedule *schedule, const hw__task *task) {
    return schedule->clocks[task->clock].now_ns;
}

/** Notes that a task's times are being set from its clock. */
static inline void hw__schedule_stamp(hw__schedule *schedule, hw__task *task) {
    if (schedule->resting && !task->backdated) {
        task->backdated = true;
        task->next_backdated = schedule->backdated;
        schedule->backdated = task;
    }
}

/** Admits a new task, about to have its first run. */
static inline void hw__schedule_admit(hw__schedule *schedule, hw__task *task) {
    task->coroutine->order = ++schedule->last_order;
    task->coroutine->flags |= 1u << task->clock;
    task->due_ns = hw__schedule_now(schedule, task);
    task->deadline_ns = HW_FOREVER;
    task->ran_frame = schedule->frame;
    task->paused = false;
    hw__schedule_stamp(schedule, task);
}

/** Readies a task for the first run of its stop block, whatever it was waiting for. */
void hw__schedule_begin_stop(hw__schedule *schedule, hw__task *task);

/** Forgets a task that has ended, and wakes those that await it. */
void hw__schedule_dismiss(hw__schedule *schedule, hw__task *task);

/** Whether a task whose turn it is should run, or run again. */
bool hw__schedule_is_due(const hw__schedule *schedule, const hw__task *task);

/** Works out a task's next turn from how its run ended. `awaited` is NULL unless it awaits one. */
void hw__schedule_yield(hw__schedule *schedule, hw__task *task, const hw_task *yield,
                        hw__task *awaited);

/** After a task's turn: drops the whole periods that it is behind, and keeps it or places it. */
void hw__schedule_end_turn(hw__schedule *schedule, hw__task *task);

/** Puts a task that is not running where its fields say that it belongs. */
void hw__schedule_place(hw__schedule *schedule, hw__task *task);

/* These change only the task's fields: place it, now or when its run ends. */
void hw__schedule_set_paused(hw__schedule *schedule, hw__task *task, bool paused);
void hw__schedule_set_period(const hw__schedule *schedule, hw__task *task, hw_ns period_ns,
                             bool running);

void hw__schedule_set_freezes(hw__schedule *schedule, uint32_t freezes);
