/* The content table's state. For this folder only. All of it is the updater's, except `loaders`. */
#pragma once

#include "base/names.h"
#include "loader/content.h"
#include "loader/loaders.h"
#include "loader/settling.h"
#include "loader/table.h"

/** One standing want, on its maker's list and on its entry's. */
typedef struct hw__pin {
    uint32_t entry; /* zero once that has gone with its type */
    float priority;
    uint32_t next_of_maker; /* or the next free pin */
    uint32_t previous_of_entry, next_of_entry;
} hw__pin;

struct hw__content {
    hw__resources *resources;
    hw__reporter *reporter;
    hw__names *names;
    hw__loaders loaders;

    hw__pool type_ids;
    hw__content_type *types; /* by slot */
    uint32_t types_leaving;  /* removed, and waiting for their last unload */

    hw__table table;
    bool deterministic;
    uint32_t max_entries;
    uint64_t budget_bytes;
    uint64_t cache_bytes;     /* zero: no limit of its own */
    uint64_t frame;           /* counts the calls of hw__content_begin_frame, from 1 */
    uint32_t wanted_in_frame; /* different keys */
    HW__ARRAY(uint32_t) open; /* entries that are not settled, or have changed */
    HW__ARRAY(hw__pin) pins;  /* index 0 is never used */
    uint32_t first_free_pin;

    hw__node *spare_loads;
    uint32_t loads;    /* that are not spare */
    uint32_t awaited;  /* of those, the ones that an entry still waits for */
    uint32_t arrivals; /* and the ones that are back, but not yet admitted */
    uint64_t tickets;

    uint32_t edges;
    uint64_t walks;   /* over them */
    bool has_orphans; /* content may be left that needs something which has gone */

    hw__size taken;      /* by every load that has come back and is still used; of that, */
    hw__size adopted;    /* by those whose handles are live; and of that, */
    hw__size superseded; /* by those that only other content's old results still use */
    uint64_t sharings;   /* of the budget */
    uint32_t active_after_sharing;
    uint64_t bytes_after_sharing;
    bool needs_sharing;
    bool is_gathering; /* this frame is */
    bool is_retrying;  /* a wave has had its share, and waits for loads that were short of slots */
    bool has_lacked_slots; /* and has said so */
    hw__settling settling;

    /* Scratch with room for every entry, so that the ends of a frame cannot run out of memory. */
    HW__ARRAY(uint32_t) walked;
    HW__ARRAY(hw__sort_item) order; /* twice */

    hw_progress progress;
    hw_content_stats stats;
};

/** The type of a live handle; otherwise NULL, with the error reported once. */
hw__content_type *hw__content_type_of(hw__content *content, hw_content_type type,
                                      const char *where);

/** Cleans up and frees each removed type that nothing uses any more. */
void hw__content_types_clean_up(hw__content *content);
