/* A frame as it crosses between the threads: one half of the frames' double buffer. */
#pragma once

#include <headway/stats.h>
#include <headway/window.h>

#include "engine/update/hold.h"
#include "engine/update/input.h"
#include "render/resources/commands.h"
#include "threads/queue.h"

/** Requests to the window in order, with their text. All zero is empty. */
typedef struct hw__window_requests {
    HW__ARRAY(hw_window_request) list;
    hw__arena text;
} hw__window_requests;

void hw__window_requests_reset(hw__window_requests *requests);
void hw__window_requests_free(hw__window_requests *requests, const hw_allocator *allocator);

typedef struct hw__packet {
    /* From the render thread, which fills these in before it offers the buffer. */
    hw__input_queue input;
    hw_ns sampled_ns; /* when that input was taken */
    hw_ns show_ns;    /* when the frame is expected on screen */
    hw_ns period_ns;  /* of the pacing; zero if it has none */
    hw_ns slept_ns;   /* on demand, since the frame before */
    hw_ns blocked_ns; /* by a drag of the window, since then */
    bool dismiss;     /* not a frame: the updater's thread is to end */

    /* From the updater. */
    hw__commands commands;
    hw__draw_list list;
    hw__node *read_backs;
    hw__window_requests window;
    hw_pacing pacing;
    hw_ns idle_ns;       /* how long on-demand pacing may sleep after this frame */
    uint32_t kept_input; /* changes that still wait for `update` */
    hw__frame_fate fate;
    bool last; /* of the run */
    HW__ARRAY(hw_drawer_stats) drawers;
    hw_frame_stats stats; /* the render thread adds its part */
} hw__packet;

void hw__packet_free(hw__packet *packet, const hw_allocator *allocator);
