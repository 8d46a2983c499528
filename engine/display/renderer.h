/* The render thread's state. */
#pragma once

#include "engine/display/meter.h"
#include "engine/display/wake.h"
#include "engine/display/window.h"
#include "engine/pacing/pacer.h"
#include "engine/pacing/starvation.h"
#include "engine/update/updater.h"
#include "threads/clock.h"

/** Whose code has the render thread. */
typedef enum hw__run_state {
    HW__RUN_WITH_HOST, /* between our calls */
    HW__RUN_IN_CALL,   /* one step, a sync, or closing */
    HW__RUN_IN_LOOP,   /* hw_engine_run */
    HW__RUN_CLOSED,
} hw__run_state;

typedef enum hw__pipeline {
    HW__PIPELINE_EMPTY,     /* the front frame has been taken up, and no other is begun */
    HW__PIPELINE_PREPARING, /* the updater has the back buffer */
    HW__PIPELINE_PREPARED,  /* the front frame is new */
} hw__pipeline;

/** When a frame's update starts, with respect to the frame before. */
typedef enum hw__start {
    HW__START_AFTER_PRESENT,
    HW__START_JUST_IN_TIME, /* later still, for low latency; the uploads have used the wait */
    HW__START_BESIDE_DRAW,
    HW__START_AFTER_DRAW, /* and before the present */
} hw__start;

/** Only loop.c changes it. */
typedef struct hw__run {
    hw__run_state state;
    hw__pipeline pipeline;
    hw__start front_start, next_start;
    uint64_t frames_left; /* zero once the front frame is the last */
} hw__run;

typedef enum hw__picture {
    HW__PICTURE_NONE,  /* the front frame has not been drawn */
    HW__PICTURE_DRAWN, /* it has, and may be again */
} hw__picture;

/** When the window needs a picture: the same one again, or on demand a new one. */
typedef struct hw__redraw {
    hw__picture picture;
    hw_ns due_ns;
    hw_ns resting_since_ns; /* HW_FOREVER unless it has rested since the last frame began */
} hw__redraw;

typedef struct hw__renderer {
    /* Set at creation. */
    const hw__shared *shared;
    const hw_engine_info *info;
    hw__updater *updater; /* to run it inline, and to take its role between frames */
    hw__wake *wake;
    hw__uploads *uploads;
    hw__backend *backend;
    hw__thread_id thread;

    hw__reporter reporter;
    hw__activity activity;
    hw__run run;
    hw__window_state window;
    hw__redraw redraw;
    hw__meter meter;
    hw_pacing pacing; /* as the host has asked */
    hw__pacer pacer;
    hw__starvation starvation;
} hw__renderer;

static inline hw_ns hw__now(const hw__renderer *renderer) {
    return hw__clock_now(&renderer->shared->desc->time.clock);
}

static inline bool hw__is_hosted(const hw__renderer *renderer) {
    return renderer->shared->desc->backend == HW_BACKEND_HOSTED;
}

static inline hw__packet *hw__front_frame(const hw__renderer *renderer) {
    return renderer->shared->frames->front;
}

/** The reporter of the render thread, which is the updater's while it has that role. */
static inline hw__reporter *hw__renderer_reporter(hw__renderer *renderer) {
    return hw__updater_is_caller(renderer->updater) ? &renderer->updater->reporter
                                                    : &renderer->reporter;
}
