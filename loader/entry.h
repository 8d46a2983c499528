/* The changes that an entry of the content table can go through. For this folder only. */
#pragma once

#include "loader/state.h"

static inline hw__entry *hw__entry_at(const hw__content *content, uint32_t index) {
    return &content->table.entries.items[index];
}

/** Whether the host wants it itself. */
static inline bool hw__entry_is_root(const hw__content *content, const hw__entry *entry) {
    return (entry->drawn_at == content->frame || entry->first_pin != 0) && !entry->type->removed;
}

/** Whether content that has room needs it. */
static inline bool hw__entry_is_needed(const hw__content *content, const hw__entry *entry) {
    return entry->needed_by > 0 && entry->granted_in == content->sharings && !entry->type->removed;
}

static inline bool hw__entry_is_wanted(const hw__content *content, const hw__entry *entry) {
    return hw__entry_is_root(content, entry) || hw__entry_is_needed(content, entry);
}

/** Whether its load waits for a loader. */
static inline bool hw__entry_is_queued(const hw__entry *entry) {
    return entry->phase == HW__PHASE_LOADING &&
           atomic_load_explicit(&entry->loading->ticket, memory_order_relaxed) != 0;
}

/** Until a frame ends the table may pass its limit, since nothing can be evicted before. */
static inline bool hw__content_table_is_full(const hw__content *content) {
    return content->table.count >= 2 * content->max_entries;
}

/** Has the end of the frame look at it. */
static inline void hw__entry_open(hw__content *content, hw__entry *entry) {
    if (entry->open_place == 0) {
        content->open.items[content->open.count++] = hw__table_index(&content->table, entry);
        entry->open_place = content->open.count;
    }
}

/* ---- wants.c ---- */

/** Adds an open entry for a key that has none. NULL if there is no memory. */
hw__entry *hw__entry_add(hw__content *content, hw__content_type *type, const hw_key *key);

/** Takes the params and the label of a want or a need, if they are due. False without memory. */
bool hw__entry_describe(hw__content *content, hw__entry *entry, hw_bytes params, const char *label);

hw_content hw__entry_answer(const hw__entry *entry);

/* ---- entry.c ---- */

/** The highest priority among the host's own wants of it. */
float hw__entry_root_priority(const hw__content *content, const hw__entry *entry);

/** That, or what it inherits. */
float hw__entry_priority(const hw__content *content, const hw__entry *entry);

/** Sorts the first `count` of `content->order`, which name entries, by priority and then key. */
void hw__entries_sort(hw__content *content, uint32_t count);

typedef struct hw__entry_name {
    char text[200];
} hw__entry_name;

/** Its type, with its label or else its key. */
hw__entry_name hw__entry_name_of(const hw__entry *entry);

/** Notes that what it shows, and what it is loading, are no longer what is asked for. */
void hw__entry_outdate(hw__content *content, hw__entry *entry);

/** Settles a wanted entry that cannot load for now. One that shows something goes on showing it. */
void hw__entry_defer(hw__content *content, hw__entry *entry);

/** Notes that a wanted entry will load. */
void hw__entry_expect(hw__content *content, hw__entry *entry);

/** Gives it a load that waits for a loader. Without memory it is deferred, and tried again. */
void hw__entry_request(hw__content *content, hw__entry *entry);

/** Sends a blocked load to the loaders, if enough slots are free by now. */
void hw__entry_unblock(hw__content *content, hw__entry *entry);

/** Notes that its load has come back. */
void hw__entry_arrive(hw__content *content, hw__entry *entry);

/** Has a load that has arrived wait for its needs. */
void hw__entry_wait(hw__content *content, hw__entry *entry);

/** Sends a waiting load to the loaders, for its next stage. */
void hw__entry_continue(hw__content *content, hw__entry *entry);

/** Begins a load again that has arrived short of slots. */
void hw__entry_retry(hw__content *content, hw__entry *entry);

/** Withdraws or stops its load, if it has one. */
void hw__entry_cancel(hw__content *content, hw__entry *entry);

/** Shows the result of its load, in place of what it showed. */
void hw__entry_admit(hw__content *content, hw__entry *entry);

/** Lets go of what it shows, if anything. */
void hw__entry_clear(hw__content *content, hw__entry *entry);

/** Moves an unwanted entry to the place for what it holds, as the newest there or the oldest. */
void hw__entry_shelve(hw__content *content, hw__entry *entry, bool as_newest);

/** Removes an entry that is not open or needed, shows nothing and has no load. */
void hw__entry_forget(hw__content *content, hw__entry *entry);

/* ---- results.c: the loads that are with the updater ---- */

/** A load for an entry, as it is asked for now. NULL if there is no memory. */
hw_load *hw__result_create(hw__content *content, const hw__entry *entry);

/** Makes this what the load counts as in the budget. */
void hw__result_count(hw__content *content, hw_load *load, hw__size size);

/** Makes its handles live. If a material cannot be defined, the load has failed. */
void hw__result_adopt(hw__content *content, hw_load *load);

/** Deletes its resources, and takes it out of the budget. */
void hw__result_empty(hw__content *content, hw_load *load);

/** Lets go of the needs of a failed load, but for those that failed too. */
void hw__result_keep_failed_needs(hw__content *content, hw_load *load);

/** Ends one use of it. After the last, it is emptied and sent to be unloaded. */
void hw__result_release(hw__content *content, hw_load *load);

/** Takes back a load that has been unloaded. */
void hw__result_recycle(hw__content *content, hw_load *load);

/* ---- needs.c ---- */

/** Walks from an entry over all that it needs, however indirectly, but not into what the current
 *  sharing of the budget has granted if `skip_granted`. They are left in `content->walked`. */
void hw__needs_walk(hw__content *content, hw__entry *from, bool skip_granted);

/** Turns the needs that an entry's load has named into edges. It may add entries. */
void hw__needs_link(hw__content *content, uint32_t index);

typedef enum hw__needs_state {
    HW__NEEDS_SETTLED,
    HW__NEEDS_PENDING,
    HW__NEEDS_STALLED, /* one that it cannot do without is deferred */
} hw__needs_state;

hw__needs_state hw__needs_state_of(const hw__content *content, const hw_load *load);

/** Gives a load what its needs have settled as, or a fault. */
void hw__needs_deliver(hw__content *content, hw_load *load);

/** Whether a need of a result has reloaded in a way that the result depends on. */
bool hw__needs_have_changed(const hw__content *content, const hw_load *load);

/** Drops all content that needs something which has been evicted or removed. */
void hw__needs_drop_orphans(hw__content *content);

/* ---- budget.c ---- */

/** Whether the host has taken slots that content was granted. */
bool hw__budget_lacks_slots(const hw__content *content);

/** Whether sharing the budget could change anything. */
bool hw__budget_is_due(const hw__content *content);

/** Decides which wanted content has room, passes priorities on to needs, and evicts the rest.
 * Cached content gives up slots, but not yet bytes. */
void hw__budget_share(hw__content *content);

/* ---- cache.c ---- */

/** Evicts the oldest cached content for as long as all content takes more than `room`. */
void hw__cache_shrink(hw__content *content, const hw__size *room);

/** Evicts and forgets until the budget's bytes and the table's limit hold. */
void hw__cache_trim(hw__content *content);
