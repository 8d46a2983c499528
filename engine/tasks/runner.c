#include "engine/tasks/runner.h"

#include "base/common.h"
#include "engine/tasks/dispatch.h"

#include <string.h>

enum { DEFAULT_MAX_CATCH_UP = 8 };
#define DEFAULT_STOP_TIMEOUT_NS HW_SECONDS(5)

static hw__doing doing_of(const hw__coroutine *coroutine) {
    return coroutine->flags & HW__IS_HANDLER ? HW__DOING_EVENT : HW__DOING_TASK;
}

static hw__scope enter_scope(const hw__runner *runner, const hw__coroutine *coroutine) {
    return hw__activity_enter(runner->context.activity, doing_of(coroutine), coroutine->code->name);
}

static void release_wants(const hw__runner *runner, hw__coroutine *coroutine) {
    if (coroutine->wants.first != 0) {
        hw__wants_release(runner->context.content, &coroutine->wants);
    }
}

/* Runs a task's own code, up to its next yield. */
static inline void call(hw__wants **maker, hw__task_run *run) {
    hw__coroutine *coroutine = run->coroutine;
    *maker = &coroutine->wants;
    run->yield.hw__point = coroutine->point;
    run->yield.hw__wait = HW__TASK_EXITS;
    coroutine->code->resume(&run->yield, hw__coroutine_variables(coroutine));
    coroutine->point = run->yield.hw__point;
}

static inline void resume(hw__runner *runner, hw__task_run *run) {
    hw__wants **const maker = runner->context.maker;
    hw__wants *const outer_wants = *maker;
    runner->innermost = run;
    call(maker, run);
    runner->innermost = run->outer;
    *maker = outer_wants;
}

static inline void end_task(hw__runner *runner, hw__task *task, hw_task_end end) {
    hw__coroutine *coroutine = task->coroutine;
    task->phase = HW__PHASE_ENDED;
    runner->alive--;
    hw__schedule_dismiss(&runner->schedule, task);
    release_wants(runner, coroutine);
    if (task->cleanup) {
        task->cleanup(hw__coroutine_variables(coroutine), end, task->user);
    }
    if (task->event) {
        hw__dispatch_handler_ended(runner->dispatcher, task->event, end);
    }
    if (!(coroutine->flags & HW__IS_LISTED)) {
        hw__task_table_remove(&runner->table, task);
    }
}

HW__COLD static void kill_for(hw__runner *runner, hw__task *task, const char *mistake) {
    hw__fail(runner->context.reporter, HW_ERROR_STATE, "task \"%s\" was killed: %s",
             task->coroutine->code->name, mistake);
    end_task(runner, task, HW_TASK_KILLED);
}

HW__COLD static void kill_lost(hw__runner *runner, hw__task *task) {
    hw__fail(runner->context.reporter, HW_ERROR_STATE,
             "task \"%s\" was killed: it cannot resume at line %d, a yield inside a switch of its "
             "own; use if and else there",
             task->coroutine->code->name, (int)task->coroutine->point);
    end_task(runner, task, HW_TASK_KILLED);
}

/* Ends a task if its last run, or what was asked of it meanwhile, says so. */
static bool end_if_over(hw__runner *runner, hw__task *task, const hw_task *yield) {
    if (task->phase == HW__PHASE_KILL_ASKED) {
        end_task(runner, task, HW_TASK_KILLED);
    } else if (yield->hw__wait == HW__TASK_LOST && yield->hw__point != HW__TASK_STOP_POINT) {
        kill_lost(runner, task);
    } else if (yield->hw__wait == HW__TASK_EXITS || yield->hw__wait == HW__TASK_LOST) {
        const bool stopped = task->phase == HW__PHASE_STOPPING;
        end_task(runner, task, stopped ? HW_TASK_STOPPED : HW_TASK_COMPLETED);
    } else if (yield->hw__wait == HW__TASK_AWAITS_TASK && yield->hw__awaited.id == task->id) {
        kill_for(runner, task, "it awaits itself; give HW_AWAIT_TASK another task's handle");
    } else {
        return false;
    }
    return true;
}

static void begin_stop(hw__runner *runner, hw__task *task) {
    task->phase = HW__PHASE_STOPPING;
    task->coroutine->point = HW__TASK_STOP_POINT;
    hw__schedule_begin_stop(&runner->schedule, task);
}

/* Acts on how a run ended, which may be to resume at once. False if the task has ended. */
HW__NOINLINE static bool follow_up(hw__runner *runner, hw__task *task, hw__task_run *run) {
    while (!end_if_over(runner, task, &run->yield)) {
        if (task->phase == HW__PHASE_STOP_ASKED) {
            begin_stop(runner, task);
            release_wants(runner, task->coroutine);
            run->out_of_turn = true;
        } else {
            const bool awaits = run->yield.hw__wait == HW__TASK_AWAITS_TASK;
            hw__task *awaited =
                awaits ? hw__task_table_find(&runner->table, run->yield.hw__awaited) : NULL;
            if (!awaits || awaited) {
                hw__schedule_yield(&runner->schedule, task, &run->yield, awaited);
                return true;
            }
        }
        resume(runner, run);
    }
    return false;
}

/* False if the task has ended. */
static inline bool run_once(hw__runner *runner, hw__task *task, bool out_of_turn) {
    hw__task_run run = {.runner = runner,
                        .coroutine = task->coroutine,
                        .outer = runner->innermost,
                        .out_of_turn = out_of_turn};
    const hw__scope scope = enter_scope(runner, task->coroutine);
    release_wants(runner, task->coroutine);
    resume(runner, &run);
    bool alive = false;
    if (run.yield.hw__wait == HW__TASK_EXITS && task->phase == HW__PHASE_WORKING) {
        end_task(runner, task, HW_TASK_COMPLETED); /* as most handlers do in their first run */
    } else {
        alive = follow_up(runner, task, &run);
    }
    hw__activity_leave(runner->context.activity, scope);
    return alive;
}

static void run_out_of_turn(hw__runner *runner, hw__task *task) {
    if (run_once(runner, task, true)) {
        hw__schedule_place(&runner->schedule, task);
    }
}

/* ---- The pass ---- */

static void take_turn(hw__runner *runner, hw__task *task) {
    hw__schedule *schedule = &runner->schedule;
    for (uint32_t runs = 0; runs < task->max_catch_up && hw__schedule_is_due(schedule, task);
         runs++) {
        if (!run_once(runner, task, false)) {
            return;
        }
        if (task->period_ns == 0 || (task->coroutine->flags & HW__AWAITS_CONTENT)) {
            break;
        }
    }
    if (task->deadline_ns <= hw__schedule_now(schedule, task)) {
        kill_for(runner, task, "its stop block outlasted hw_task_desc.stop_timeout_ns");
    } else {
        hw__schedule_end_turn(schedule, task);
    }
}

static void take_unusual_turn(hw__runner *runner, hw__coroutine *coroutine) {
    hw__task *task = hw__task_of(&runner->table, coroutine);
    const uint32_t flags = coroutine->flags;
    if (flags & HW__IS_RESTING) {
        coroutine->flags &= ~(uint32_t)HW__IS_LISTED;
        if (task->phase == HW__PHASE_ENDED) {
            hw__task_table_remove(&runner->table, task);
        }
    } else if (!(flags & runner->schedule.still)) {
        coroutine->flags &= ~(uint32_t)HW__IS_LISTED;
        take_turn(runner, task);
    } else if (flags & HW__IS_LISTED) {
        hw__schedule_keep(&runner->schedule, coroutine);
    } else {
        hw__schedule_place(&runner->schedule, task);
    }
}

/* Of these flags, a task whose turn is usual has only HW__IS_LISTED. */
static uint32_t telling_flags(const hw__schedule *schedule) {
    return HW__IS_LISTED | HW__IS_RESTING | HW__AWAITS_CONTENT | HW__HAS_DEADLINE | schedule->still;
}

/* The usual turn, of a listed task that simply yields again, touches only its coroutine. This takes
 * such turns for as long as they are of one code, and returns false after one that ended otherwise.
 * Unless a task steers, nothing else changes the schedule, so all of it is read beforehand. */
HW__NOINLINE static bool take_usual_turns(hw__runner *runner, hw__task_run *run) {
    enum { PREFETCH_TURNS = 32 };
    hw__activity *const activity = runner->context.activity;
    hw__wants **const maker = runner->context.maker;
    hw__schedule *schedule = &runner->schedule;
    hw__coroutine *coroutine = run->coroutine;
    const hw__task_code *code = coroutine->code;
    const uint32_t telling = telling_flags(schedule);
    const int64_t last_order = hw__heap_least_key(&schedule->woken);
    hw__coroutine *const *following = schedule->ready.items + schedule->taken;
    const size_t most = schedule->ready.count - schedule->taken;

    hw__activity_set(activity, doing_of(coroutine), code->name);
    runner->steered = false;
    size_t taken = 0;
    bool usual;
    for (;; taken++) {
        release_wants(runner, coroutine);
        call(maker, run);
        usual = run->yield.hw__wait == HW__TASK_YIELDS && !runner->steered;
        if (!usual) {
            break;
        }
        if (taken + PREFETCH_TURNS < most) {
            __builtin_prefetch(following[taken + PREFETCH_TURNS]);
        } else if (taken == most) {
            break;
        }
        coroutine = following[taken];
        if (coroutine->code != code || (coroutine->flags & telling) != HW__IS_LISTED ||
            coroutine->order > last_order) {
            break;
        }
        schedule->turn = coroutine->order;
        run->coroutine = coroutine;
        hw__activity_beat(activity);
    }
    hw__schedule_keep_taken(schedule, (uint32_t)taken, usual);
    return usual;
}

static void take_turns_from(hw__runner *runner, hw__coroutine *first) {
    hw__wants **const maker = runner->context.maker;
    hw__wants *const outer_wants = *maker;
    hw__task_run run = {.runner = runner, .coroutine = first};
    runner->innermost = &run;
    const bool all_usual = take_usual_turns(runner, &run);
    runner->innermost = NULL;
    *maker = outer_wants;
    if (!all_usual) {
        hw__task *task = hw__task_of(&runner->table, run.coroutine);
        run.coroutine->flags &= ~(uint32_t)HW__IS_LISTED;
        if (follow_up(runner, task, &run)) {
            hw__schedule_end_turn(&runner->schedule, task);
        }
    }
}

static void take_turns(hw__runner *runner) {
    const bool traced = runner->context.activity->spans != NULL;
    for (hw__coroutine *next; (next = hw__schedule_take_next(&runner->schedule));) {
        if (!traced && (next->flags & telling_flags(&runner->schedule)) == HW__IS_LISTED) {
            take_turns_from(runner, next);
        } else {
            take_unusual_turn(runner, next);
        }
    }
}

void hw__runner_pass(hw__runner *runner) {
    const hw__schedule *schedule = &runner->schedule;
    if (schedule->freezes == 0 && schedule->ready.count + schedule->woken.entries.count > 0) {
        hw__activity *activity = runner->context.activity;
        const hw__scope scope = hw__activity_enter(activity, HW__DOING_ENGINE, "tasks");
        take_turns(runner);
        hw__activity_leave(activity, scope);
    }
    hw__schedule_end_pass(&runner->schedule);
}

/* ---- Starting ---- */

/* A task that has ended keeps its record while it is listed, so records are what need room. */
static bool reserve_one_more(hw__runner *runner) {
    const uint32_t count = runner->table.records.count + 1;
    if (count > runner->reserved &&
        !hw__schedule_reserve(&runner->schedule, runner->context.allocator, count)) {
        return false;
    }
    runner->reserved = count;
    return true;
}

HW__COLD static void report_no_start(const hw__runner *runner, const char *name) {
    hw__reporter *reporter = runner->context.reporter;
    if (runner->alive == runner->max_tasks) {
        hw__fail_once(reporter, HW_ERROR_LIMIT,
                      "task \"%s\" cannot start: %u are alive; raise limits.max_tasks", name,
                      runner->alive);
    } else if (runner->depth == runner->max_depth) {
        hw__fail_once(reporter, HW_ERROR_LIMIT,
                      "task \"%s\" cannot start inside %u other starts; yield first, or raise "
                      "limits.max_task_depth",
                      name, runner->depth);
    } else {
        hw__fail(reporter, HW_ERROR_MEMORY, "task \"%s\" cannot start: out of memory", name);
    }
}

hw__task *hw__runner_create(hw__runner *runner, const hw__task_code *code, const hw_task_desc *desc,
                            hw_bytes first_values, hw_event *event) {
    const bool has_room = runner->alive < runner->max_tasks && runner->depth < runner->max_depth &&
                          reserve_one_more(runner);
    hw__task *task =
        has_room ? hw__task_table_add(&runner->table, runner->context.allocator, code) : NULL;
    if (!task) {
        report_no_start(runner, code->name);
        return NULL;
    }
    char *variables = hw__coroutine_variables(task->coroutine);
    if (first_values.size > 0) {
        memcpy(variables, first_values.data, first_values.size);
    }
    if (first_values.size < code->variables_size) {
        memset(variables + first_values.size, 0, code->variables_size - first_values.size);
    }
    task->phase = HW__PHASE_WORKING;
    task->clock = desc->clock;
    task->period_ns = desc->period_ns;
    task->stop_timeout_ns = HW__OR(desc->stop_timeout_ns, DEFAULT_STOP_TIMEOUT_NS);
    task->max_catch_up = HW__OR(desc->max_catch_up, DEFAULT_MAX_CATCH_UP);
    task->cleanup = desc->cleanup;
    task->user = desc->user;
    task->event = event;
    task->coroutine->flags = event ? HW__IS_HANDLER : 0;
    hw__schedule_admit(&runner->schedule, task);
    runner->alive++;
    return task;
}

void hw__runner_start(hw__runner *runner, hw__task *task) {
    runner->depth++;
    run_out_of_turn(runner, task);
    runner->depth--;
}

/* ---- Steering ---- */

/* A task in the middle of a run is looked at afresh when that ends. */
static bool is_running(const hw__runner *runner, const hw__task *task) {
    for (const hw__task_run *run = runner->innermost; run; run = run->outer) {
        if (run->coroutine == task->coroutine) {
            return true;
        }
    }
    return false;
}

static void end_as_asked(hw__runner *runner, hw__task *task) {
    if (task->phase == HW__PHASE_STOP_ASKED) {
        begin_stop(runner, task);
        run_out_of_turn(runner, task);
    } else {
        const hw__scope scope = enter_scope(runner, task->coroutine);
        end_task(runner, task, HW_TASK_KILLED);
        hw__activity_leave(runner->context.activity, scope);
    }
}

/* Stop blocks and cleanups may end further tasks without limit, but the stack has one. So the
 * deepest ending that is allowed takes over those that are asked for inside it. */
static void ask_to_end(hw__runner *runner, hw__task *task, hw__task_phase asked) {
    const bool seen_to = task->phase == HW__PHASE_STOP_ASKED ||
                         task->phase == HW__PHASE_KILL_ASKED || is_running(runner, task);
    task->phase = asked;
    if (seen_to) {
        return;
    }
    task->next_postponed = NULL;
    *(runner->postponed ? &runner->last_postponed->next_postponed : &runner->postponed) = task;
    runner->last_postponed = task;
    if (runner->endings == runner->max_endings) {
        return;
    }
    runner->endings++;
    while (runner->postponed) {
        hw__task *next = runner->postponed;
        runner->postponed = next->next_postponed;
        end_as_asked(runner, next);
    }
    runner->endings--;
}

void hw__runner_stop(hw__runner *runner, hw__task *task) {
    if (task->phase == HW__PHASE_WORKING) {
        task->paused = false;
        ask_to_end(runner, task, HW__PHASE_STOP_ASKED);
    }
}

void hw__runner_kill(hw__runner *runner, hw__task *task) {
    ask_to_end(runner, task, HW__PHASE_KILL_ASKED);
}

void hw__runner_kill_all(hw__runner *runner) {
    for (uint32_t index = 0; index < runner->table.records.count; index++) {
        hw__task *task = runner->table.records.items[index];
        if (task->phase != HW__PHASE_ENDED) {
            hw__runner_kill(runner, task);
        }
    }
}

void hw__runner_set_paused(hw__runner *runner, hw__task *task, bool paused) {
    if (paused != task->paused) {
        hw__schedule_set_paused(&runner->schedule, task, paused);
        if (!is_running(runner, task)) {
            hw__schedule_place(&runner->schedule, task);
        }
    }
}

void hw__runner_set_period(hw__runner *runner, hw__task *task, hw_ns period_ns) {
    if (period_ns != task->period_ns) {
        const bool running = is_running(runner, task);
        hw__schedule_set_period(&runner->schedule, task, period_ns, running);
        if (!running) {
            hw__schedule_place(&runner->schedule, task);
        }
    }
}

void hw__runner_free(hw__runner *runner) {
    hw__schedule_free(&runner->schedule, runner->context.allocator);
    hw__task_table_free(&runner->table, runner->context.allocator);
}
