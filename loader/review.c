/* The end of a frame: brings each open entry into line with what is now wanted. */
#include "loader/entry.h"

/* Returns whether the entry stays open. */
static bool review_unwanted(hw__content *content, hw__entry *entry) {
    hw__entry_cancel(content, entry);
    if (!entry->shown || entry->type->removed) {
        hw__entry_clear(content, entry);
    }
    entry->open_place = 0;
    if (!entry->shown && (!hw__entry_size_is_known(entry) || entry->type->removed)) {
        hw__entry_forget(content, entry);
    }
    return false;
}

/* Returns whether the entry stays open. Content of a known size is left for the budget to start. */
static bool review_wanted(hw__content *content, hw__entry *entry, bool *asks_for_room) {
    if (entry->phase == HW__PHASE_CURRENT) {
        entry->open_place = 0;
        return false;
    }
    if ((entry->loading && entry->loading->edition != entry->edition) || entry->type->disabled) {
        hw__entry_cancel(content, entry);
    }
    if (entry->type->disabled) {
        hw__entry_defer(content, entry);
    } else if (!entry->loading && !entry->shown && hw__entry_size_is_known(entry)) {
        *asks_for_room = true;
    } else if (!entry->loading) {
        hw__entry_request(content, entry);
    }
    return true;
}

/* Returns whether some entry asks for room. */
static bool review_open_entries(hw__content *content) {
    bool asks_for_room = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = &content->table.entries.items[content->open.items[i]];
        if (entry->state == HW_CONTENT_FAILED && entry->phase != HW__PHASE_CURRENT) {
            hw__entry_clear(content, entry);
        }
        if (hw__entry_is_wanted(content, entry) ? review_wanted(content, entry, &asks_for_room)
                                                : review_unwanted(content, entry)) {
            content->open.items[kept++] = content->open.items[i];
            entry->open_place = kept;
        }
    }
    content->open.count = kept;
    return asks_for_room;
}

static void measure_progress(hw__content *content) {
    hw_progress *progress = &content->progress;
    float done = (float)progress->settled;
    progress->pending = 0;
    for (uint32_t i = 0; i < content->open.count; i++) {
        const hw__entry *entry = &content->table.entries.items[content->open.items[i]];
        progress->pending += entry->loading || entry->state == HW_CONTENT_PENDING;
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

static void list_request(hw__content *content, hw__entry *entry, hw__request_list *list) {
    const float priority = hw__entry_priority(content, entry);
    atomic_store_explicit(&entry->loading->upload.priority, priority, memory_order_relaxed);
    if (!hw__requests_add(list, content->resources->allocator, entry->loading, priority)) {
        hw__fail_once(content->reporter, HW_ERROR_MEMORY, "listing content: out of memory");
        hw__entry_cancel(content, entry);
        hw__entry_defer(content, entry);
    }
}

/* False if a loader is collecting the last list just now. */
static bool send_requests(hw__content *content) {
    hw__request_list *list = hw__requests_open(&content->loaders.requests);
    if (!list) {
        return false;
    }
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = &content->table.entries.items[content->open.items[i]];
        if (entry->loading) {
            list_request(content, entry, list);
        }
    }
    const bool any = list->requests.count > 0;
    hw__requests_publish(&content->loaders.requests);
    if (any) {
        hw__loaders_signal(&content->loaders);
    }
    return true;
}

bool hw__content_end_frame(hw__content *content, hw__content_frame frame) {
    const uint64_t deferred_before = content->stats.deferred;
    hw__loaders_hurry(&content->loaders, content->deterministic || frame != HW__CONTENT_NEW_FRAME);
    const bool asks_for_room = review_open_entries(content);
    if (asks_for_room || content->stats.resident_bytes > content->budget_bytes ||
        content->table.count > content->max_entries || hw__content_is_crowded(content, frame)) {
        hw__content_share_budget(content, frame);
    }
    const bool sent = content->awaited == 0 || send_requests(content);
    measure_progress(content);
    hw__content_types_clean_up(content);
    return !sent || content->stats.deferred != deferred_before || content->types_leaving > 0;
}
