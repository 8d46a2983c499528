/* One load of one piece of content, from the request until its memory is used again.
 *
 *     updater -> loader -> render thread -> updater -> loader -> updater
 *     requests   loads     uploads          shows      unloads   keeps as a spare
 *
 * It has one owner at a time, and moves on through a queue. Its memory is never freed while the
 * engine runs, so an old request list may still point at it: the ticket tells. */
#pragma once

#include <headway/content.h>

#include "render/resources/uploads.h"

typedef struct hw__content_type {
    /* Set by the updater while the type has no loads. */
    hw_content_type_desc desc;

    /* The updater's. */
    bool disabled;
    bool removed;
    uint32_t uses; /* its entries, and its loads that are not spare */

    /* The loaders', under their lock. */
    uint32_t busy_loaders;
} hw__content_type;

struct hw_load {
    hw__upload upload; /* its node serves every queue, and its `cancelled` the whole journey */

    /* Not zero while the load waits for a loader. Whoever swaps it for zero owns the load: a loader
     * to run it, or the updater to withdraw it. The list that carries it publishes the rest. */
    _Atomic uint64_t ticket;
    _Atomic float progress; /* orders nothing */

    /* Set by the updater. */
    hw__content_type *type;
    uint32_t entry;
    uint64_t edition; /* of the entry, when this was requested */
    hw_load_request request;
    HW__ARRAY(unsigned char) params;

    /* Set by the loader. */
    struct hw__loader *loader;
    hw__node *staging; /* the transfers' bytes */
    hw__node *batches; /* their plans */
    uint64_t bytes;
    bool needs_unload;
    char *message; /* why it failed, if there was memory to say */
};

static inline hw_load *hw__load_of(hw__node *node) {
    return HW__CONTAINER(node, hw_load, upload.node);
}

static inline bool hw__load_is_cancelled(const hw_load *load) {
    return atomic_load_explicit(&load->upload.cancelled, memory_order_relaxed);
}

/** Loader: calls the type's `load`, and leaves the outcome in `upload.result`. */
void hw__load_run(hw_load *load, struct hw__loader *loader);

/** Loader: calls the type's `unload` if it is owed, and frees what the load allocated. */
void hw__load_undo(hw_load *load, struct hw__loader *loader);

/** Why a load failed. */
const char *hw__load_message(const hw_load *load);
