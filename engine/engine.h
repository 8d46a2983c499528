/* The engine's state, grouped by the thread that owns it. */
#pragma once

#include <headway/engine.h>

#include "base/common.h"
#include "engine/pacing/pacer.h"
#include "engine/pacing/starvation.h"
#include "engine/profile/profile.h"
#include "engine/tasks/tasks.h"
#include "engine/update/drawers.h"
#include "engine/update/packet.h"
#include "engine/update/timeline.h"
#include "loader/content.h"
#include "render/record/batcher.h"
#include "render/resources/read_back.h"
#include "render/text/glyphs.h"
#include "render/window/window.h"
#include "threads/clock.h"
#include "threads/double_buffer.h"
#include "threads/thread.h"

/** Keeps what one thread writes off the cache lines of another. */
#define HW__APART(name) char name[64]

struct hw_frame {
    hw_engine *engine;
    hw_time time;
    const hw_input *input;
    hw__wants *wants; /* of whoever is running; NULL for a drawer */
};

/** Belongs to whichever thread is the updater. */
typedef struct hw__updater {
    /* That thread, or none. It changes hands with the back buffer, and orders nothing itself. */
    _Atomic hw__thread_id thread;
    hw__reporter reporter;
    hw__activity activity;
    hw__names names;

    hw_frame frame;
    hw__timeline timeline;
    hw__drawers drawers;
    hw__recorder recorder;
    hw__batcher batcher;
    hw__glyphs glyphs;
    hw__wants step_wants, update_wants;
    hw_ns finished_ns; /* the frame before */

    /* Input gathers separately for the steps and for everything else, which look at different
     * times. */
    hw_input step_input, frame_input, held_input;
    hw__input_queue unseen; /* by `update` */

    /* Asked for by the host. */
    hw__window_requests window;
    hw_pacing pacing;
    bool hold_asked, quit_asked;

    bool holding;
    bool completing; /* a deterministic frame has been simulated, and waits for its content */
} hw__updater;

typedef enum hw__pipeline {
    HW__PIPELINE_EMPTY,     /* the front frame has been shown, and no other is begun */
    HW__PIPELINE_PREPARING, /* the updater has the back buffer */
    HW__PIPELINE_PREPARED,  /* the front frame has not been shown */
} hw__pipeline;

/** Belongs to the render thread. */
typedef struct hw__renderer {
    hw__reporter reporter;
    hw__activity activity;
    hw__backend *backend;
    hw__pacer pacer;
    hw_pacing pacing;
    hw__starvation starvation;

    hw__pipeline pipeline;
    bool in_run;    /* of hw_engine_run, and not of the host's own steps */
    bool in_call;   /* the host's code is running inside one of ours */
    bool in_update; /* and that is the inline updater */
    bool closed;
    uint64_t frames_left; /* of the run */

    hw__input_queue input; /* since the last frame began */
    int32_t width, height;
    bool visible;

    hw_ns wake_at_ns; /* on demand: when the next frame is due */
    bool has_slept;
    bool can_redraw; /* the front frame has been drawn, and may be again */

    bool has_presented;
    bool had_idle_time;   /* the last frame waited for its moment */
    hw_frame_stats tally; /* its own figures since the last present */
    hw_frame_stats previous;
    hw_ns loader_busy_ns; /* in all, as of the last present */
} hw__renderer;

struct hw_engine {
    /* Set by hw_engine_create. */
    hw_engine_desc desc; /* with its defaults */
    hw_engine_info info;
    hw__thread_id render_thread;
    hw__thread updater_thread;
    hw__content *content;
    hw__tasks *tasks;
    hw__profile *profile;

    /* Any thread. All are sequentially consistent: the render thread sets `asleep` and then looks
     * for a reason to wake, and others give a reason and then look at `asleep`. */
    _Atomic bool quit_asked;
    _Atomic bool frame_asked;
    _Atomic bool asleep; /* in the window's queue of events, which `rouse` does not reach */
    hw__semaphore rouse;

    /* Shared, as their own headers say. */
    HW__APART(before_frames);
    hw__double_buffer frames;
    HW__APART(before_packets);
    hw__packet packets[2];
    hw__resources resources;
    hw__uploads uploads;
    hw__read_backs read_backs;

    HW__APART(before_updater);
    hw__updater updater;
    HW__APART(before_renderer);
    hw__renderer renderer;
};

static inline hw_ns hw__now(const hw_engine *engine) {
    return hw__clock_now(&engine->desc.time.clock);
}

/* ---- roles.c: which thread may call what ---- */

static inline bool hw__is_updater(const hw_engine *engine) {
    return atomic_load_explicit(&engine->updater.thread, memory_order_relaxed) == hw__this_thread();
}

/** Logs why the caller is not the updater. */
void hw__refuse_updater(hw_engine *engine, const char *function);

/** Whether the caller is the updater. If not, that has been logged, and hw__refusal has the code.
 */
static inline bool hw__on_updater(hw_engine *engine, const char *function) {
    if (hw__is_updater(engine)) {
        return true;
    }
    hw__refuse_updater(engine, function);
    return false;
}

hw_result hw__refusal(const hw_engine *engine);

/** hw__on_updater, but the render thread of a closed engine passes too: its counters remain. */
bool hw__may_read_stats(hw_engine *engine, const char *function);

/** HW_OK on the render thread of an open engine, outside the updater's callbacks; else logged. */
hw_result hw__check_renderer(hw_engine *engine, const char *function);

/** Likewise, and outside every other callback too. */
hw_result hw__check_between_steps(hw_engine *engine, const char *function);

/** The reporter of the render thread, which is the updater's while it has that role. */
hw__reporter *hw__renderer_reporter(hw_engine *engine);

void hw__become_updater(hw_engine *engine);
void hw__cease_updater(hw_engine *engine);

/* ---- updater.c ---- */

/** Waits for the back buffer and prepares a frame in it. False if it was told to end instead. */
bool hw__updater_serve(hw_engine *engine);

/* ---- render_loop.c ---- */

/** Waits for the frame being prepared, if there is one, and makes the caller the updater. */
void hw__renderer_sync(hw_engine *engine);

/* ---- window.c ---- */

/** A back end's `push_input`. */
void hw__window_push_input(void *engine, const hw_input_event *event);

/** Render thread: carries out a frame's requests. */
void hw__window_carry_out(hw_engine *engine, const hw__window_requests *requests);
