/* An engine: its parts, grouped by the thread that owns them, and their common life. */
#pragma once

#include <headway/engine.h>

#include "base/common.h"
#include "engine/display/renderer.h"

/** Keeps what one thread writes off the cache lines of another. */
#define HW__APART(name) char name[64]

struct hw_engine {
    /* Set by hw__engine_create. */
    hw_engine_desc desc; /* with its defaults */
    hw_engine_info info;
    hw__shared shared;
    hw__thread updater_thread;

    /* Shared, as their own headers say. */
    hw__wake wake;
    HW__APART(before_frames);
    hw__double_buffer frames;
    HW__APART(before_packets);
    hw__packet packets[2];
    hw__resources resources;
    hw__read_backs read_backs;
    hw__uploads uploads;
    hw__repeats repeats;

    HW__APART(before_workers);
    hw__workers workers;

    HW__APART(before_updater);
    hw__updater updater;
    HW__APART(before_renderer);
    hw__renderer renderer;
};

/** NULL on failure. Either way `error` is set. */
hw_engine *hw__engine_create(hw_engine_desc desc, hw_error *error);

/** Render thread, outside every callback; once each, in this order. */
void hw__engine_close(hw_engine *engine);
void hw__engine_free(hw_engine *engine);
