#include "engine/tasks/schedule.h"

#include "base/common.h"

#include <math.h>
#include <string.h>

#define CENTURY_NS HW_SECONDS(INT64_C(100) * 365 * 24 * 3600) /* as good as for ever */

enum { BOTH_CLOCKS = HW__ON_REAL_TIME | HW__ON_SIM_TIME };

static hw_ns later_by(hw_ns time_ns, hw_ns duration_ns) {
    return duration_ns > HW_FOREVER - time_ns ? HW_FOREVER : time_ns + duration_ns;
}

/* The time as a task knows it, which stands still while it is paused. */
static hw_ns own_now(const hw__schedule *schedule, const hw__task *task) {
    return task->paused ? task->paused_at_ns : hw__schedule_now(schedule, task);
}

static hw__task *pop_task(hw__heap *heap) {
    return HW__CONTAINER(hw__heap_pop(heap), hw__task, node);
}

static uint32_t still_clocks(const hw__schedule *schedule) {
    if (schedule->freezes > 0) {
        return BOTH_CLOCKS;
    }
    return schedule->sim_rate > 0 ? 0 : HW__ON_SIM_TIME;
}

void hw__schedule_init(hw__schedule *schedule) {
    *schedule = (hw__schedule){.sim_rate = 1, .turn = INT64_MAX};
}

void hw__schedule_free(hw__schedule *schedule, const hw_allocator *allocator) {
    for (size_t i = 0; i < HW__TASK_CLOCKS; i++) {
        HW__ARRAY_FREE(allocator, &schedule->clocks[i].timers.entries);
    }
    HW__ARRAY_FREE(allocator, &schedule->woken.entries);
    HW__ARRAY_FREE(allocator, &schedule->ready);
    HW__ARRAY_FREE(allocator, &schedule->next_ready);
}

bool hw__schedule_reserve(hw__schedule *schedule, const hw_allocator *allocator, uint32_t count) {
    hw__task_clock *clocks = schedule->clocks;
    return HW__ARRAY_RESERVE(allocator, &clocks[HW_TASK_REAL_TIME].timers.entries, count) &&
           HW__ARRAY_RESERVE(allocator, &clocks[HW_TASK_SIM_TIME].timers.entries, count) &&
           HW__ARRAY_RESERVE(allocator, &schedule->woken.entries, count) &&
           HW__ARRAY_RESERVE(allocator, &schedule->ready, count) &&
           HW__ARRAY_RESERVE(allocator, &schedule->next_ready, count);
}

/* Whatever steers a task also wakes the engine, so all of the sleep came before it. */
static void correct_backdated(hw__schedule *schedule, const hw_ns slept_ns[HW__TASK_CLOCKS]) {
    for (hw__task *task = schedule->backdated; task; task = task->next_backdated) {
        if (task->phase != HW__PHASE_ENDED) {
            task->due_ns = later_by(task->due_ns, slept_ns[task->clock]);
            task->deadline_ns = later_by(task->deadline_ns, slept_ns[task->clock]);
            task->paused_at_ns += slept_ns[task->clock];
            hw__schedule_place(schedule, task);
        }
        task->backdated = false;
    }
    schedule->backdated = NULL;
}

static void advance_clocks(hw__schedule *schedule, const hw_time *time) {
    const hw_ns times_ns[HW__TASK_CLOCKS] = {time->real_ns, time->sim_ns};
    const hw_ns deltas_ns[HW__TASK_CLOCKS] = {time->real_delta_ns, time->sim_delta_ns};
    hw_ns slept_ns[HW__TASK_CLOCKS];
    for (uint32_t i = 0; i < HW__TASK_CLOCKS; i++) {
        hw__task_clock *clock = &schedule->clocks[i];
        slept_ns[i] = schedule->frozen_at_rest ? 0 : times_ns[i] - clock->seen_ns - deltas_ns[i];
        clock->now_ns += slept_ns[i] + (schedule->freezes == 0 ? deltas_ns[i] : 0);
        clock->seen_ns = times_ns[i];
        clock->delta_ns = deltas_ns[i];
    }
    correct_backdated(schedule, slept_ns);
    schedule->resting = schedule->frozen_at_rest = false;
}

void hw__schedule_begin_frame(hw__schedule *schedule, const hw_time *time) {
    advance_clocks(schedule, time);
    schedule->frame++;
    schedule->turn = 0;
    schedule->sim_rate = time->paused ? 0 : time->scale;
    schedule->still = schedule->still_at_start = still_clocks(schedule);
    for (uint32_t i = 0; i < HW__TASK_CLOCKS; i++) {
        hw__task_clock *clock = &schedule->clocks[i];
        const bool runs = !(schedule->still & 1u << i);
        while (runs && hw__heap_least_key(&clock->timers) <= clock->now_ns) {
            hw__task *task = pop_task(&clock->timers);
            hw__heap_push(&schedule->woken, &task->node, task->coroutine->order);
        }
    }
}

hw__coroutine *hw__schedule_take_next(hw__schedule *schedule) {
    /* On a tie the list goes first, so that a woken task's old place is gone by its turn. */
    hw__coroutine *listed =
        schedule->taken < schedule->ready.count ? schedule->ready.items[schedule->taken] : NULL;
    if (listed && listed->order <= hw__heap_least_key(&schedule->woken)) {
        schedule->taken++;
        schedule->turn = listed->order;
        return listed;
    }
    if (schedule->woken.entries.count == 0) {
        return NULL;
    }
    hw__coroutine *coroutine = pop_task(&schedule->woken)->coroutine;
    coroutine->flags &= ~(uint32_t)HW__IS_RESTING;
    schedule->turn = coroutine->order;
    return coroutine;
}

void hw__schedule_keep_taken(hw__schedule *schedule, uint32_t more, bool last_too) {
    const uint32_t count = more + last_too;
    memcpy(schedule->next_ready.items + schedule->next_ready.count,
           schedule->ready.items + schedule->taken - 1, count * sizeof(hw__coroutine *));
    schedule->next_ready.count += count;
    schedule->taken += more;
}

void hw__schedule_end_pass(hw__schedule *schedule) {
    if (schedule->taken == schedule->ready.count) {
        HW__SWAP(hw__ready_list, schedule->ready, schedule->next_ready);
    }
    schedule->next_ready.count = 0;
    schedule->taken = 0;
    schedule->turn = INT64_MAX;
}

static hw_ns timers_idle_ns(const hw__task_clock *clock, double rate) {
    const hw_ns due_ns = hw__heap_least_key(&clock->timers);
    if (due_ns == HW_FOREVER || rate == 0) {
        return HW_FOREVER;
    }
    const double idle_ns = ceil((double)HW__MAX(due_ns - clock->now_ns, 0) / rate);
    return idle_ns < (double)CENTURY_NS ? (hw_ns)idle_ns : HW_FOREVER;
}

hw_ns hw__schedule_rest(hw__schedule *schedule) {
    schedule->resting = true;
    schedule->frozen_at_rest = schedule->freezes > 0;
    if (schedule->frozen_at_rest) {
        return HW_FOREVER;
    }
    if (schedule->woken.entries.count > 0) {
        return 0;
    }
    for (uint32_t i = 0; i < schedule->ready.count; i++) {
        const uint32_t flags = schedule->ready.items[i]->flags;
        const bool patient = (flags & HW__AWAITS_CONTENT) && !(flags & HW__HAS_DEADLINE);
        if (!patient && !(flags & (HW__IS_RESTING | still_clocks(schedule)))) {
            return 0;
        }
    }
    const hw_ns real_ns = timers_idle_ns(&schedule->clocks[HW_TASK_REAL_TIME], 1);
    const hw_ns sim_ns = timers_idle_ns(&schedule->clocks[HW_TASK_SIM_TIME], schedule->sim_rate);
    return HW__MIN(real_ns, sim_ns);
}

static void unplace(hw__task *task) {
    if (task->node.heap) {
        hw__heap_remove(&task->node);
    }
    task->coroutine->flags |= HW__IS_RESTING;
}

void hw__schedule_place(hw__schedule *schedule, hw__task *task) {
    unplace(task);
    const hw_ns due_ns = task->paused || task->awaiting ? HW_FOREVER : task->due_ns;
    const hw_ns wake_ns = HW__MIN(due_ns, task->deadline_ns);
    const int64_t order = task->coroutine->order;
    hw__task_clock *clock = &schedule->clocks[task->clock];
    if (wake_ns <= clock->now_ns && order > schedule->turn && task->ran_frame != schedule->frame) {
        hw__heap_push(&schedule->woken, &task->node, order);
    } else if (wake_ns != HW_FOREVER) {
        hw__heap_push(&clock->timers, &task->node, wake_ns);
    }
}

static void await_task(hw__task *task, hw__task *awaited) {
    task->next = awaited->awaiters;
    if (task->next) {
        task->next->awaiting = &task->next;
    }
    task->awaiting = &awaited->awaiters;
    awaited->awaiters = task;
}

static void stop_awaiting(hw__task *task) {
    if (task->awaiting) {
        *task->awaiting = task->next;
        if (task->next) {
            task->next->awaiting = task->awaiting;
        }
        task->awaiting = NULL;
    }
}

void hw__schedule_begin_stop(hw__schedule *schedule, hw__task *task) {
    unplace(task);
    stop_awaiting(task);
    task->coroutine->flags &= ~(uint32_t)HW__AWAITS_CONTENT;
    task->coroutine->flags |= HW__HAS_DEADLINE;
    task->due_ns = hw__schedule_now(schedule, task);
    task->deadline_ns = later_by(task->due_ns, task->stop_timeout_ns);
    task->ran_frame = schedule->frame;
    hw__schedule_stamp(schedule, task);
}

void hw__schedule_dismiss(hw__schedule *schedule, hw__task *task) {
    unplace(task);
    stop_awaiting(task);
    while (task->awaiters) {
        hw__task *awaiter = task->awaiters;
        stop_awaiting(awaiter);
        awaiter->due_ns = HW__MAX(awaiter->due_ns, own_now(schedule, awaiter));
        hw__schedule_place(schedule, awaiter);
    }
}

static bool time_has_come(const hw__schedule *schedule, const hw__task *task) {
    return !task->paused && !task->awaiting && task->due_ns <= hw__schedule_now(schedule, task);
}

bool hw__schedule_is_due(const hw__schedule *schedule, const hw__task *task) {
    return time_has_come(schedule, task) && !(task->coroutine->flags & schedule->still);
}

void hw__schedule_yield(hw__schedule *schedule, hw__task *task, const hw_task *yield,
                        hw__task *awaited) {
    uint32_t *flags = &task->coroutine->flags;
    const hw_ns now_ns = hw__schedule_now(schedule, task);
    const bool was_polling = *flags & HW__AWAITS_CONTENT;
    const bool polls = yield->hw__wait == HW__TASK_AWAITS_CONTENT;
    *flags = (*flags & ~(uint32_t)HW__AWAITS_CONTENT) | (polls ? HW__AWAITS_CONTENT : 0);

    /* Counting from when the turn was due, and not from now, is what keeps the rate exact. */
    const hw_ns turn_ns = task->period_ns == 0 || was_polling ? now_ns : task->due_ns;
    task->due_ns = was_polling && polls ? now_ns : later_by(turn_ns, task->period_ns);
    task->asleep = yield->hw__wait == HW__TASK_SLEEPS && yield->hw__sleep_ns > 0;
    if (task->asleep) {
        const hw_ns wake_ns = later_by(now_ns, yield->hw__sleep_ns);
        task->due_ns = HW__MAX(task->due_ns, wake_ns);
    }
    if (awaited) {
        await_task(task, awaited);
    }
}

void hw__schedule_end_turn(hw__schedule *schedule, hw__task *task) {
    hw__coroutine *coroutine = task->coroutine;
    const hw_ns now_ns = own_now(schedule, task);
    const bool periodic = task->period_ns > 0 && !(coroutine->flags & HW__AWAITS_CONTENT);
    if (periodic && task->due_ns <= now_ns) {
        const hw_ns fraction_ns = (now_ns - task->due_ns) % task->period_ns;
        task->due_ns = later_by(now_ns - fraction_ns, task->period_ns);
    }
    if (time_has_come(schedule, task)) {
        coroutine->flags = (coroutine->flags & ~(uint32_t)HW__IS_RESTING) | HW__IS_LISTED;
        hw__schedule_keep(schedule, coroutine);
    } else {
        hw__schedule_place(schedule, task);
    }
}

void hw__schedule_set_paused(hw__schedule *schedule, hw__task *task, bool paused) {
    const hw_ns now_ns = hw__schedule_now(schedule, task);
    task->due_ns = later_by(task->due_ns, now_ns - own_now(schedule, task));
    task->paused_at_ns = now_ns;
    task->paused = paused;
    if (!paused) {
        hw__schedule_stamp(schedule, task);
    }
}

void hw__schedule_set_period(const hw__schedule *schedule, hw__task *task, hw_ns period_ns,
                             bool running) {
    const hw_ns now_ns = own_now(schedule, task);
    const hw_ns old_period_ns = task->period_ns;
    task->period_ns = period_ns;
    if (running) {
        /* The yield adds the period. What the task was behind by is owed at the old rate only. */
        const bool behind = now_ns - task->due_ns >= old_period_ns;
        task->due_ns = behind ? now_ns : task->due_ns;
    } else if (!task->asleep) {
        const bool has_phase = old_period_ns > 0 && task->due_ns != HW_FOREVER;
        const hw_ns last_turn_ns = has_phase ? task->due_ns - old_period_ns : now_ns;
        const hw_ns due_ns = later_by(HW__MAX(last_turn_ns, 0), period_ns);
        task->due_ns = HW__MAX(due_ns, now_ns);
    }
}

void hw__schedule_set_freezes(hw__schedule *schedule, uint32_t freezes) {
    schedule->freezes = freezes;
    schedule->still = schedule->still_at_start | still_clocks(schedule);
}
