/* The functions of <headway/task.h>: they check the thread and the arguments, and pass them on. */
#include "engine/api/task.h"

hw_result hw__tasks_enter(hw_engine *engine, const char *where) {
    if (!hw__on_updater(engine, where)) {
        return hw__refusal(engine);
    }
    if (engine->updater.tasks->closed) {
        return hw__fail(&engine->updater.reporter, HW_ERROR_STATE, "%s: the engine is closing",
                        where);
    }
    engine->updater.tasks->runner.steered = true;
    if (engine->updater.tasks->runner.schedule.resting) {
        hw_engine_wake(engine);
    }
    return HW_OK;
}

hw_engine *hw_task_engine(const hw_task *task) {
    return hw_task_frame(task)->engine;
}

hw_frame *hw_task_frame(const hw_task *task) {
    return hw__task_run_of(task)->runner->context.frame;
}

hw_task_id hw_task_self(const hw_task *task) {
    return (hw_task_id){hw__running_task(task)->id};
}

void *hw_task_user(const hw_task *task) {
    return hw__running_task(task)->user;
}

hw_ns hw_task_delta_ns(const hw_task *task) {
    const hw__task_run *run = hw__task_run_of(task);
    const hw__task *record = hw__running_task(task);
    const hw_ns frame_ns = run->runner->schedule.clocks[record->clock].delta_ns;
    return run->out_of_turn ? 0 : HW__OR(record->period_ns, frame_ns);
}

double hw_task_delta_s(const hw_task *task) {
    return hw__seconds(hw_task_delta_ns(task));
}

static const char *fault_in(const hw_task_desc *desc) {
    if (!desc->task) {
        return "task is NULL; give it the name of an HW_TASK";
    }
    if (desc->task()->variables_size > HW__MAX_VARIABLES_SIZE) {
        return "task has more than 1 GiB of variables; keep a pointer in them instead";
    }
    if (desc->period_ns < 0) {
        return "period_ns is negative; zero is once a frame";
    }
    if (desc->stop_timeout_ns < 0) {
        return "stop_timeout_ns is negative; HW_FOREVER is none";
    }
    return (uint32_t)desc->clock > HW_TASK_SIM_TIME ? "clock is not an hw_task_clock" : NULL;
}

hw_result hw__tasks_check_desc(hw_engine *engine, const hw_task_desc *desc, const char *where,
                               const char *prefix) {
    const char *fault = desc ? fault_in(desc) : "desc is NULL";
    return fault ? hw__fail(&engine->updater.reporter, HW_ERROR_ARGUMENT, "%s: %s%s", where, prefix,
                            fault)
                 : HW_OK;
}

hw_task_id hw_task_start(hw_engine *engine, const hw_task_desc *desc) {
    if (hw__tasks_enter(engine, __func__) != HW_OK ||
        hw__tasks_check_desc(engine, desc, __func__, "") != HW_OK) {
        return (hw_task_id){0};
    }
    const hw__task_code *code = desc->task();
    const size_t size = desc->variables.data ? desc->variables.size : 0;
    if (desc->variables.size > 0 && (size == 0 || size != code->variables_size)) {
        hw__fail(
            &engine->updater.reporter, HW_ERROR_ARGUMENT,
            "%s: variables holds %zu bytes, but task \"%s\" has %zu; pass HW_BYTES of its type",
            __func__, size, code->name, code->variables_size);
        return (hw_task_id){0};
    }
    hw__runner *runner = &engine->updater.tasks->runner;
    hw__task *task = hw__runner_create(runner, code, desc, desc->variables, NULL);
    if (!task) {
        return (hw_task_id){0};
    }
    const hw_task_id id = {task->id};
    hw__runner_start(runner, task);
    return id;
}

static hw_result end_with(hw_engine *engine, hw_task_id id, void (*end)(hw__runner *, hw__task *),
                          const char *where) {
    if (!hw__on_updater(engine, where)) {
        return hw__refusal(engine);
    }
    hw__task *task = hw__task_table_find(&engine->updater.tasks->runner.table, id);
    if (!task) {
        return HW_ERROR_STALE;
    }
    const hw_result result = hw__tasks_enter(engine, where);
    if (result == HW_OK) {
        end(&engine->updater.tasks->runner, task);
    }
    return result;
}

hw_result hw_task_stop(hw_engine *engine, hw_task_id id) {
    return end_with(engine, id, hw__runner_stop, __func__);
}

hw_result hw_task_kill(hw_engine *engine, hw_task_id id) {
    return end_with(engine, id, hw__runner_kill, __func__);
}

static hw_result find_task(hw_engine *engine, hw_task_id id, const char *where, hw__task **task) {
    const hw_result result = hw__tasks_enter(engine, where);
    *task = result == HW_OK ? hw__task_table_find(&engine->updater.tasks->runner.table, id) : NULL;
    if (result != HW_OK || *task) {
        return result;
    }
    return hw__fail(&engine->updater.reporter, HW_ERROR_STALE,
                    "%s: the task has ended, or its handle is zero; see hw_task_get_state", where);
}

hw_result hw_task_set_paused(hw_engine *engine, hw_task_id id, bool paused) {
    hw__task *task;
    const hw_result result = find_task(engine, id, __func__, &task);
    if (task) {
        hw__runner_set_paused(&engine->updater.tasks->runner, task, paused);
    }
    return result;
}

hw_result hw_task_set_period(hw_engine *engine, hw_task_id id, hw_ns period_ns) {
    hw__task *task;
    const hw_result result = find_task(engine, id, __func__, &task);
    if (task && period_ns < 0) {
        return hw__fail(&engine->updater.reporter, HW_ERROR_ARGUMENT,
                        "%s: period_ns is negative for task \"%s\"; zero is once a frame", __func__,
                        task->coroutine->code->name);
    }
    if (task) {
        hw__runner_set_period(&engine->updater.tasks->runner, task, period_ns);
    }
    return result;
}

hw_task_state hw_task_get_state(hw_engine *engine, hw_task_id id) {
    const hw__task *task = hw__on_updater(engine, __func__)
                               ? hw__task_table_find(&engine->updater.tasks->runner.table, id)
                               : NULL;
    if (!task) {
        return HW_TASK_ENDED;
    }
    if (task->phase != HW__PHASE_WORKING) {
        return HW_TASK_STOPPING;
    }
    return task->paused ? HW_TASK_PAUSED : HW_TASK_ACTIVE;
}

uint32_t hw_task_count(hw_engine *engine) {
    return hw__on_updater(engine, __func__) ? engine->updater.tasks->runner.alive : 0;
}

hw_result hw_task_freeze_all(hw_engine *engine) {
    const hw_result result = hw__tasks_enter(engine, __func__);
    if (result == HW_OK) {
        hw__schedule *schedule = &engine->updater.tasks->runner.schedule;
        hw__schedule_set_freezes(schedule, schedule->freezes + 1);
    }
    return result;
}

hw_result hw_task_thaw_all(hw_engine *engine) {
    const hw_result result = hw__tasks_enter(engine, __func__);
    if (result != HW_OK) {
        return result;
    }
    hw__schedule *schedule = &engine->updater.tasks->runner.schedule;
    if (schedule->freezes == 0) {
        return hw__fail(&engine->updater.reporter, HW_ERROR_STATE,
                        "%s: tasks are not frozen; thaw once for each hw_task_freeze_all",
                        __func__);
    }
    hw__schedule_set_freezes(schedule, schedule->freezes - 1);
    if (schedule->freezes == 0 && schedule->still_at_start & HW__ON_REAL_TIME) {
        hw_engine_wake(engine); /* this frame began frozen, and content may have come meanwhile */
    }
    return HW_OK;
}
