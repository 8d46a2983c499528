/* The functions of <headway/event.h>: they check the thread and the arguments, and pass them on. */
#include "engine/api/task.h"

enum { DEFAULT_MAX_EVENTS = 4096 };

static hw_result check_type_desc(hw_engine *engine, const hw_event_type_desc *desc,
                                 const char *where) {
    hw__reporter *reporter = &engine->updater.reporter;
    const hw__inbox *inbox = &engine->updater.tasks->inbox;
    if (!desc) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "%s: desc is NULL", where);
    }
    if (hw__tasks_check_desc(engine, &desc->handler, where, "handler.") != HW_OK) {
        return HW_ERROR_ARGUMENT;
    }
    if (desc->handler.variables.size > 0) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT,
                        "%s: handler.variables must be empty; they come from each event's data",
                        where);
    }
    const hw__task_code *code = desc->handler.task();
    if (desc->data_size > code->variables_size) {
        return hw__fail(
            reporter, HW_ERROR_ARGUMENT,
            "%s: data_size is %zu, but the variables of task \"%s\" hold only %zu bytes", where,
            desc->data_size, code->name, code->variables_size);
    }
    if (atomic_load(&inbox->type_count) == inbox->max_types) {
        return hw__fail(reporter, HW_ERROR_LIMIT,
                        "%s: there are %u types already; raise limits.max_event_types", where,
                        inbox->max_types);
    }
    return HW_OK;
}

hw_event_type hw_event_type_add(hw_engine *engine, const hw_event_type_desc *desc) {
    hw_event_type type = {0};
    if (hw__tasks_enter(engine, __func__) != HW_OK ||
        check_type_desc(engine, desc, __func__) != HW_OK) {
        return type;
    }
    const hw_allocator *allocator = &engine->desc.allocator;
    const hw__task_code *code = desc->handler.task();
    const uint32_t max_events = HW__OR(engine->desc.limits.max_events, DEFAULT_MAX_EVENTS);
    hw_event_type_desc complete = *desc;
    complete.name =
        hw__names_keep(&engine->updater.names, allocator, HW__OR(desc->name, code->name));
    complete.data_size = HW__OR(desc->data_size, code->variables_size);
    complete.max_events = HW__OR(desc->max_events, max_events);
    if (complete.name) {
        type = hw__inbox_add_type(&engine->updater.tasks->inbox, allocator, &complete);
    }
    if (type.id == 0) {
        hw__fail_memory(&engine->updater.reporter, __func__);
    }
    return type;
}

hw_result hw_event_fire(hw_engine *engine, const hw_event *event) {
    const bool on_updater = hw__is_updater(engine);
    if (!on_updater && hw__chunk_of_caller(engine)) {
        hw__refuse_updater(engine, __func__); /* the order would follow the threads' timing */
        return HW_ERROR_THREAD;
    }
    const hw__firing firing = hw__inbox_fire(&engine->updater.tasks->inbox, event, on_updater);
    if (firing != HW__FIRING_ACCEPTED) {
        return hw__tasks_refuse(engine->updater.tasks, firing, event, on_updater);
    }
    if (!on_updater || engine->updater.tasks->runner.schedule.resting) {
        hw_engine_wake(engine);
    }
    return HW_OK;
}

const hw_event *hw_task_event(const hw_task *task) {
    return hw__running_task(task)->event;
}

static hw__event_type *find_type(hw_engine *engine, hw_event_type handle, const char *where) {
    hw__event_type *type = hw__inbox_type(&engine->updater.tasks->inbox, handle);
    if (!type) {
        hw__fail(&engine->updater.reporter, HW_ERROR_STALE,
                 "%s: type is not from hw_event_type_add", where);
    }
    return type;
}

hw_result hw_event_stop_lane(hw_engine *engine, hw_event_type type, uint64_t key) {
    const hw_result result = hw__tasks_enter(engine, __func__);
    if (result != HW_OK) {
        return result;
    }
    hw__event_type *found = find_type(engine, type, __func__);
    if (!found) {
        return HW_ERROR_STALE;
    }
    hw__dispatch_stop_lane(&engine->updater.tasks->dispatcher, found, key);
    return HW_OK;
}

bool hw_event_lane_is_busy(hw_engine *engine, hw_event_type type, uint64_t key) {
    const hw__event_type *found =
        hw__on_updater(engine, __func__) ? find_type(engine, type, __func__) : NULL;
    return found && hw__lanes_is_busy(&found->lanes, key);
}

uint32_t hw_event_list(hw_engine *engine, hw_event_info *infos, uint32_t capacity) {
    if (!hw__on_updater(engine, __func__)) {
        return 0;
    }
    const hw__tasks *tasks = engine->updater.tasks;
    const hw__event *event = tasks->dispatcher.oldest;
    for (uint32_t i = 0; infos && event && i < capacity; i++, event = event->newer) {
        infos[i] = (hw_event_info){event->fired, event->type->desc.name, event->handler};
    }
    return tasks->dispatcher.listed;
}

hw_event_stats hw_event_type_stats(hw_engine *engine, hw_event_type type) {
    const bool allowed = hw__may_read_stats(engine, __func__);
    const hw__event_type *found = allowed ? find_type(engine, type, __func__) : NULL;
    if (!found) {
        return (hw_event_stats){0};
    }
    hw_event_stats stats = found->stats;
    stats.refused = atomic_load_explicit(&found->refused, memory_order_relaxed);
    return stats;
}
