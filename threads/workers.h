/* Threads that share a number of jobs with their caller, and sleep in between. Jobs are taken as
 * threads come free, so the caller never waits for a worker that has not begun one. */
#pragma once

#include "threads/activity.h"
#include "threads/semaphore.h"
#include "threads/thread.h"

typedef struct hw__jobs {
    uint32_t count;
    void (*run)(void *context, uint32_t job);
    void *context;
    hw__doing doing; /* these two are for the trace and the watchdog */
    const char *name;
} hw__jobs;

typedef struct hw__worker {
    struct hw__workers *all;
    hw__thread thread;
    hw__activity activity;
    hw_ns busy_ns; /* its own while it has jobs, and otherwise the caller's */
    char apart[64];
} hw__worker;

/** It has one caller at a time. */
typedef struct hw__workers {
    /* The caller's. */
    hw__worker *each;
    uint32_t count;   /* of `each` */
    uint32_t running; /* the first so many */
    bool was_started;

    /* `begin` publishes `jobs` to the workers, and `end` what they have done to the caller. */
    const hw__jobs *jobs; /* NULL tells a worker to exit */
    hw__semaphore begin, end;
    _Atomic uint32_t next_job; /* orders nothing */
} hw__workers;

/** Makes the workers' records, but no thread. False if there is no memory. */
bool hw__workers_init(hw__workers *workers, const hw_allocator *allocator, uint32_t count,
                      hw_ns spin_ns);
void hw__workers_free(hw__workers *workers, const hw_allocator *allocator);

/** Starts the threads, the first time. If the system refuses one, that is reported, and those
 *  before it do the work. */
void hw__workers_start(hw__workers *workers, hw__reporter *reporter);

/** Joins the threads. From then on, as before they start, the caller does every job. */
void hw__workers_stop(hw__workers *workers);

/** Returns when every job is done. `activity` is the caller's. */
void hw__workers_run(hw__workers *workers, const hw__jobs *jobs, hw__activity *activity);

/** The time that they have worked since the last call, on the system's clock. */
hw_ns hw__workers_take_busy_ns(hw__workers *workers);
