/* The content table: an entry for each key that is wanted, resident or remembered, found by type
 * and key. An entry keeps its index for life, but a pointer to it only until the next is added. All
 * zero is empty. */
#pragma once

#include "loader/load.h"

/** How far an entry is from showing what is asked for. entry.c makes every transition. */
typedef enum hw__phase {
    HW__PHASE_DUE,     /* `shown` is missing or outdated, and there is no load */
    HW__PHASE_LOADING, /* `loading` is queued, running or uploading */
    HW__PHASE_ARRIVED, /* `loading` is back, and waits to be admitted */
    HW__PHASE_CURRENT, /* `shown` is what was asked for */
} hw__phase;

#define HW__UNKNOWN_BYTES UINT64_MAX

typedef struct hw__entry {
    hw_key key;
    hw__content_type *type; /* NULL in a free entry */
    hw__phase phase;
    hw_content_state state; /* as the host sees it */
    uint32_t open_place;    /* on the list of open entries, from 1; zero if it is not on it */

    /* Who wants it. Times are the numbers of frames, held ones included. */
    uint64_t drawn_at; /* when a drawer last did, with `drawn_priority` */
    float drawn_priority;
    uint32_t first_pin; /* the standing wants, if any */
    uint64_t wanted_at; /* when anything last did */

    /* What is asked for. */
    uint64_t version;
    uint64_t edition; /* from 1; rises with each new version and each invalidation */
    HW__ARRAY(unsigned char) params;
    uint64_t params_edition; /* that they were copied for */

    /* What there is. */
    hw_load *shown; /* READY: the content. FAILED: its message */
    hw_load *loading;
    uint64_t bytes;      /* or HW__UNKNOWN_BYTES */
    uint64_t granted_at; /* when it was given room, counted in grants */

    uint32_t next_free;
} hw__entry;

typedef struct hw__table {
    HW__ARRAY(hw__entry) entries; /* index 0 is never used */
    HW__ARRAY(struct hw__table_cell) cells;
    uint32_t count;
    uint32_t first_free;
} hw__table;

static inline uint32_t hw__table_index(const hw__table *table, const hw__entry *entry) {
    return (uint32_t)(entry - table->entries.items);
}

hw__entry *hw__table_find(const hw__table *table, const hw__content_type *type, const hw_key *key);

/** Adds an ABSENT entry for a key that has none. NULL if there is no memory. */
hw__entry *hw__table_add(hw__table *table, const hw_allocator *allocator, hw__content_type *type,
                         const hw_key *key);

void hw__table_remove(hw__table *table, hw__entry *entry);
void hw__table_free(hw__table *table, const hw_allocator *allocator);
