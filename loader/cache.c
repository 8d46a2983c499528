/* Content that nobody wants. It goes oldest first, at a cost that follows how much goes. */
#include "loader/entry.h"

enum { MOST_REMEMBERED = 4096 }; /* beyond as many as are active */

static void forget(hw__content *content, hw__entry *entry) {
    entry->has_claim = false;
    if (entry->open_place == 0) {
        hw__entry_forget(content, entry);
    } else {
        hw__table_move(&content->table, entry, HW__PLACE_NEEDED, true); /* until its review */
    }
}

/* Returns false if the place is empty. */
static bool evict_oldest(hw__content *content, hw__place place) {
    hw__entry *entry = hw__table_first(&content->table, place);
    if (!entry) {
        return false;
    }
    if (entry->needed_by > 0) {
        hw__table_move(&content->table, entry, HW__PLACE_NEEDED, true);
        return true;
    }
    const bool was_ready = entry->state == HW_CONTENT_READY;
    if (was_ready) {
        entry->claim = entry->shown->counted;
        entry->has_claim = entry->phase == HW__PHASE_CURRENT;
        content->stats.evicted++;
        content->settling.is_tight = true;
    }
    hw__entry_cancel(content, entry);
    hw__entry_clear(content, entry);
    if (was_ready) {
        hw__entry_shelve(content, entry, true);
    } else {
        forget(content, entry);
    }
    return true;
}

void hw__cache_shrink(hw__content *content, const hw__size *room) {
    while (!hw__size_fits(&content->taken, room) && evict_oldest(content, HW__PLACE_CACHED)) {
    }
}

void hw__cache_trim(hw__content *content) {
    const hw__table *table = &content->table;
    hw__size room = content->taken;
    room.bytes = content->budget_bytes;
    hw__cache_shrink(content, &room);
    while (table->places[HW__PLACE_REMEMBERED].count >
           MOST_REMEMBERED + table->places[HW__PLACE_ACTIVE].count) {
        evict_oldest(content, HW__PLACE_REMEMBERED);
    }
    while (table->count > content->max_entries &&
           (evict_oldest(content, HW__PLACE_REMEMBERED) ||
            evict_oldest(content, HW__PLACE_CACHED) || evict_oldest(content, HW__PLACE_FAILED))) {
    }
}
