/* The render thread's background work, done within a time budget: deleting what no frame can name
 * any more, and sending what loaders have made to the GPU, most urgent first. */
#pragma once

#include "render/resources/resources.h"
#include "threads/queue.h"

/** The resources of one load. A loader fills it and submits it; it is then the render thread's
 * until `finished` is called for it. */
typedef struct hw__upload {
    hw__node node;
    HW__ARRAY(hw__transfer) transfers;
    uint32_t transfers_done;
    hw_result result;
    /* Runs on the render thread once the upload is whole, has failed or has been cancelled. The
     * queue has room again by then. */
    void (*finished)(struct hw__upload *upload);

    /* The updater may change these at any time. They order nothing. */
    _Atomic float priority;
    _Atomic bool cancelled;
} hw__upload;

typedef struct hw__upload_work {
    uint32_t resources;
    uint64_t bytes;
} hw__upload_work;

typedef struct hw__uploads {
    /* Set once. */
    hw__resources *resources;
    uint64_t max_queued_bytes;

    /* Any thread. The counts order nothing. */
    hw__queue submitted;
    _Atomic uint64_t queued_bytes;
    _Atomic uint32_t queued;

    /* The render thread's. */
    hw__node *waiting;
    hw__deletions deletions;
    uint32_t deletion_count;
} hw__uploads;

/** Any thread. */
void hw__uploads_submit(hw__uploads *uploads, hw__upload *upload);

/** Any thread: whether loaders should pause. */
bool hw__uploads_are_full(const hw__uploads *uploads);

/* The rest is for the render thread. */

/** Takes over the destroyed resources of a frame that will not be drawn again. */
void hw__uploads_queue_deletions(hw__uploads *uploads, hw__deletions *deletions);

bool hw__uploads_have_work(const hw__uploads *uploads);

/** Works until `deadline_ns`, but always a little, so that even a frame with no time to spare makes
 *  progress. Adds what it sent to `work`. */
void hw__uploads_run(hw__uploads *uploads, hw__backend *backend, const hw_clock *clock,
                     hw_ns deadline_ns, hw__reporter *reporter, hw__upload_work *work);

/** Finishes every upload as cancelled, without the GPU. */
void hw__uploads_abandon(hw__uploads *uploads);
