#include "loader/settling.h"

enum {
    ORDINARY_LOADS = 2, /* one to learn the size, and one when there is room */
    SLOWEST_ANSWER = 8, /* frames in which a step or a task may still be answering an eviction */
};

void hw__settling_begin_era(hw__settling *settling) {
    settling->era++;
    settling->is_tight = settling->took_wanted = false;
}

void hw__settling_watch(hw__settling *settling, uint64_t frame, uint64_t wants_hash,
                        bool priorities_moved) {
    const uint64_t patience = settling->took_wanted && !priorities_moved ? SLOWEST_ANSWER : 0;
    if (frame == settling->watched_at + 1 && frame > settling->changed_for + patience &&
        (priorities_moved || wants_hash != settling->wants_hash)) {
        hw__settling_begin_era(settling);
    }
    settling->watched_at = frame;
    settling->wants_hash = wants_hash;
}

void hw__settling_count_load(const hw__settling *settling, hw__entry *entry) {
    entry->loads_in_era = entry->era == settling->era ? entry->loads_in_era + 1 : 1;
    entry->era = settling->era;
}

uint32_t hw__settling_standing(const hw__settling *settling, const hw__entry *entry) {
    if (entry->era != settling->era || entry->loads_in_era <= ORDINARY_LOADS) {
        return 0;
    }
    const bool has_room = entry->state == HW_CONTENT_READY || entry->loading;
    return HW__MIN(entry->loads_in_era - ORDINARY_LOADS, HW__TOP_STANDING - (has_room ? 0u : 1u));
}
