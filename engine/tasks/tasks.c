#include "engine/tasks/state.h"

#include "base/common.h"

enum { DEFAULT_MAX_TASKS = 1 << 22, DEFAULT_MAX_TASK_DEPTH = 64, DEFAULT_MAX_EVENT_TYPES = 256 };
enum { LEAST_MAX_ENDINGS = 256 };

hw__tasks *hw__tasks_create(const hw__task_context *context, const hw_limits *limits) {
    const hw_allocator *allocator = context->allocator;
    hw__tasks *tasks = HW__NEW(allocator, hw__tasks);
    if (!tasks) {
        return NULL;
    }
    tasks->runner = (hw__runner){
        .context = *context,
        .dispatcher = &tasks->dispatcher,
        .max_tasks = HW__OR(limits->max_tasks, DEFAULT_MAX_TASKS),
        .max_depth = HW__OR(limits->max_task_depth, DEFAULT_MAX_TASK_DEPTH),
        .max_endings = HW__MAX(limits->max_task_depth, LEAST_MAX_ENDINGS),
    };
    hw__schedule_init(&tasks->runner.schedule);
    tasks->dispatcher.runner = &tasks->runner;
    const uint32_t max_types = HW__OR(limits->max_event_types, DEFAULT_MAX_EVENT_TYPES);
    if (!hw__inbox_init(&tasks->inbox, allocator, max_types)) {
        hw__tasks_destroy(tasks);
        return NULL;
    }
    return tasks;
}

void hw__tasks_close(hw__tasks *tasks) {
    tasks->closed = true;
    hw__tasks_report_refusals(tasks);
    hw__dispatch_discard_all(&tasks->dispatcher, hw__inbox_close(&tasks->inbox));
    hw__runner_kill_all(&tasks->runner);
}

void hw__tasks_destroy(hw__tasks *tasks) {
    if (tasks) {
        const hw_allocator *allocator = tasks->runner.context.allocator;
        hw__inbox_free(&tasks->inbox, allocator);
        hw__runner_free(&tasks->runner);
        hw__free(allocator, tasks);
    }
}

void hw__tasks_begin_frame(hw__tasks *tasks) {
    hw__runner *runner = &tasks->runner;
    hw__schedule_begin_frame(&runner->schedule, runner->context.time);
}

void hw__tasks_dispatch_events(hw__tasks *tasks) {
    hw__tasks_report_refusals(tasks);
    hw__dispatch(&tasks->dispatcher, hw__inbox_take(&tasks->inbox));
}

void hw__tasks_run(hw__tasks *tasks) {
    hw__runner_pass(&tasks->runner);
    hw__dispatch_catch_up(&tasks->dispatcher);
}

hw_ns hw__tasks_idle_ns(hw__tasks *tasks) {
    const hw_ns idle_ns = hw__schedule_rest(&tasks->runner.schedule);
    const bool has_events = tasks->dispatcher.startable || hw__inbox_has_events(&tasks->inbox);
    return has_events ? 0 : idle_ns;
}
