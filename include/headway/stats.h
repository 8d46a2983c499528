/* The instruments: figures for each frame and for a run, the overlay, the trace and the watchdog.
 */
#pragma once

#include <headway/core.h>

#include <stdio.h>

typedef struct hw_drawer_stats {
    const char *name; /* lives as long as the engine */
    hw_ns busy_ns;
    uint32_t primitives;
} hw_drawer_stats;

enum { HW_TIMED_PASSES = 16 };

/** How long the GPU took over a frame, by its own clock. */
typedef struct hw_gpu_times {
    uint64_t frame; /* its hw_time.frame */
    hw_ns total_ns;
    uint32_t pass_count;
    hw_ns pass_ns[HW_TIMED_PASSES]; /* in the order begun; the last also covers any beyond it */
} hw_gpu_times;

/** One frame, from raw intervals on the engine's clock: nothing is smoothed or left out. */
typedef struct hw_frame_stats {
    uint64_t frame; /* its hw_time.frame */
    bool held;      /* it did not count */
    bool missed;    /* it was presented a refresh or more late */

    hw_ns present_ns;         /* when present returned */
    hw_ns interval_ns;        /* since the present before; zero for the first */
    hw_ns latency_ns;         /* from sampling its input to `present_ns` */
    hw_ns animation_ns;       /* the moment that it was animated for */
    hw_ns animation_error_ns; /* the step in `animation_ns` less `interval_ns` */

    hw_ns render_busy_ns;
    hw_ns render_wait_ns;  /* for the updater */
    hw_ns render_idle_ns;  /* in the limiter, asleep on demand, or giving way to the loaders */
    hw_ns present_call_ns; /* inside present */
    hw_ns updater_busy_ns;
    hw_ns updater_wait_ns; /* since it finished the frame before */
    hw_ns loader_busy_ns;  /* over all loaders, during `interval_ns`, on the system's clock */
    hw_ns loader_wait_ns;

    uint32_t primitives;
    uint32_t draw_calls;
    uint32_t uploads; /* meshes and textures of content that reached the GPU */
    uint64_t upload_bytes;
    hw_ns upload_ns;
    uint32_t load_queue;   /* wants that have not settled */
    uint32_t upload_queue; /* loads that wait for the GPU */
    uint64_t resident_bytes;

    const hw_drawer_stats *drawers; /* those that ran, in order */
    uint32_t drawer_count;

    /* The processor time in `updater_busy_ns`, which also counts being pre-empted or blocked. Above
     * 10,000 frames a second, asking the system would cost too much, and the two are equal. */
    hw_ns updater_cpu_ns;

    uint64_t instance_bytes; /* sent to the GPU for its primitives; those of batches are there */
    /* Of this frame or, as nothing waits for them, an earlier one. All zero if none has arrived. */
    hw_gpu_times gpu;
    uint32_t workers;     /* that have started */
    hw_ns worker_busy_ns; /* over all of them, on the system's clock */
} hw_frame_stats;

/** The percentiles are within 1%; the mean and the maximum are exact. */
typedef struct hw_percentiles {
    hw_ns mean_ns, p50_ns, p95_ns, p99_ns, max_ns;
} hw_percentiles;

typedef struct hw_content_stats {
    /* Times that each has happened. A load may be cancelled before it has begun. */
    uint64_t loaded, failed, cancelled, evicted, deferred;
    uint64_t resident_bytes, peak_bytes;
    uint32_t resident, pending;
} hw_content_stats;

/** The run so far. Figures about frames cover those that counted, and lag by up to two. */
typedef struct hw_stats {
    uint64_t frames, held_frames, missed_frames;
    double fps;
    hw_percentiles interval, latency, updater_busy, render_busy;
    hw_percentiles animation_error; /* of its size, whatever its sign */
    hw_ns dropped_ns;               /* real time lost to stalls */
    uint64_t skipped_primitives;    /* refused by hw_draw, or for a shader or upload that failed */
    uint32_t meshes, textures, shaders, materials; /* existing, or waiting to be deleted */
    hw_content_stats content;
    uint64_t dropped_steps; /* by `time.max_steps` */
    hw_percentiles updater_cpu;
    hw_percentiles gpu;
} hw_stats;

typedef struct hw_profile_desc {
    /* Called on the render thread after each present. `stats` lives until it returns. Optional. */
    void (*on_frame)(const hw_frame_stats *stats, void *user);
    void *user;
    /* Streams that a thread of the engine writes, and that are complete and flushed once
     * hw_engine_destroy returns. The host then checks and closes them. Optional. */
    FILE *csv;   /* a row a frame */
    FILE *trace; /* Chrome's JSON trace format, which Perfetto opens */
    /* A thread that makes no progress for this long is reported to the logger, with what it is in.
     * HW_FOREVER: no watchdog. Default: 10 s */
    hw_ns watchdog_ns;
} hw_profile_desc;

/** The figures of the run so far.
 *
 *  Thread: updater. All zero from another thread. */
HW_API hw_stats hw_engine_stats(hw_engine *engine);

/** Queues the pacing overlay in the current pass, with its top left at this pixel: a graph of frame
 *  times, a bar for each thread, and the latest figures. It is 360 pixels wide.
 *
 *  Thread: updater. Errors are those of hw_draw. */
HW_API void hw_draw_stats(hw_frame *frame, float x, float y);
