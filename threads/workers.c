#include "threads/workers.h"

#include "base/common.h"

#include <stdio.h>

bool hw__workers_init(hw__workers *workers, const hw_allocator *allocator, uint32_t count,
                      hw_ns spin_ns) {
    workers->begin.spin_ns = workers->end.spin_ns = spin_ns;
    workers->each = HW__NEW_ARRAY(allocator, hw__worker, count);
    workers->count = workers->each ? count : 0;
    for (uint32_t i = 0; i < workers->count; i++) {
        hw__worker *worker = &workers->each[i];
        worker->all = workers;
        snprintf(worker->activity.thread_name, sizeof worker->activity.thread_name, "worker %u",
                 (uint16_t)i);
    }
    return workers->each != NULL;
}

void hw__workers_free(hw__workers *workers, const hw_allocator *allocator) {
    hw__free(allocator, workers->each);
}

static void take_jobs(hw__workers *workers, hw__activity *activity) {
    const hw__jobs *jobs = workers->jobs;
    const hw__scope scope = hw__activity_enter(activity, jobs->doing, jobs->name);
    for (;;) {
        const uint32_t job = atomic_fetch_add_explicit(&workers->next_job, 1, memory_order_relaxed);
        if (job >= jobs->count) {
            break;
        }
        jobs->run(jobs->context, job);
        hw__activity_beat(activity);
    }
    hw__activity_leave(activity, scope);
}

static void worker_main(void *argument) {
    hw__worker *worker = argument;
    hw__workers *workers = worker->all;
    while (hw__semaphore_wait(&workers->begin, HW_FOREVER) && workers->jobs) {
        const hw_ns start_ns = hw__os_now();
        take_jobs(workers, &worker->activity);
        worker->busy_ns += hw__os_now() - start_ns;
        hw__semaphore_post(&workers->end);
    }
}

void hw__workers_start(hw__workers *workers, hw__reporter *reporter) {
    for (; !workers->was_started && workers->running < workers->count; workers->running++) {
        hw__worker *worker = &workers->each[workers->running];
        if (hw__thread_start(&worker->thread, worker->activity.thread_name, worker_main, worker,
                             reporter) != HW_OK) {
            break;
        }
    }
    workers->was_started = true;
}

static void wake(hw__workers *workers, const hw__jobs *jobs, uint32_t count) {
    workers->jobs = jobs;
    atomic_store_explicit(&workers->next_job, 0, memory_order_relaxed);
    for (uint32_t i = 0; i < count; i++) {
        hw__semaphore_post(&workers->begin);
    }
}

void hw__workers_stop(hw__workers *workers) {
    wake(workers, NULL, workers->running);
    while (workers->running > 0) {
        hw__thread_join(&workers->each[--workers->running].thread);
    }
    workers->was_started = true;
}

void hw__workers_run(hw__workers *workers, const hw__jobs *jobs, hw__activity *activity) {
    uint32_t helpers = HW__MIN(workers->running, HW__MAX(jobs->count, 1) - 1);
    wake(workers, jobs, helpers);
    take_jobs(workers, activity);
    while (helpers > 0 && hw__semaphore_try_wait(&workers->begin)) {
        helpers--; /* it has not come, and there is nothing left for it */
    }
    if (helpers > 0) {
        const hw__scope scope = hw__activity_enter(activity, HW__DOING_WAIT, "workers");
        while (helpers-- > 0) {
            hw__semaphore_wait(&workers->end, HW_FOREVER);
        }
        hw__activity_leave(activity, scope);
    }
}

hw_ns hw__workers_take_busy_ns(hw__workers *workers) {
    hw_ns busy_ns = 0;
    for (uint32_t i = 0; i < workers->running; i++) {
        busy_ns += workers->each[i].busy_ns;
        workers->each[i].busy_ns = 0;
    }
    return busy_ns;
}
