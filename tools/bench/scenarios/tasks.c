/* What it costs to resume a task. */
#include "tools/bench/loops.h"

#include <stdlib.h>

enum { TASKS = 100000, FRAMES = 200 };

typedef struct counter {
    uint64_t turns;
} counter;

static void check_turns(uint64_t taken, uint64_t due) {
    if (taken != due) {
        die("tasks: %ju turns were taken, not %ju", (uintmax_t)taken, (uintmax_t)due);
    }
}

/* ---- Headway ---- */

static HW_TASK(count_turns, counter, v) {
    HW_BEGIN;
    for (;;) {
        HW_YIELD;
        v->turns++;
    }
    HW_END;
}

static void add_turns(void *variables, hw_task_end end, void *user) {
    (void)end;
    *(uint64_t *)user += ((const counter *)variables)->turns;
}

static void resume_with_headway(trial *run, uint32_t count) {
    const uint32_t frames = repeats(run, FRAMES * TASKS / count);
    uint64_t turns = 0;
    hw_engine *engine = create_engine(&(hw_engine_desc){.backend = HW_BACKEND_NULL,
                                                        .threading = HW_THREADING_INLINE,
                                                        .pacing.mode = HW_PACING_UNLIMITED,
                                                        .limits.max_tasks = count});
    for (uint32_t i = 0; i < count; i++) {
        hw_task_start(engine,
                      &(hw_task_desc){.task = count_turns, .cleanup = add_turns, .user = &turns});
    }
    run->cost = time_frames_ns(engine, frames) / count;
    hw_engine_destroy(engine);
    check_turns(turns, (uint64_t)count * (WARM_UP_FRAMES + frames));
}

static void ours(trial *run) {
    resume_with_headway(run, TASKS);
}

static void ours_at_a_tenth(trial *run) {
    resume_with_headway(run, TASKS / 10);
}

/* ---- An array of coroutines, with no scheduler at all ---- */

typedef struct coroutine {
    void (*resume)(struct coroutine *self);
    int point;
    counter variables;
} coroutine;

static void count_bare_turns(coroutine *self) {
    switch (self->point) {
    case 0:
        for (;;) {
            self->point = 1;
            return;
        case 1:
            self->variables.turns++;
        }
    }
}

static void resume_all(coroutine *all) {
    for (uint32_t i = 0; i < TASKS; i++) {
        all[i].resume(&all[i]);
    }
}

static void bare_loop(trial *run) {
    const uint32_t frames = repeats(run, FRAMES);
    coroutine *all = allocate(TASKS, sizeof *all);
    for (uint32_t i = 0; i < TASKS; i++) {
        all[i].resume = count_bare_turns;
    }
    resume_all(all);
    const hw_ns start_ns = now_ns();
    for (uint32_t i = 0; i < frames; i++) {
        resume_all(all);
    }
    run->cost = (double)(now_ns() - start_ns) / frames / TASKS;
    uint64_t turns = 0;
    for (uint32_t i = 0; i < TASKS; i++) {
        turns += all[i].variables.turns;
    }
    free(all);
    check_turns(turns, (uint64_t)TASKS * frames);
}

const scenario tasks_scenario = {
    .name = "tasks",
    .work = "100,000 tasks, each resumed once a frame, on one thread.",
    .measure = "time a resume",
    .unit = "ns",
    .rounds = 7,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "bare switch coroutines", bare_loop, .side = SIDE_RIVAL}},
    .target_ratio = 0.3,
    .strongest_target = 0.3,
};

const scenario scale_tasks_scenario = {
    .name = "scale-tasks",
    .work = "The work of tasks, at full size and at a tenth of it.",
    .measure = "time a resume",
    .unit = "ns",
    .rounds = 7,
    .entrants = {{"ours", "Headway, 100,000", .run = ours},
                 {"baseline", "Headway, 10,000", .run = ours_at_a_tenth}},
    .target_ratio = SCALING_TARGET_RATIO,
};
