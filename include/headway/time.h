/* The two clocks, fixed steps, holds and pacing. */
#pragma once

#include <headway/core.h>

/** A monotonic clock. Zero: the system's.
 *
 *  `now` is called from the render thread and the updater, perhaps at once. `sleep_until` is called
 *  from the render thread; a test's clock simply moves there. Without it, nothing waits. */
typedef struct hw_clock {
    hw_ns (*now)(void *user);
    void (*sleep_until)(hw_ns time_ns, void *user);
    void *user;
} hw_clock;

typedef struct hw_time_desc {
    hw_ns step_ns; /* simulation time of one fixed step. Default: a 60th of a second */
    /* Real time beyond this in one frame is dropped, unless the pacing asks for frames that long.
     * Default: 250 ms */
    hw_ns max_frame_ns;
    /* Makes both clocks virtual, and counts a frame only once all that it wants has settled, so
     * that every run gives the same pixels and state whatever the threads do. */
    bool deterministic;
    hw_ns deterministic_frame_ns; /* real time of a deterministic frame. Default: `step_ns` */
    bool skip_start_hold;         /* start at once, without waiting for the first content */
    hw_clock clock;
    /* The most fixed steps in one frame. Simulation time that would need more is dropped, so steps
     * that are too slow put the world in slow motion and spare the frame rate. Default: no cap */
    uint32_t max_steps;
} hw_time_desc;

/** The time for which a frame is animated: when it is expected on screen. Both clocks start at
 *  zero, stand still in a hold, and leave out what a stall dropped. */
typedef struct hw_time {
    uint64_t frame; /* frames that counted before this one; held frames do not count */

    hw_ns real_ns;
    hw_ns sim_ns;        /* follows real time, paused and scaled */
    hw_ns real_delta_ns; /* since the last frame, not counting on-demand sleep */
    hw_ns sim_delta_ns;
    double real_s, sim_s, real_delta_s, sim_delta_s; /* the same, in seconds */

    hw_ns step_ns;
    double step_s;
    uint64_t steps;      /* fixed steps completed */
    float step_fraction; /* 0 to 1: where to draw between the last two steps' states */

    double scale;
    bool paused;
    bool holding; /* only the drawers run, and the frame will not count; see hw_time_hold */
} hw_time;

typedef enum hw_pacing_mode {
    HW_PACING_VSYNC,     /* a frame a refresh; by our own limiter if the driver does not wait */
    HW_PACING_FIXED,     /* `rate_hz` frames a second */
    HW_PACING_UNLIMITED, /* as fast as possible */
    HW_PACING_ON_DEMAND, /* asleep until input, an event, a due task, content or hw_engine_wake */
} hw_pacing_mode;

typedef struct hw_pacing {
    hw_pacing_mode mode;
    double rate_hz; /* for HW_PACING_FIXED, 1 to 10,000. Default: 60 */
    /* With vsync or a fixed rate: while update and draw together fit in one refresh, run them back
     * to back as late as is safe, instead of side by side a frame ahead. */
    bool low_latency;
} hw_pacing;

/** The frame's time.
 *
 *  Thread: updater. Cannot fail. The pointer lives as long as the engine; its values change between
 *  frames, and `steps` after each step. */
HW_API const hw_time *hw_frame_time(const hw_frame *frame);

/** Stops or restarts simulation time, from the next frame on.
 *
 *  Thread: updater. */
HW_API hw_result hw_time_set_paused(hw_engine *engine, bool paused);

/** Sets how fast simulation time runs, from the next frame on.
 *
 *  Thread: updater. HW_ERROR_ARGUMENT unless `scale` is from 0 to 10,000. */
HW_API hw_result hw_time_set_scale(hw_engine *engine, double scale);

/** From the next frame, keeps time still and runs only the drawers, until every want has settled.
 *  Input is kept for the next `update`. hw_frame_progress tells a loading screen how far it is.
 *
 *  Thread: updater. */
HW_API hw_result hw_time_hold(hw_engine *engine);

/** Changes the pacing, once this frame reaches the render thread.
 *
 *  Thread: updater. HW_ERROR_ARGUMENT for an unknown mode or a rate out of range. */
HW_API hw_result hw_time_set_pacing(hw_engine *engine, hw_pacing pacing);
