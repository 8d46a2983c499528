/* The content table: an entry for each key that is wanted, resident or remembered, found by type
 * and key. An entry keeps its index for life, but a pointer to it only until the next is added. All
 * zero is empty. */
#pragma once

#include "loader/load.h"

/** How far an entry is from showing what is asked for. entry.c makes every transition. */
typedef enum hw__phase {
    HW__PHASE_DUE,     /* `shown` is missing or outdated, and there is no load */
    HW__PHASE_BLOCKED, /* `loading` has room, once slots that are being freed are free */
    HW__PHASE_LOADING, /* `loading` is queued, running, suspended or uploading */
    HW__PHASE_ARRIVED, /* `loading` is back, and waits to be admitted */
    HW__PHASE_WAITING, /* `loading` is back, and waits for its needs */
    HW__PHASE_CURRENT, /* `shown` is what was asked for */
} hw__phase;

/** Which list an entry is on. Each is in order of arrival. */
typedef enum hw__place {
    HW__PLACE_ACTIVE, /* wanted at the last sharing of the budget, or since */
    HW__PLACE_CACHED, /* READY */
    HW__PLACE_FAILED,
    HW__PLACE_REMEMBERED, /* only its size is left */
    HW__PLACE_NEEDED,     /* its turn to go has come, but other content needs it */
    HW__PLACES,
} hw__place;

typedef struct hw__entry {
    hw_key key;
    hw__content_type *type; /* NULL in a free entry */
    uint32_t hash;          /* of those two */
    hw__phase phase;
    hw_content_state state; /* as the host sees it */
    hw__place place;
    uint32_t open_place; /* on the list of open entries, from 1; zero if it is not on it */

    /* Who wants it. Times are the numbers of frames, held ones included. */
    uint64_t drawn_at; /* when a drawer last did, with `drawn_priority` */
    float drawn_priority;
    uint32_t first_pin; /* the standing wants, if any */
    uint64_t wanted_at; /* when anything last did */

    /* What there is. The first two are copied from `shown`, to spare each want a cache miss. */
    void *data;
    uint64_t data_version;
    hw_load *shown; /* READY: the content. FAILED: its message */
    hw_load *loading;

    /* What is asked for. */
    uint64_t version;
    uint64_t edition;        /* from 1; rises with each new version and each invalidation */
    uint64_t params_edition; /* that they were copied for */
    hw__bytes params, label;

    /* Its part in the graph, and in the budget. */
    uint32_t needed_by;              /* edges that lead to it */
    float priority;                  /* the last that it inherited, or was loaded with */
    uint64_t granted_in, refused_in; /* the last sharings of the budget that did so */
    uint64_t walked_in;
    hw__size claim; /* if it `has_claim`: what it took, with its needs, when it lost its room */
    bool has_claim;
    bool is_stalled; /* wanted and due, but it cannot load for now */

    /* See settling.h. */
    uint64_t era;
    uint32_t loads_in_era;
    float last_priority; /* of its want in the frame `watched_at` */
    uint64_t watched_at;

    uint32_t previous, next; /* on the list of its place; `next` also chains free entries */
} hw__entry;

typedef struct hw__entry_list {
    uint32_t first, last, count;
} hw__entry_list;

typedef struct hw__table {
    HW__ARRAY(hw__entry) entries; /* index 0 is never used */
    HW__ARRAY(struct hw__table_cell) cells;
    uint32_t count;
    uint32_t first_free;
    hw__entry_list places[HW__PLACES];
    HW__ARRAY(struct hw__table_hint) hints; /* by turn: this frame's, then earlier frames' */
} hw__table;

static inline uint32_t hw__table_index(const hw__table *table, const hw__entry *entry) {
    return (uint32_t)(entry - table->entries.items);
}

hw__entry *hw__table_find(const hw__table *table, const hw__content_type *type, const hw_key *key);

/** A frame wants much what the last did, in the same order, and drawing has since pushed all of it
 *  out of the processor's cache. So this notes a use, and fetches what a later turn needed. */
void hw__table_note_use(hw__table *table, const hw__entry *entry, uint32_t turn);

/** The oldest entry of a place, or NULL. */
static inline hw__entry *hw__table_first(const hw__table *table, hw__place place) {
    return table->places[place].first ? &table->entries.items[table->places[place].first] : NULL;
}

static inline hw__entry *hw__table_next(const hw__table *table, const hw__entry *entry) {
    return entry->next ? &table->entries.items[entry->next] : NULL;
}

/** Makes an entry the newest of a place, or else its oldest. */
void hw__table_move(hw__table *table, hw__entry *entry, hw__place place, bool as_newest);

/** Adds an active, ABSENT entry for a key that has none. NULL if there is no memory. */
hw__entry *hw__table_add(hw__table *table, const hw_allocator *allocator, hw__content_type *type,
                         const hw_key *key);

void hw__table_remove(hw__table *table, hw__entry *entry);
void hw__table_free(hw__table *table, const hw_allocator *allocator);
