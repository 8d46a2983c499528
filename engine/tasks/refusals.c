/* The messages for firings that were refused. */
#include "engine/tasks/state.h"

#include "base/common.h"

static hw_result result_of(hw__firing firing) {
    static const hw_result results[HW__FIRING_KINDS] = {
        [HW__FIRING_NO_EVENT] = HW_ERROR_ARGUMENT,   [HW__FIRING_NO_TYPE] = HW_ERROR_STALE,
        [HW__FIRING_BAD_POLICY] = HW_ERROR_ARGUMENT, [HW__FIRING_BAD_DATA] = HW_ERROR_ARGUMENT,
        [HW__FIRING_FULL] = HW_ERROR_LIMIT,          [HW__FIRING_CLOSED] = HW_ERROR_STATE,
    };
    return results[firing];
}

static void report_refusal(hw__tasks *tasks, hw__firing firing, const hw__event_type *type) {
    hw__reporter *reporter = tasks->runner.context.reporter;
    const hw_result code = result_of(firing);
    if (firing == HW__FIRING_NO_EVENT) {
        hw__fail_once(reporter, code, "hw_event_fire: event is NULL");
    } else if (firing == HW__FIRING_NO_TYPE || !type) {
        hw__fail_once(reporter, code, "hw_event_fire: type is not from hw_event_type_add");
    } else if (firing == HW__FIRING_BAD_POLICY) {
        hw__fail_once(reporter, code, "hw_event_fire: the policy of a \"%s\" is not an hw_policy",
                      type->desc.name);
    } else if (firing == HW__FIRING_BAD_DATA) {
        hw__fail_once(reporter, code,
                      "hw_event_fire: the data of a \"%s\" must be empty or %zu bytes, the type's "
                      "data_size",
                      type->desc.name, type->desc.data_size);
    } else if (firing == HW__FIRING_FULL) {
        hw__fail_once(reporter, code,
                      "hw_event_fire: %u \"%s\" events have not ended; raise the type's max_events "
                      "or limits.max_events",
                      type->desc.max_events, type->desc.name);
    } else {
        hw__fail_once(reporter, code, "hw_event_fire: a \"%s\" came after the engine closed",
                      type->desc.name);
    }
}

static void report_each(hw__tasks *tasks, uint32_t firings, const hw__event_type *type) {
    for (hw__firing firing = HW__FIRING_NO_EVENT; firing < HW__FIRING_KINDS; firing++) {
        if (firings & 1u << firing) {
            report_refusal(tasks, firing, type);
        }
    }
}

void hw__tasks_report_refusals(hw__tasks *tasks) {
    enum { WITH_NO_TYPE = 1 << HW__FIRING_NO_EVENT | 1 << HW__FIRING_NO_TYPE };
    if (atomic_load_explicit(&tasks->unreported, memory_order_relaxed) == 0) {
        return;
    }
    report_each(tasks, atomic_exchange(&tasks->unreported, 0) & WITH_NO_TYPE, NULL);
    for (uint32_t i = 0; i < atomic_load(&tasks->inbox.type_count); i++) {
        hw__event_type *type = tasks->inbox.types[i];
        report_each(tasks, atomic_exchange(&type->unreported, 0), type);
    }
}

/* The logger may take a lock, so any other thread leaves its message to the updater. */
HW__COLD hw_result hw__tasks_refuse(hw__tasks *tasks, hw__firing firing, const hw_event *event,
                                    bool on_updater) {
    hw__event_type *type = event ? hw__inbox_type(&tasks->inbox, event->type) : NULL;
    if (on_updater) {
        report_refusal(tasks, firing, type);
        return result_of(firing);
    }
    if (type) {
        atomic_fetch_or(&type->unreported, 1u << firing);
    }
    atomic_fetch_or(&tasks->unreported, 1u << firing);
    return result_of(firing);
}
