/* The loader threads, and the queues between them and the frame threads.
 *
 * Loaders mostly run at the lowest priority, so a frame must never wait for one. Nothing that they
 * share with a frame thread has a lock, they do not log, and whatever they allocate they also free,
 * since freeing takes the lock of the heap that a block came from. */
#pragma once

#include "loader/content.h"
#include "loader/priority.h"
#include "loader/requests.h"
#include "loader/staging.h"
#include "threads/thread.h"

typedef struct hw__loader {
    /* Set before it starts. */
    struct hw__loaders *team;
    uint32_t index;
    hw__thread thread;

    /* Its own, on whichever of its threads is at work. */
    hw__thread_id id;
    hw__reporter reporter;
    hw__activity activity;
    hw__staging staging;
    hw__priority priority;
    hw__arena traced_names;

    /* For the render thread to read. */
    _Atomic hw__os_thread lowest; /* its thread of the lowest priority, or zero; orders nothing */
    _Atomic int64_t busy_ledger;  /* see hw__loaders_busy_ns; orders nothing */
} hw__loader;

typedef struct hw__loaders {
    /* Set once. */
    hw__resources *resources;
    hw__uploads *uploads;
    hw_logger logger;
    hw__loader *each;
    uint32_t count;
    void (*wake)(void *context);
    void *context;

    /* To the loaders, who sleep on `work`. */
    hw__requests requests;
    hw__queue to_free; /* staging memory */
    hw__semaphore work;
    _Atomic bool stopping; /* published by `work` */
    _Atomic bool hurried;  /* frames are waiting for them; orders nothing */

    /* From them. `news` is for a thread that has nothing else to wait on. */
    hw__queue results;
    hw__queue undone;
    hw__semaphore news;

    _Atomic uint32_t in_flight; /* requested and not yet in `results`; falls after the push */
} hw__loaders;

/** False if there is no memory; free them either way. */
bool hw__loaders_init(hw__loaders *loaders, const hw__content_desc *desc, hw__content_type *types);
hw_result hw__loaders_start(hw__loaders *loaders, hw__reporter *reporter);

/** Joins the threads, which must have no load left. */
void hw__loaders_stop(hw__loaders *loaders);
void hw__loaders_free(hw__loaders *loaders);

/** Updater: says whether frames can do nothing but wait for the loaders. */
static inline void hw__loaders_hurry(hw__loaders *loaders, bool hurried) {
    if (hurried != atomic_load_explicit(&loaders->hurried, memory_order_relaxed)) {
        atomic_store_explicit(&loaders->hurried, hurried, memory_order_relaxed);
    }
}

/** Has every loader look for work. Any thread. */
void hw__loaders_signal(hw__loaders *loaders);

/** The time that the loaders have spent working up to `now_ns`, on the system's clock. */
hw_ns hw__loaders_busy_ns(const hw__loaders *loaders, hw_ns now_ns);

/** As the functions of content.h. */
hw_ns hw__loaders_cpu_ns(const hw__loaders *loaders);
bool hw__loaders_are_runnable(const hw__loaders *loaders);
