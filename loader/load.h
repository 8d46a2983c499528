/* One load of one piece of content, from the request until its memory is used again.
 *
 *                .----- needs have settled -----.
 *                v                              |
 *     updater -> loader -> render thread -> updater -> loader -> updater
 *     requests   runs a    uploads          shows      unloads   keeps as a spare
 *                stage
 *
 * It has one owner at a time, and moves on through a queue. Its memory is never freed while the
 * engine runs, so an old request list or a suspension may still point at it: the ticket tells. */
#pragma once

#include <headway/content.h>

#include "loader/size.h"
#include "render/resources/uploads.h"

typedef HW__ARRAY(char) hw__bytes;

typedef struct hw__content_type {
    /* Set by the updater while the type has no loads. */
    hw_content_type_desc desc;

    /* The updater's. */
    bool disabled;
    bool removed;
    uint32_t uses;          /* its entries, and its loads that are not spare */
    uint64_t measured;      /* how many of its loads have come back, */
    uint64_t largest_bytes; /* and the most that one took */

    /* The loaders', under their lock. */
    uint32_t busy_loaders;
    uint32_t suspended;
    hw__node *resumed, *to_undo; /* loads that wait for a loader */
} hw__content_type;

/** A need as a loader named it. Its params, and then its label, lie in the load's `copies`. */
typedef struct hw__need {
    hw_content_type type;
    hw_key key;
    uint32_t at, params_size, label_size;
    bool optional;
} hw__need;

/** A need as the updater has linked it. */
typedef struct hw__edge {
    uint32_t entry;
    bool optional;
    hw_content_state state; /* what it had settled as; ABSENT until then */
    hw_load *held;          /* and the result that `finish` was given */
} hw__edge;

/** Defined only on admission, since that decides its place in the order of drawing. */
typedef struct hw__planned_material {
    uint64_t id;
    hw_material_desc desc;
    uint32_t uniforms_at; /* in the load's `copies` */
} hw__planned_material;

struct hw_load {
    hw__upload upload; /* its node serves every queue, and its `cancelled` the whole journey */

    /* Not zero while the load waits for a loader. Whoever swaps it for zero owns the load: a loader
     * to run it, or the updater to withdraw it. The list that carries it publishes the rest. */
    _Atomic uint64_t ticket;
    /* Not zero while it may be resumed. Whoever swaps it for zero lets go of one of the `holds`,
     * and its loader of the other. The last of the two queues the load, and publishes both's work.
     */
    _Atomic uint64_t suspension;
    _Atomic uint32_t holds;
    _Atomic float progress; /* these two order nothing */
    _Atomic bool is_running;

    /* Set by the updater, for the loader. */
    struct hw__loaders *team;
    hw__content_type *type;
    uint32_t stage; /* how often it has been sent to the loaders before */
    hw_load_request request;
    hw__bytes params, label;
    hw__bytes fault; /* why it is to fail, if it is */
    HW__ARRAY(hw_content) settled_needs;

    /* The updater's alone, wherever the load is. */
    uint32_t entry;
    uint64_t edition;    /* of the entry, when this was requested */
    uint32_t redo_stage; /* the stage in which an earlier attempt ran short of slots */
    hw__size counted;    /* `size`, when it last came back */
    HW__ARRAY(hw__edge) edges;
    uint32_t users;   /* its entry, and loads that may still be drawn with its resources */
    uint32_t readers; /* loads that have not yet been unloaded, and may point into its data */
    bool is_adopted;

    /* Set by the loader. */
    struct hw__loader *loader;
    hw_load_stage *then; /* while it is suspended */
    uint64_t suspensions;
    hw__node *staging; /* the transfers' bytes */
    hw__node *batches; /* their plans */
    hw__size size;
    bool is_short; /* of slots: it ran on only to find its size */
    HW__ARRAY(hw__need) needs;
    HW__ARRAY(hw__planned_material) materials;
    hw__bytes copies;
    bool needs_unload;
    char *message; /* why it failed, if there was memory to say */
};

static inline hw_load *hw__load_of(hw__node *node) {
    return HW__CONTAINER(node, hw_load, upload.node);
}

static inline bool hw__load_is_cancelled(const hw_load *load) {
    return atomic_load(&load->upload.cancelled);
}

/** False if there is no memory. */
bool hw__bytes_append(hw__bytes *bytes, const hw_allocator *allocator, hw_bytes more);

/** Loader: runs the next stage, and leaves the outcome in `upload.result`. */
void hw__load_run(hw_load *load, struct hw__loader *loader);

/** Loader: lets go of a load whose stage has suspended. */
void hw__load_park(hw_load *load);

/** Updater: tells a load that a loader has begun to stop. It comes back soon, even if suspended. */
void hw__load_stop(hw_load *load);

/** Loader: calls the type's `unload` if it is owed, and frees what the load allocated. */
void hw__load_undo(hw_load *load, struct hw__loader *loader);

/** Updater, for a load that is with it: says why it is to fail. The first reason is kept. */
void hw__load_set_fault(hw_load *load, const char *format, ...) HW_PRINTF(2, 3);

/** Why a load failed. */
const char *hw__load_message(const hw_load *load);

/** Frees a spare load. */
void hw__load_free(hw_load *load, const hw_allocator *allocator);
