/* The parts of hw__tasks, for the files that hold its public functions. */
#pragma once

#include "engine/tasks/dispatch.h"
#include "engine/tasks/tasks.h"

struct hw__tasks {
    /* Any thread. */
    hw__inbox inbox;
    /* For each way to refuse a firing, the id of a type that it has happened to on another thread
     * than the updater, with the top bit set; or zero. Orders nothing. */
    _Atomic uint64_t unreported[HW__FIRING_KINDS];

    /* The updater's. */
    hw__runner runner;
    hw__dispatcher dispatcher;
    bool closed;
};

/** Lets a public function, named `where`, change tasks: HW_OK, or the error that it has reported.
 */
hw_result hw__tasks_enter(hw_engine *engine, const char *where);

/** Checks all of a task's descriptor but `variables`. `prefix` comes before a field's name. */
hw_result hw__tasks_check_desc(hw_engine *engine, const hw_task_desc *desc, const char *where,
                               const char *prefix);

/** Logs the firings that other threads were refused. */
void hw__tasks_report_refusals(hw__tasks *tasks);
