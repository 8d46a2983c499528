/* A task's life: starting it, running it when the schedule says, stopping it and ending it.
 * Arguments have been checked. A task or a callback may call any of this but the pass. */
#pragma once

#include "engine/tasks/context.h"
#include "engine/tasks/schedule.h"

/** One run of one task, on the stack of whoever resumed it. */
typedef struct hw__task_run {
    hw_task yield; /* the part that the task sees */
    struct hw__runner *runner;
    hw__coroutine *coroutine;
    struct hw__task_run *outer; /* the run that this one is inside, or NULL */
    bool out_of_turn;           /* the first run, or the first of the stop block */
} hw__task_run;

typedef struct hw__runner {
    hw__task_context context;
    struct hw__dispatcher *dispatcher; /* is told when a task with an `event` has been cleaned up */
    uint32_t max_tasks, max_depth, max_endings;

    hw__task_table table;
    hw__schedule schedule;
    hw__task_run *innermost;
    bool steered; /* set by whoever is about to start, steer or freeze tasks */
    uint32_t alive;
    uint32_t reserved;                    /* how many the schedule has room for */
    uint32_t depth;                       /* of starts inside starts */
    uint32_t endings;                     /* stops and kills, one inside another */
    hw__task *postponed, *last_postponed; /* whose stop or kill would have gone too deep */
} hw__runner;

static inline const hw__task_run *hw__task_run_of(const hw_task *task) {
    return (const hw__task_run *)task;
}

static inline hw__task *hw__running_task(const hw_task *task) {
    const hw__task_run *run = hw__task_run_of(task);
    return hw__task_of(&run->runner->table, run->coroutine);
}

void hw__runner_free(hw__runner *runner);

/** Makes a task of `code`, which stands in for `desc->task`; or reports why not, and returns NULL.
 *  Its variables begin with `first_values`. The caller must start it next. */
hw__task *hw__runner_create(hw__runner *runner, const hw__task_code *code, const hw_task_desc *desc,
                            hw_bytes first_values, hw_event *event);

/** Gives a new task its first run, after which it may be gone. */
void hw__runner_start(hw__runner *runner, hw__task *task);

void hw__runner_stop(hw__runner *runner, hw__task *task);
void hw__runner_kill(hw__runner *runner, hw__task *task);
void hw__runner_kill_all(hw__runner *runner);
void hw__runner_set_paused(hw__runner *runner, hw__task *task, bool paused);
void hw__runner_set_period(hw__runner *runner, hw__task *task, hw_ns period_ns);

/** Gives every task that is due its turn. */
void hw__runner_pass(hw__runner *runner);
