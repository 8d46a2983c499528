/* One workload, run in real time against a simulated display by Headway or by a classic loop. */
#pragma once

#include <headway/headway.h>

#include "tools/bench/scenario.h"

#include <pthread.h>
#include <semaphore.h>

typedef struct workload {
    hw_ns duration_ns; /* a brief run is shorter */
    uint32_t warm_up_frames;
    hw_ns update_ns, draw_ns;
    double refresh_hz; /* zero with HW_PACING_UNLIMITED */
    hw_pacing pacing;
    hw_ns frame_delay_ns;      /* the one-thread loop sleeps this long after each present */
    bool clears_after_swap;    /* a classic loop does, to wait for a buffer before it takes input */
    double upload_bytes_per_s; /* for Headway's uploads */
    hw_clock clock;            /* what the program reads the time from; the display keeps its own */

    /* All optional. `frame` is NULL in a classic loop. */
    void (*set_up)(hw_engine *engine, void *user);
    void (*update)(hw_frame *frame, uint32_t index, void *user); /* before `update_ns` is burnt */
    void (*upload)(void *user); /* on a classic loop's render thread, before each draw */
    void *user;
} workload;

/* Each of these fills the trial's recording, and its MISSED_PCT if there is a display. */

void run_headway(trial *run, const workload *work);

/** Input, update, draw and present, one after the other. */
void run_one_thread(trial *run, const workload *work);

/** A second thread updates each frame while the one before is drawn, and the two then meet. */
void run_lock_step(trial *run, const workload *work);

/** Creates an engine, or dies. */
hw_engine *create_engine(const hw_engine_desc *desc);

enum { WARM_UP_FRAMES = 4 };

/** Runs WARM_UP_FRAMES and then `count` frames, and returns the mean time of the latter. */
double time_frames_ns(hw_engine *engine, uint32_t count);

/** Starts a thread, or dies. */
pthread_t start_thread(void *(*run)(void *argument), void *argument);

/** sem_wait, which a signal does not cut short. */
void wait_for(sem_t *semaphore);
