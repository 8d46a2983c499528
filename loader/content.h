/* The updater's side of streaming: it answers wants, and between frames admits, cancels, evicts and
 * requests. Everything here belongs to the updater, except `loaders`. */
#pragma once

#include <headway/stats.h>

#include "base/names.h"
#include "loader/budget.h"
#include "loader/loaders.h"
#include "loader/table.h"

/** The standing wants of one maker, such as a task. Zero is none. */
typedef struct hw__wants {
    uint32_t first;
} hw__wants;

/** One standing want, on its maker's list and on its entry's. */
typedef struct hw__pin {
    uint32_t entry; /* zero once that has gone with its type */
    float priority;
    uint32_t next_of_maker; /* or the next free pin */
    uint32_t previous_of_entry, next_of_entry;
} hw__pin;

typedef struct hw__content {
    hw__resources *resources;
    hw__reporter *reporter;
    hw__names *names;
    hw__loaders loaders;

    hw__pool type_ids;
    hw__content_type *types; /* by slot */
    uint32_t types_leaving;  /* removed, and waiting for their last unload */

    hw__table table;
    uint32_t max_entries;
    uint64_t budget_bytes;
    uint64_t frame; /* counts from 1, held frames too */
    /* Results that are admitted together are still coming. `frame` then stands still, so that the
     * wants which asked for them stand, and nothing depends on how many frames that takes. */
    bool gathering;
    uint32_t wanted_in_frame; /* different keys */
    HW__ARRAY(uint32_t) open; /* entries that are not settled, or have changed; room for all */
    HW__ARRAY(hw__pin) pins;  /* index 0 is never used */
    uint32_t first_free_pin;

    hw__node *spare_loads;
    uint32_t loads;    /* that are not spare */
    uint32_t awaited;  /* of those, the ones that an entry still waits for */
    uint32_t arrivals; /* and the ones that are back, but not yet admitted */
    uint64_t tickets, grants;

    /* Scratch with room for every entry, so that the ends of a frame cannot run out of memory. */
    HW__ARRAY(hw__claim) claims;
    HW__ARRAY(hw__sort_item) order;

    hw_progress progress;
    hw_content_stats stats;
} hw__content;

/* ---- content.c: its life ---- */

/** NULL if there is no memory. The loaders are not yet started. */
hw__content *hw__content_create(const hw__loaders_desc *loaders, const hw_limits *limits,
                                hw__names *names);

/** Stops every load, unloads everything, cleans up the types and joins the loaders. The caller must
 *  also be the render thread, and be between frames. */
void hw__content_close(hw__content *content);
void hw__content_destroy(hw__content *content);

/* ---- admission.c and review.c: the two ends of a frame ---- */

/** Admits the loaders' results, by priority and then key. With `together`, it admits none until all
 *  have arrived. Returns false if it is still waiting for some. */
bool hw__content_begin_frame(hw__content *content, bool together);

/** Cancels what is no longer wanted, evicts, and sends the loaders the newest list. Returns
 *  whether another frame is needed though no result may come: to send that list, to show the
 *  host what has just been deferred, or to finish removing a type. */
bool hw__content_end_frame(hw__content *content);

/* ---- wants.c: content.h's functions, without the check of the thread ---- */

/** `maker` is NULL for a drawer, whose want lasts this frame. */
hw_content hw__content_want(hw__content *content, hw_content_type type, const hw_want_desc *want,
                            hw__wants *maker);
hw_content hw__content_peek(hw__content *content, hw_content_type type, const hw_key *key);

/** Invalidates one key, or with NULL every key. */
hw_result hw__content_invalidate(hw__content *content, hw_content_type type, const hw_key *key);

void hw__wants_release(hw__content *content, hw__wants *wants);

/* ---- types.c: likewise ---- */

hw_content_type hw__content_type_add(hw__content *content, const hw_content_type_desc *desc);
hw_result hw__content_type_remove(hw__content *content, hw_content_type type);

/** The type of a live handle; otherwise NULL, with the error reported once. */
hw__content_type *hw__content_type_of(hw__content *content, hw_content_type type,
                                      const char *where);

/** Cleans up and frees each removed type that nothing uses any more. */
void hw__content_types_reap(hw__content *content);
