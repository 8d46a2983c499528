/* The changes that an entry of the content table can go through. For this folder only. */
#pragma once

#include "loader/state.h"

static inline bool hw__entry_is_wanted(const hw__content *content, const hw__entry *entry) {
    return (entry->drawn_at == content->frame || entry->first_pin != 0) && !entry->type->removed;
}

/** The highest priority among its wants. */
float hw__entry_priority(const hw__content *content, const hw__entry *entry);

/** Has the end of the frame look at it. */
static inline void hw__entry_open(hw__content *content, hw__entry *entry) {
    if (entry->open_place == 0) {
        content->open.items[content->open.count++] = hw__table_index(&content->table, entry);
        entry->open_place = content->open.count;
    }
}

static inline bool hw__entry_size_is_known(const hw__entry *entry) {
    return entry->bytes != HW__UNKNOWN_BYTES;
}

/** Notes that what it shows, and what it is loading, are no longer what is asked for. */
void hw__entry_outdate(hw__content *content, hw__entry *entry);

/** Notes that its load has come back. */
void hw__entry_arrive(hw__content *content, hw__entry *entry);

/** Settles a wanted entry that cannot load for now. One that shows something goes on showing it. */
void hw__entry_defer(hw__content *content, hw__entry *entry);

/** Gives it a load that waits for a loader. Without memory it is deferred, and tried again. */
void hw__entry_request(hw__content *content, hw__entry *entry);

/** Withdraws or stops its load, if it has one. */
void hw__entry_cancel(hw__content *content, hw__entry *entry);

/** Shows the result of its load, in place of what it showed. */
void hw__entry_admit(hw__content *content, hw__entry *entry);

/** Lets go of what it shows, if anything. */
void hw__entry_clear(hw__content *content, hw__entry *entry);

/** Removes an entry that is not open, shows nothing and has no load. */
void hw__entry_forget(hw__content *content, hw__entry *entry);

/** Sends a load that has come back, and that no entry holds, to be unloaded. */
void hw__content_discard(hw__content *content, hw_load *load);

/** Takes back a load that has been unloaded or withdrawn. */
void hw__content_recycle(hw__content *content, hw_load *load);

/** Whether cached content should make way, since meshes or textures are running out of slots. */
static inline bool hw__content_is_crowded(const hw__content *content, hw__content_frame frame) {
    return content->stats.resident > 0 && frame != HW__CONTENT_GATHERING &&
           hw__resources_are_crowded(content->resources, content->awaited);
}

/** Evicts until the budget and the limits hold, and requests deferred content that now fits. */
void hw__content_share_budget(hw__content *content, hw__content_frame frame);
