#include "loader/entry.h"

#include "base/common.h"

#include <float.h>
#include <inttypes.h>

float hw__entry_priority(const hw__content *content, const hw__entry *entry) {
    float priority = entry->drawn_at == content->frame ? entry->drawn_priority : -FLT_MAX;
    for (uint32_t pin = entry->first_pin; pin; pin = content->pins.items[pin].next_of_entry) {
        priority = HW__MAX(priority, content->pins.items[pin].priority);
    }
    return priority;
}

static void make_due(hw__entry *entry) {
    if (entry->phase == HW__PHASE_CURRENT) {
        entry->phase = HW__PHASE_DUE;
    }
}

void hw__entry_outdate(hw__content *content, hw__entry *entry) {
    make_due(entry);
    entry->edition++;
    entry->bytes = HW__UNKNOWN_BYTES;
    hw__entry_open(content, entry);
}

void hw__entry_arrive(hw__content *content, hw__entry *entry) {
    entry->phase = HW__PHASE_ARRIVED;
    content->awaited--;
    content->arrivals++;
}

static hw_load *take_spare(hw__content *content, uint32_t params_size) {
    const hw_allocator *allocator = content->resources->allocator;
    hw_load *load = content->spare_loads ? hw__load_of(hw__chain_pop(&content->spare_loads))
                                         : HW__NEW(allocator, hw_load);
    if (load && !HW__ARRAY_RESERVE(allocator, &load->params, params_size)) {
        hw__chain_push(&content->spare_loads, &load->upload.node);
        return NULL;
    }
    return load;
}

void hw__entry_defer(hw__content *content, hw__entry *entry) {
    if (!entry->shown && entry->state != HW_CONTENT_DEFERRED) {
        entry->state = HW_CONTENT_DEFERRED;
        content->stats.deferred++;
    }
}

void hw__entry_request(hw__content *content, hw__entry *entry) {
    hw_load *load = take_spare(content, entry->params.count);
    if (!load) {
        hw__fail_once(content->reporter, HW_ERROR_MEMORY, "requesting content: out of memory");
        hw__entry_defer(content, entry);
        return;
    }
    const hw_bytes params = {load->params.items, entry->params.count};
    if (params.size > 0) {
        memcpy(load->params.items, entry->params.items, params.size);
    }
    load->type = entry->type;
    load->entry = hw__table_index(&content->table, entry);
    load->edition = entry->edition;
    load->request = (hw_load_request){entry->key, entry->version, params, 0, NULL};
    load->upload.transfers.count = load->upload.transfers_done = 0;
    atomic_store_explicit(&load->upload.cancelled, false, memory_order_relaxed);
    atomic_store_explicit(&load->progress, 0, memory_order_relaxed);
    atomic_store_explicit(&load->ticket, ++content->tickets, memory_order_relaxed);
    atomic_fetch_add(&content->loaders.in_flight, 1);

    entry->state = entry->shown ? entry->state : HW_CONTENT_PENDING;
    entry->loading = load;
    entry->phase = HW__PHASE_LOADING;
    entry->type->uses++;
    content->loads++;
    content->awaited++;
}

void hw__content_recycle(hw__content *content, hw_load *load) {
    load->type->uses--;
    content->loads--;
    hw__chain_push(&content->spare_loads, &load->upload.node);
}

void hw__entry_cancel(hw__content *content, hw__entry *entry) {
    hw_load *load = entry->loading;
    if (!load) {
        return;
    }
    const bool has_arrived = entry->phase == HW__PHASE_ARRIVED;
    entry->loading = NULL;
    entry->phase = HW__PHASE_DUE;
    content->stats.cancelled++;
    if (has_arrived) {
        content->arrivals--;
        hw__content_discard(content, load);
        return;
    }
    content->awaited--;
    if (hw__requests_withdraw(load)) {
        atomic_fetch_sub(&content->loaders.in_flight, 1);
        hw__content_recycle(content, load);
    } else {
        atomic_store_explicit(&load->upload.cancelled, true, memory_order_relaxed);
    }
}

static void queue_deletions(hw__content *content, hw_load *load) {
    for (uint32_t i = 0; i < load->upload.transfers.count; i++) {
        const hw__transfer *transfer = &load->upload.transfers.items[i];
        hw__resource_doom(content->resources, transfer->kind, transfer->id);
    }
    load->upload.transfers.count = 0;
}

void hw__content_discard(hw__content *content, hw_load *load) {
    queue_deletions(content, load);
    hw__queue_push(&content->loaders.to_undo, &load->upload.node);
    hw__semaphore_post_up_to(&content->loaders.work, content->loaders.count);
}

void hw__entry_clear(hw__content *content, hw__entry *entry) {
    if (entry->state == HW_CONTENT_READY) {
        content->stats.resident--;
        content->stats.resident_bytes -= entry->shown->bytes;
    }
    if (entry->shown) {
        hw__content_discard(content, entry->shown);
        entry->shown = NULL;
    }
    make_due(entry);
    entry->state = hw__entry_is_wanted(content, entry) ? HW_CONTENT_PENDING : HW_CONTENT_ABSENT;
}

void hw__entry_forget(hw__content *content, hw__entry *entry) {
    for (uint32_t pin = entry->first_pin; pin; pin = content->pins.items[pin].next_of_entry) {
        content->pins.items[pin].entry = 0;
    }
    hw__table_remove(&content->table, entry);
}

static void admit_failure(hw__content *content, hw__entry *entry) {
    const hw_key *key = &entry->key;
    queue_deletions(content, entry->shown);
    entry->state = HW_CONTENT_FAILED;
    entry->bytes = HW__UNKNOWN_BYTES;
    content->stats.failed++;
    hw__fail_each(content->reporter, entry->shown->upload.result,
                  "%s (%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ") failed to load: %s",
                  entry->type->desc.name, key->x, key->y, key->z, key->w,
                  hw__load_message(entry->shown));
}

static void admit_success(hw__content *content, hw__entry *entry, bool had_room) {
    const hw_load *load = entry->shown;
    for (uint32_t i = 0; i < load->upload.transfers.count; i++) {
        hw__resource_adopt_transfer(content->resources, &load->upload.transfers.items[i],
                                    HW__OWNED_BY_CONTENT);
    }
    entry->state = HW_CONTENT_READY;
    entry->bytes = load->bytes;
    entry->granted_at = had_room ? entry->granted_at : ++content->grants;
    content->stats.loaded++;
    content->stats.resident++;
    content->stats.resident_bytes += load->bytes;
}

void hw__entry_admit(hw__content *content, hw__entry *entry) {
    const bool had_room = entry->state == HW_CONTENT_READY || hw__entry_size_is_known(entry);
    hw__entry_clear(content, entry);
    entry->shown = entry->loading;
    entry->loading = NULL;
    entry->phase = entry->shown->edition == entry->edition ? HW__PHASE_CURRENT : HW__PHASE_DUE;
    content->progress.settled++;
    if (entry->shown->upload.result == HW_OK) {
        admit_success(content, entry, had_room);
    } else {
        admit_failure(content, entry);
    }
}
