/* Pixels coming back from the GPU. A request goes from the updater, with a frame, to the render
 * thread, waits there for the GPU, and returns through a queue; order is kept all the way. */
#pragma once

#include "render/resources/resources.h"
#include "threads/queue.h"

typedef struct hw__read_backs {
    hw__resources *resources;

    /* The updater's. */
    hw__node *asked;    /* newest first, until a frame takes them */
    hw__node *returned; /* oldest first, until they are delivered */
    hw__node *spare;
    bool closed;

    hw__queue finished;

    /* The render thread's: requests that the GPU is working on, oldest at `first`. */
    struct hw__read_back *reading[HW__READ_SLOTS];
    uint32_t first, count;
} hw__read_backs;

/** Updater: hw_read_back, without the check of the thread. */
hw_result hw__read_backs_ask(hw__read_backs *reads, const hw_read_back_desc *desc);

/** Updater: the requests so far as a chain, to go with this frame's list. */
hw__node *hw__read_backs_attach(hw__read_backs *reads, const hw__draw_list *list, uint64_t frame);

/** Updater: keeps the requests for a later frame, since this one will not be drawn. */
void hw__read_backs_postpone(hw__read_backs *reads);

/** Updater: calls `done` for those that have finished and show a frame before `before_frame`. */
void hw__read_backs_deliver(hw__read_backs *reads, uint64_t before_frame);

/** Render thread: starts the reads of the frame that has just been drawn. */
void hw__read_backs_start(hw__read_backs *reads, hw__backend *backend, hw__node *chain);

/** Render thread: finishes the reads that are ready, or all of them. */
void hw__read_backs_poll(hw__read_backs *reads, hw__backend *backend, bool wait);

/** Once nothing is being read: refuses further requests, and delivers what is left, with no
 *  pixels for what no frame has taken. */
void hw__read_backs_close(hw__read_backs *reads);

void hw__read_backs_free(hw__read_backs *reads);
