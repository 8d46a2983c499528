/* Finds threads that have stopped making progress, from their activity records and the time alone.
 */
#pragma once

#include "threads/activity.h"

/** A thread, as the watchdog last saw it. Begin with all zero but `activity`. */
typedef struct hw__watched {
    const hw__activity *activity;
    uint64_t beats;
    hw__doing doing;
    const char *name;
    hw_ns still_ns; /* how long it has been seen to make no progress */
    bool reported;  /* since it last made progress */
} hw__watched;

typedef struct hw__watchdog {
    hw_ns limit_ns;
    hw_logger logger;
    hw__watched *threads;
    uint32_t thread_count;
    hw_ns checked_ns; /* the time of the last check */
} hw__watchdog;

/** The longest time to leave between checks. */
hw_ns hw__watchdog_period_ns(const hw__watchdog *watchdog);

/** Logs each thread, or circle of threads that wait for each other, that has newly stood still for
 *  the limit. A thread that waits for another is otherwise never the one to blame. */
void hw__watchdog_check(hw__watchdog *watchdog, hw_ns now_ns);
