/* Streaming, as the engine sees it: a table that answers wants, and between frames admits, cancels,
 * evicts and requests; and the loader threads behind it. This is the folder's only public header.
 */
#pragma once

#include <headway/content.h>
#include <headway/engine.h>

#include "base/names.h"
#include "render/resources/uploads.h"
#include "threads/activity.h"

typedef struct hw__content hw__content;

/** The standing wants of one maker, such as a task. Zero is none. */
typedef struct hw__wants {
    uint32_t first;
} hw__wants;

/* ---- Its life ---- */

/** What it points to outlives the content. */
typedef struct hw__content_desc {
    hw__resources *resources;
    hw__uploads *uploads; /* the renderer's: loaders hand it their work */
    hw__names *names;
    const hw_limits *limits;
    hw_logger logger;
    uint32_t loaders;
    hw_loader_priority priority;
    uint32_t cores;
    bool deterministic;
    /* Called from any thread when there is something to upload, or a result. Must not block. */
    void (*wake)(void *context);
    void *context;
} hw__content_desc;

/** NULL if there is no memory. The loaders are not yet started. */
hw__content *hw__content_create(const hw__content_desc *desc);
hw__activity *hw__content_loader_activity(hw__content *content, uint32_t loader);
hw_result hw__content_start(hw__content *content);

/** Stops every load, unloads everything, cleans up the types and joins the loaders. The caller must
 *  be both the updater and the render thread, and be between frames. */
void hw__content_close(hw__content *content);
void hw__content_destroy(hw__content *content);

/* ---- The updater's frame: these three, in order, with the host's wants before the last ---- */

/** Admits the loaders' results, by priority and then key. With `together`, it admits none until all
 *  have arrived. Returns false if it is still waiting for some. */
bool hw__content_admit(hw__content *content, bool together);

typedef enum hw__content_frame {
    HW__CONTENT_NEW_FRAME,
    HW__CONTENT_HELD_FRAME, /* a new one in a hold: nothing matters but loading */
    /* Results that are admitted together are still coming. The last frame's wants stand, so that
     * nothing depends on how many of these frames it takes. */
    HW__CONTENT_GATHERING,
} hw__content_frame;

void hw__content_begin_frame(hw__content *content, hw__content_frame frame);

/** Cancels what is no longer wanted, evicts, and sends the loaders the newest list. Returns
 *  whether another frame is needed though no result may come: to send that list, to show the
 *  host what has just been deferred, or to finish removing a type. */
bool hw__content_end_frame(hw__content *content, hw__content_frame frame);

/** Both are as of the end of the last frame. */
hw_progress hw__content_progress(const hw__content *content);
const hw_content_stats *hw__content_stats(const hw__content *content);

/* ---- The public header's functions, without the check of the thread ---- */

/** `maker` is NULL for a drawer, whose want lasts this frame. */
hw_content hw__content_want(hw__content *content, hw_content_type type, const hw_want_desc *want,
                            hw__wants *maker);

/** These two change nothing, so several threads may call them while the updater waits. The second
 *  gives the answer that hw__content_want would, and leaves it to that to report any mistake. */
hw_content hw__content_peek(const hw__content *content, hw_content_type type, const hw_key *key,
                            hw__reporter *reporter);
hw_content hw__content_foresee(const hw__content *content, hw_content_type type,
                               const hw_want_desc *want);

void hw__wants_release(hw__content *content, hw__wants *wants);

/** Invalidates one key, or with NULL every key. */
hw_result hw__content_invalidate(hw__content *content, hw_content_type type, const hw_key *key);

hw_content_type hw__content_type_add(hw__content *content, const hw_content_type_desc *desc);
hw_result hw__content_type_remove(hw__content *content, hw_content_type type);

hw_result hw__content_type_set_enabled(hw__content *content, hw_content_type type, bool enabled,
                                       bool *changed);

/** Returns whether that changes it. */
bool hw__content_set_budget(hw__content *content, uint64_t bytes);

/* ---- Any thread ---- */

/** Whether a load has been requested, and has not yet come back. */
bool hw__content_is_loading(const hw__content *content);

/** Whether a load has come back, and needs a frame to admit it. */
bool hw__content_has_results(const hw__content *content);

/** The time that the loaders have spent working up to `now_ns`, on the system's clock. */
hw_ns hw__content_loaders_busy_ns(const hw__content *content, hw_ns now_ns);

/** The processor time that those now at the lowest priority have had there, and whether any of them
 *  wants more just now. */
hw_ns hw__content_loaders_cpu_ns(const hw__content *content);
bool hw__content_loaders_are_runnable(const hw__content *content);
