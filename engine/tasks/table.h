/* What a task is made of, and the table that keeps tasks and finds them by handle.
 *
 * A task has two parts. The coroutine is all that an ordinary turn touches, so it is small, lies
 * just before the task's variables, and is packed with others of its size. The rest is hw__task. */
#pragma once

#include <headway/event.h>
#include <headway/task.h>

#include "base/arena.h"
#include "base/pool.h"
#include "engine/tasks/heap.h"
#include "loader/content.h"

enum {
    HW__ON_REAL_TIME = 1 << HW_TASK_REAL_TIME,
    HW__ON_SIM_TIME = 1 << HW_TASK_SIM_TIME,
    HW__IS_HANDLER = 1 << 2,
    HW__IS_LISTED = 1 << 3,      /* the schedule's ready list points to it */
    HW__IS_RESTING = 1 << 4,     /* but that is out of date, and is dropped when it comes up */
    HW__AWAITS_CONTENT = 1 << 5, /* it looks in every frame that comes, but asks for none */
    HW__HAS_DEADLINE = 1 << 6,   /* it is in its stop block */
};

typedef struct hw__coroutine {
    _Alignas(max_align_t) const hw__task_code *code;
    int64_t order; /* rises with each start */
    int32_t point;
    hw__wants wants;
    uint32_t index; /* of its task in the table */
    uint32_t flags;
} hw__coroutine;

/** A task only ever moves down this list. */
typedef enum hw__task_phase {
    HW__PHASE_WORKING,
    HW__PHASE_STOP_ASKED, /* in the middle of a run, or postponed */
    HW__PHASE_STOPPING,
    HW__PHASE_KILL_ASKED, /* likewise */
    HW__PHASE_ENDED,
} hw__task_phase;

typedef struct hw__task {
    uint64_t id; /* a generation above the index */
    hw__coroutine *coroutine;
    uint32_t size_class; /* of the coroutine's block */
    hw__task_phase phase;
    struct hw__task *next_postponed;

    /* From its descriptor. */
    hw_task_clock clock;
    hw_ns period_ns, stop_timeout_ns;
    uint32_t max_catch_up;
    void (*cleanup)(void *variables, hw_task_end end, void *user);
    void *user;
    hw_event *event; /* the one that it handles, or NULL */

    /* The schedule's. Times are on the task's clock. */
    hw__heap_node node;
    hw_ns due_ns;      /* of its next turn; or, during a turn, of that one */
    hw_ns deadline_ns; /* of its stop block, or HW_FOREVER */
    hw_ns paused_at_ns;
    uint64_t ran_frame; /* the last in which it ran out of turn */
    bool paused;
    bool backdated; /* its times were set while the engine slept, by a clock that had not moved */
    bool asleep;    /* `due_ns` is the end of a sleep, and not of a period */
    struct hw__task *next_backdated; /* a record stays in that list if it is used again */
    struct hw__task *awaiters;       /* a list of those that await this task */
    struct hw__task *next;           /* in such a list, or in the table's list of free records */
    struct hw__task **awaiting;      /* the pointer to it in such a list, or NULL */
} hw__task;

enum { HW__SIZE_CLASSES = 40 };
#define HW__MAX_VARIABLES_SIZE ((size_t)1 << 30)

/** All zero is empty. Nothing moves or is given back until the table is freed. */
typedef struct hw__task_table {
    hw__arena arena;
    HW__ARRAY(hw__task *) records;
    hw__task *free_records;
    struct hw__free_block *free_blocks[HW__SIZE_CLASSES];
} hw__task_table;

static inline void *hw__coroutine_variables(hw__coroutine *coroutine) {
    return coroutine + 1;
}

static inline hw__task *hw__task_of(const hw__task_table *table, const hw__coroutine *coroutine) {
    return table->records.items[coroutine->index];
}

/** NULL if the task has ended. */
static inline hw__task *hw__task_table_find(const hw__task_table *table, hw_task_id id) {
    const uint32_t index = hw__id_index(id.id);
    hw__task *task = index < table->records.count ? table->records.items[index] : NULL;
    return task && task->id == id.id && task->phase != HW__PHASE_ENDED ? task : NULL;
}

/** A task with a new `id` and a coroutine at the start of `code`; or NULL if there is no memory.
 *  It is in no heap and no list. The other fields of both, and the variables, are the caller's to
 * set. */
hw__task *hw__task_table_add(hw__task_table *table, const hw_allocator *allocator,
                             const hw__task_code *code);

/** Takes back a task that has ended, and to which nothing points. */
void hw__task_table_remove(hw__task_table *table, hw__task *task);

void hw__task_table_free(hw__task_table *table, const hw_allocator *allocator);
