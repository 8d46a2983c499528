/* Who gets the memory and the slots. Wants are granted from the most urgent, each together with all
 * that it needs, passing over any that does not fit. What has room wins every tie, so steady wants
 * settle. The work follows what is wanted, and never what is cached. */
#include "loader/entry.h"

/* The slots that content could have, leaving `spare_quarters` of each kind free. It counts live
 * ones only, so that the answer does not depend on how far other threads have come. */
static hw__size room_for_content(const hw__content *content, uint32_t spare_quarters) {
    hw__size room = {.bytes = content->budget_bytes};
    for (hw__resource_kind kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        const uint32_t capacity = content->resources->pools[kind].capacity;
        const uint32_t others = hw__resources_held(content->resources, kind) -
                                content->adopted.slots[kind] + spare_quarters * (capacity / 4);
        room.slots[kind] = capacity - HW__MIN(others, capacity);
    }
    return room;
}

bool hw__budget_lacks_slots(const hw__content *content) {
    hw__size room = room_for_content(content, 0);
    room.bytes = UINT64_MAX;
    return !hw__size_fits(&content->taken, &room);
}

static bool asks_for_room(const hw__entry *entry) {
    return entry->has_claim && !entry->shown && !entry->type->disabled;
}

bool hw__budget_is_due(const hw__content *content) {
    const hw__size room = room_for_content(content, 1);
    if (content->needs_sharing || !hw__size_fits(&content->taken, &room) ||
        content->table.count > content->max_entries ||
        (content->cache_bytes > 0 && content->taken.bytes > content->bytes_after_sharing) ||
        content->table.places[HW__PLACE_ACTIVE].count > 2 * content->active_after_sharing + 1024) {
        return true;
    }
    for (uint32_t i = 0; i < content->open.count; i++) {
        if (content->edges > 0 || asks_for_room(hw__entry_at(content, content->open.items[i]))) {
            return true;
        }
    }
    return false;
}

/* ---- Ranking ---- */

static uint32_t seniority_of(const hw__entry *entry) {
    return entry->shown ? 3 : !entry->loading ? 0 : entry->has_claim ? 2 : 1;
}

/* Leaves the wants in `content->order`, the first to be granted first, and returns how many. */
static uint32_t rank_wants(hw__content *content) {
    const hw__table *table = &content->table;
    hw__sort_item *order = content->order.items;
    uint32_t count = 0;
    uint32_t any_standing = 0;
    for (const hw__entry *entry = hw__table_first(table, HW__PLACE_ACTIVE); entry;
         entry = hw__table_next(table, entry)) {
        const uint32_t standing = hw__settling_standing(&content->settling, entry);
        if (hw__entry_is_root(content, entry) ||
            (standing == HW__TOP_STANDING && !entry->type->removed)) {
            order[count++] = (hw__sort_item){~seniority_of(entry), hw__table_index(table, entry)};
            any_standing |= standing;
        }
    }
    for (int part = 0; part < (any_standing ? 3 : 2) && count > 1; part++) {
        for (uint32_t i = 0; i < count && part > 0; i++) {
            const hw__entry *entry = hw__entry_at(content, order[i].value);
            order[i].key = part == 1
                               ? ~hw__sort_key_of_float(hw__entry_root_priority(content, entry))
                               : ~hw__settling_standing(&content->settling, entry);
        }
        hw__sort(order, order + count, count);
    }
    return count;
}

/* ---- Granting ---- */

/* A reload takes the place of the old result's bytes, but needs slots beside it. */
static hw__size size_of_walked(const hw__content *content) {
    hw__size size = {0};
    for (uint32_t i = 0; i < content->walked.count; i++) {
        const hw__entry *entry = hw__entry_at(content, content->walked.items[i]);
        if (entry->shown) {
            hw__size_add(&size, &entry->shown->counted);
        }
        if (entry->loading) {
            hw__size_add(&size, &entry->loading->counted);
        }
        if (entry->shown && entry->loading) {
            size.bytes -= HW__MIN(entry->shown->counted.bytes, entry->loading->counted.bytes);
        }
    }
    return size;
}

static void grant_walked(hw__content *content, float priority) {
    for (uint32_t i = 0; i < content->walked.count; i++) {
        hw__entry *entry = hw__entry_at(content, content->walked.items[i]);
        entry->is_stalled &= entry->refused_in <= entry->granted_in;
        entry->granted_in = content->sharings;
        entry->priority = priority;
        if (i > 0) {
            entry->wanted_at = content->frame;
        }
        if (entry->place != HW__PLACE_ACTIVE) {
            hw__table_move(&content->table, entry, HW__PLACE_ACTIVE, true);
        }
        if (entry->phase != HW__PHASE_CURRENT) {
            hw__entry_open(content, entry);
        } else if (content->edges > 0 && hw__needs_have_changed(content, entry->shown)) {
            const bool had_params = entry->params_edition == entry->edition;
            hw__entry_outdate(content, entry);
            entry->params_edition += had_params;
        }
    }
}

/* Returns what the granted content takes now. */
static hw__size grant_wants(hw__content *content, uint32_t count) {
    hw__size in_use = {0};
    hw__size room = room_for_content(content, 0);
    hw__size_subtract(&room, &content->superseded);
    room.bytes = content->budget_bytes;
    for (uint32_t i = 0; i < count; i++) {
        hw__entry *entry = hw__entry_at(content, content->order.items[i].value);
        if (entry->granted_in == content->sharings) {
            continue;
        }
        hw__needs_walk(content, entry, true);
        const hw__size size = size_of_walked(content);
        hw__size claim = size;
        if (asks_for_room(entry)) {
            hw__size_raise_to(&claim, &entry->claim);
        }
        if (hw__size_fits(&claim, &room)) {
            hw__size_subtract(&room, &claim);
            hw__size_add(&in_use, &size);
            grant_walked(content, hw__entry_root_priority(content, entry));
            continue;
        }
        entry->claim = claim;
        entry->has_claim = true;
        entry->refused_in = content->sharings;
        if (claim.bytes <= room.bytes && !content->has_lacked_slots) {
            content->has_lacked_slots = true;
            hw__resources_report_limit(content->resources, hw__size_scarce_kind(&claim, &room),
                                       content->reporter, "content is deferred");
        }
    }
    return in_use;
}

/* ---- Refusing ---- */

static void refuse(hw__content *content, hw__entry *entry) {
    const bool was_ready = entry->state == HW_CONTENT_READY;
    const bool has_loaded = entry->phase == HW__PHASE_ARRIVED;
    if (entry->loading) {
        hw__settling_count_load(&content->settling, entry);
        hw__entry_cancel(content, entry);
    }
    if (entry->shown) {
        hw__entry_clear(content, entry);
    }
    content->stats.cancelled -= has_loaded;
    content->stats.loaded += has_loaded;
    content->stats.evicted += has_loaded || was_ready;
    content->progress.settled += has_loaded;
    content->settling.is_tight = true;
    content->settling.took_wanted |= was_ready;
    hw__entry_defer(content, entry);
    hw__entry_open(content, entry);
}

static void refuse_wants(hw__content *content, uint32_t count) {
    uint32_t evicted = 0;
    hw__sort_item *order = content->order.items;
    for (uint32_t i = 0; i < count; i++) {
        hw__entry *entry = hw__entry_at(content, order[i].value);
        if (entry->granted_in != content->sharings) {
            if (entry->shown) {
                order[evicted++] = order[i];
            }
            refuse(content, entry);
        }
    }
    for (uint32_t i = 0; i < evicted; i++) {
        content->has_orphans |= hw__entry_at(content, order[i].value)->needed_by > 0;
    }
}

/* What is already on a shelf was wanted before any of these, so the order there stays true. */
static void shelve_unwanted(hw__content *content) {
    const hw__table *table = &content->table;
    hw__sort_item *order = content->order.items;
    uint32_t count = 0;
    for (const hw__entry *entry = hw__table_first(table, HW__PLACE_ACTIVE); entry;
         entry = hw__table_next(table, entry)) {
        if (entry->granted_in != content->sharings && !hw__entry_is_root(content, entry)) {
            const uint64_t idle = HW__MIN(content->frame - entry->wanted_at, UINT32_MAX);
            order[count++] = (hw__sort_item){~(uint32_t)idle, hw__table_index(table, entry)};
        }
    }
    if (count > 1) {
        hw__sort(order, order + count, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        hw__entry *entry = hw__entry_at(content, order[i].value);
        if (content->deterministic) {
            hw__entry_cancel(content, entry);
        }
        hw__entry_shelve(content, entry, true);
    }
}

void hw__budget_share(hw__content *content) {
    content->sharings++;
    content->needs_sharing = false;
    const uint32_t count = rank_wants(content);
    const hw__size in_use = grant_wants(content, count);
    refuse_wants(content, count);
    shelve_unwanted(content);
    hw__needs_drop_orphans(content);
    content->active_after_sharing = content->table.places[HW__PLACE_ACTIVE].count;

    /* The cache leaves a quarter of the slots, for the host and for loads whose size is unknown. */
    hw__size room = room_for_content(content, 1);
    hw__size_raise_to(&room, &in_use);
    room.bytes = content->cache_bytes > 0 && content->cache_bytes < content->budget_bytes
                     ? in_use.bytes + content->cache_bytes
                     : UINT64_MAX;
    hw__cache_shrink(content, &room);
    content->bytes_after_sharing = content->taken.bytes;
}
