/* The updater: it prepares each frame in the back buffer, on a thread of its own or inline. */
#pragma once

#include "engine/profile/profile.h"
#include "engine/tasks/tasks.h"
#include "engine/update/canvas.h"
#include "engine/update/parallel.h"
#include "engine/update/timeline.h"
#include "render/resources/read_back.h"
#include "threads/double_buffer.h"
#include "threads/stopwatch.h"
#include "threads/thread.h"

/** What the two frame threads both work with. It is set before either runs. */
typedef struct hw__shared {
    const hw_engine_desc *desc; /* with its defaults */
    hw__double_buffer *frames;  /* of hw__packet */
    hw__resources *resources;
    hw__read_backs *read_backs;
    hw__content *content;
    hw__profile *profile;
    hw__workers *workers;
} hw__shared;

/** The trace and the watchdog know the frame threads by these names. */
#define HW__RENDER_THREAD "render"
#define HW__UPDATER_THREAD "updater"

/** Belongs to whichever thread is the updater. */
typedef struct hw__updater {
    /* That thread, or none. It changes hands with the back buffer, is given up during a
     * parallel-for, and orders nothing itself. */
    _Atomic hw__thread_id thread;
    const hw__shared *shared;
    hw__reporter reporter;
    hw__activity activity;
    hw__names names;

    hw__hold hold;
    hw__inputs input;
    hw__canvas canvas;
    hw__parallel parallel;
    hw__timeline timeline;
    hw__tasks *tasks;

    hw_frame frame;
    hw_time time;
    hw__wants step_wants, update_wants;
    hw__stopwatch stopwatch;

    /* Asked for by the host, and sent with the frame. */
    hw__window_requests window;
    hw_pacing pacing;
    bool quit_asked;
} hw__updater;

/** Makes the caller the updater. `engine` is only for the frame to hand to the host. */
void hw__updater_init(hw__updater *updater, const hw__shared *shared, hw_engine *engine);

/** Once there is `shared->content`. False if there is no memory. */
bool hw__updater_create_tasks(hw__updater *updater);

void hw__updater_free(hw__updater *updater);

/** Waits for the back buffer and prepares a frame in it. False if it was told to end instead. */
bool hw__updater_serve(hw__updater *updater);

static inline bool hw__updater_is_caller(const hw__updater *updater) {
    return atomic_load_explicit(&updater->thread, memory_order_relaxed) == hw__this_thread();
}

static inline void hw__updater_take_role(hw__updater *updater) {
    atomic_store_explicit(&updater->thread, hw__this_thread(), memory_order_relaxed);
}

static inline void hw__updater_leave_role(hw__updater *updater) {
    atomic_store_explicit(&updater->thread, HW__NO_THREAD, memory_order_relaxed);
}
