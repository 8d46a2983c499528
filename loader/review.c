/* The end of a frame: brings each open entry into line with what is now wanted. */
#include "loader/entry.h"

enum { FIRST_WAVE_LOADS = 8 };

static hw__entry *open_entry(const hw__content *content, uint32_t place) {
    return hw__entry_at(content, content->open.items[place]);
}

static void watch_wants(hw__content *content) {
    const hw__table *table = &content->table;
    uint64_t hash = 0;
    bool priorities_moved = false;
    for (hw__entry *entry = hw__table_first(table, HW__PLACE_ACTIVE); entry;
         entry = hw__table_next(table, entry)) {
        const bool is_root = hw__entry_is_root(content, entry);
        const float priority = is_root ? hw__entry_root_priority(content, entry) : 0;
        if (is_root) {
            hash += hw__hash_mix(1, hw__table_index(table, entry));
            priorities_moved |=
                entry->watched_at == content->frame - 1 && priority != entry->last_priority;
            entry->last_priority = priority;
            entry->watched_at = content->frame;
        }
    }
    hw__settling_watch(&content->settling, content->frame, hash, priorities_moved);
}

/* ---- Each open entry ---- */

static void cancel_if_obsolete(hw__content *content, hw__entry *entry) {
    if (entry->loading && (entry->loading->edition != entry->edition || entry->type->disabled ||
                           entry->type->removed)) {
        hw__entry_cancel(content, entry);
    }
}

static bool outlives_its_want(const hw__content *content, const hw__entry *entry) {
    return entry->loading && !content->deterministic && entry->phase != HW__PHASE_BLOCKED &&
           content->frame - entry->wanted_at <= HW_WANT_GAP_FRAMES &&
           (entry->loading->stage > 0 || !hw__entry_is_queued(entry));
}

/* Returns whether the entry stays open. */
static bool review_unwanted(hw__content *content, hw__entry *entry) {
    const bool lingers = outlives_its_want(content, entry);
    if (!lingers) {
        hw__entry_cancel(content, entry);
    }
    if (!entry->shown || entry->type->removed) {
        hw__entry_clear(content, entry);
    }
    entry->is_stalled = false;
    if (lingers) {
        return true;
    }
    entry->open_place = 0;
    if (!entry->shown && entry->needed_by == 0 && (!entry->has_claim || entry->type->removed)) {
        hw__entry_forget(content, entry);
    } else if (!entry->shown && entry->place != HW__PLACE_ACTIVE) {
        hw__entry_shelve(content, entry, true);
    }
    return false;
}

/* Returns whether it can start a load, or its load's next stage. */
static bool review_wanted(hw__content *content, hw__entry *entry) {
    const hw__needs_state needs = entry->phase == HW__PHASE_WAITING
                                      ? hw__needs_state_of(content, entry->loading)
                                      : HW__NEEDS_SETTLED;
    if (entry->type->disabled || needs == HW__NEEDS_STALLED ||
        (entry->has_claim && entry->refused_in == content->sharings &&
         entry->granted_in != content->sharings)) {
        hw__entry_defer(content, entry);
        return false;
    }
    if (entry->loading) { /* one without stays stalled until it has got a load */
        hw__entry_expect(content, entry);
    }
    return entry->phase == HW__PHASE_DUE ||
           (entry->phase == HW__PHASE_WAITING && needs == HW__NEEDS_SETTLED);
}

/* Leaves those that can start in `content->order`, and returns how many they are. */
static uint32_t review_open_entries(hw__content *content) {
    uint32_t kept = 0;
    uint32_t can_start = 0;
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = open_entry(content, i);
        cancel_if_obsolete(content, entry);
        if (entry->state == HW_CONTENT_FAILED && entry->phase != HW__PHASE_CURRENT) {
            hw__entry_clear(content, entry);
        }
        if (!hw__entry_is_wanted(content, entry)) {
            if (!review_unwanted(content, entry)) {
                continue;
            }
        } else if (entry->phase == HW__PHASE_CURRENT) {
            entry->open_place = 0;
            continue;
        } else if (review_wanted(content, entry)) {
            content->order.items[can_start++].value = content->open.items[i];
        }
        content->open.items[kept++] = content->open.items[i];
        entry->open_place = kept;
    }
    content->open.count = kept;
    return can_start;
}

/* ---- Starting and stopping ---- */

/* Results that are admitted together are all held at once, so they are loaded in waves, each of
 * about the room that is left and one upload queue. Returns how many of `count` make the next. */
static uint32_t choose_wave(hw__content *content, uint32_t count) {
    const uint64_t budget = content->budget_bytes;
    const uint64_t wave_bytes = budget - HW__MIN(content->taken.bytes, budget) +
                                HW__MIN(budget / 2, content->loaders.uploads->max_queued_bytes);
    hw__entries_sort(content, count);
    uint64_t left_bytes = wave_bytes;
    for (uint32_t i = 0; i < count; i++) {
        const hw__entry *entry = hw__entry_at(content, content->order.items[i].value);
        const hw__content_type *type = entry->type;
        const uint64_t guess_bytes =
            HW__MAX(type->largest_bytes, wave_bytes / (FIRST_WAVE_LOADS + 2 * type->measured));
        const uint64_t bytes = entry->has_claim ? entry->claim.bytes : guess_bytes;
        if (i > 0 && bytes > left_bytes) {
            return i;
        }
        left_bytes -= HW__MIN(bytes, left_bytes);
    }
    return count;
}

static void start_loads(hw__content *content, uint32_t count) {
    const uint32_t wave = content->deterministic ? choose_wave(content, count) : count;
    for (uint32_t i = 0; i < count; i++) {
        hw__entry *entry = hw__entry_at(content, content->order.items[i].value);
        if (i >= wave) {
            hw__entry_expect(content, entry);
        } else if (!entry->loading) {
            hw__entry_request(content, entry);
        }
    }
    /* A need that was stalled may just have set off. */
    for (uint32_t i = 0; i < wave; i++) {
        hw__entry *entry = hw__entry_at(content, content->order.items[i].value);
        if (entry->phase == HW__PHASE_WAITING &&
            hw__needs_state_of(content, entry->loading) == HW__NEEDS_SETTLED) {
            hw__entry_continue(content, entry);
        }
    }
}

static bool is_running(const hw__entry *entry) {
    return entry->loading &&
           atomic_load_explicit(&entry->loading->is_running, memory_order_relaxed);
}

/* Whether something that is wanted, and at least as urgent, waits for this load's loader. */
static bool is_in_the_way(const hw__content *content, const hw__entry *lingering) {
    uint32_t running = 0, running_of_type = 0;
    bool is_awaited = false, is_awaited_by_type = false;
    for (uint32_t i = 0; i < content->open.count; i++) {
        const hw__entry *entry = open_entry(content, i);
        const bool waits = hw__entry_is_queued(entry) && hw__entry_is_wanted(content, entry) &&
                           hw__entry_priority(content, entry) >= lingering->priority;
        running += is_running(entry);
        running_of_type += is_running(entry) && entry->type == lingering->type;
        is_awaited |= waits;
        is_awaited_by_type |= waits && entry->type == lingering->type;
    }
    return (is_awaited && running >= content->loaders.count) ||
           (is_awaited_by_type && running_of_type >= lingering->type->desc.max_loaders);
}

static void make_way(hw__content *content) {
    for (uint32_t i = 0; i < content->open.count && !content->deterministic; i++) {
        hw__entry *entry = open_entry(content, i);
        if (is_running(entry) && !hw__entry_is_wanted(content, entry) &&
            is_in_the_way(content, entry)) {
            hw__entry_cancel(content, entry);
        }
    }
}

/* ---- Telling the loaders, and the host ---- */

/* False without memory. */
static bool list_request(hw__content *content, hw__entry *entry, hw__request_list *list) {
    const float priority = hw__entry_priority(content, entry);
    entry->priority = hw__entry_is_wanted(content, entry) ? priority : entry->priority;
    atomic_store_explicit(&entry->loading->upload.priority, priority, memory_order_relaxed);
    const bool listed =
        hw__requests_add(list, content->resources->allocator, entry->loading, priority);
    if (!listed) {
        hw__fail_once(content->reporter, HW_ERROR_MEMORY, "listing content: out of memory");
        hw__entry_cancel(content, entry);
        hw__entry_defer(content, entry);
    }
    return listed;
}

/* Their needs seemed to be on their way, and will seem so again in every frame. */
static void defer_waiting_entries(hw__content *content) {
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = open_entry(content, i);
        if (entry->phase == HW__PHASE_WAITING && hw__entry_is_wanted(content, entry)) {
            hw__entry_defer(content, entry);
        }
    }
}

/* False if some must wait: a loader is collecting the last list just now, or slots are not free. */
static bool send_requests(hw__content *content) {
    hw__request_list *list = hw__requests_open(&content->loaders.requests);
    if (!list) {
        return false;
    }
    bool all_sent = true, all_listed = true;
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = open_entry(content, i);
        if (entry->phase == HW__PHASE_BLOCKED) {
            hw__entry_unblock(content, entry);
        }
        if (entry->phase == HW__PHASE_LOADING) {
            all_listed &= list_request(content, entry, list);
        }
        all_sent &= entry->phase != HW__PHASE_BLOCKED;
    }
    if (!all_listed) {
        defer_waiting_entries(content);
    }
    const bool any = list->requests.count > 0;
    hw__requests_publish(&content->loaders.requests);
    if (any) {
        hw__loaders_signal(&content->loaders);
    }
    return all_sent;
}

static void measure_progress(hw__content *content) {
    hw_progress *progress = &content->progress;
    float done = (float)progress->settled;
    progress->pending = 0;
    for (uint32_t i = 0; i < content->open.count; i++) {
        const hw__entry *entry = open_entry(content, i);
        if (entry->phase == HW__PHASE_CURRENT || entry->is_stalled ||
            !hw__entry_is_wanted(content, entry)) {
            continue;
        }
        progress->pending++;
        if (entry->loading) {
            done += atomic_load_explicit(&entry->loading->progress, memory_order_relaxed);
        }
    }
    if (progress->pending == 0) {
        *progress = (hw_progress){.fraction = 1};
    } else {
        progress->fraction = done / (float)(progress->settled + progress->pending);
    }
    content->stats.pending = progress->pending;
}

/* ---- The whole ---- */

static void review(hw__content *content) {
    if (content->settling.is_tight) {
        watch_wants(content);
    }
    hw__needs_drop_orphans(content);
    if (hw__budget_is_due(content)) {
        hw__budget_share(content);
    }
    start_loads(content, review_open_entries(content));
    make_way(content);
    hw__cache_trim(content);
}

/* Only ends what the wave would wait for in vain. */
static void review_gathering(hw__content *content) {
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = open_entry(content, i);
        cancel_if_obsolete(content, entry);
        if (entry->phase == HW__PHASE_BLOCKED && hw__budget_lacks_slots(content)) {
            hw__entry_cancel(content, entry);
        }
    }
}

bool hw__content_end_frame(hw__content *content, hw__content_frame frame) {
    const uint64_t deferred_before = content->stats.deferred;
    hw__loaders_hurry(&content->loaders, content->deterministic || frame != HW__CONTENT_NEW_FRAME);
    (frame == HW__CONTENT_GATHERING ? review_gathering : review)(content);
    const bool sent = content->awaited == 0 || send_requests(content);
    measure_progress(content);
    hw__content_types_clean_up(content);
    const bool waits_for_itself = content->progress.pending > 0 && content->awaited == 0;
    return !sent || waits_for_itself || content->stats.deferred != deferred_before ||
           content->types_leaving > 0;
}
