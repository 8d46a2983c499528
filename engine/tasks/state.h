/* The parts of hw__tasks, for the files that hold its public functions. */
#pragma once

#include "engine/tasks/dispatch.h"
#include "engine/tasks/tasks.h"

struct hw__tasks {
    /* Any thread. */
    hw__inbox inbox;
    /* As a type's `unreported`, for all firings. It is set last, and publishes the type's. */
    _Atomic uint32_t unreported;

    /* The updater's. */
    hw__runner runner;
    hw__dispatcher dispatcher;
    bool closed;
};

/** Any thread: reports a firing that the inbox has refused, and returns its code. */
hw_result hw__tasks_refuse(hw__tasks *tasks, hw__firing firing, const hw_event *event,
                           bool on_updater);

/** Logs the firings that other threads were refused. */
void hw__tasks_report_refusals(hw__tasks *tasks);
