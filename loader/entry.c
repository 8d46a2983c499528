#include "loader/entry.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

enum { KEY_WORDS = sizeof(hw_key) / sizeof(uint32_t) };

float hw__entry_root_priority(const hw__content *content, const hw__entry *entry) {
    float priority = entry->drawn_at == content->frame ? entry->drawn_priority : -FLT_MAX;
    for (uint32_t pin = entry->first_pin; pin; pin = content->pins.items[pin].next_of_entry) {
        priority = HW__MAX(priority, content->pins.items[pin].priority);
    }
    return priority;
}

float hw__entry_priority(const hw__content *content, const hw__entry *entry) {
    const float own = hw__entry_root_priority(content, entry);
    return hw__entry_is_needed(content, entry) ? HW__MAX(own, entry->priority) : own;
}

/* The sort keys of an entry, from the least significant: the key's halves, then the priority. */
static uint32_t sort_key(const hw__content *content, const hw__entry *entry, uint32_t part) {
    if (part == KEY_WORDS) {
        return ~hw__sort_key_of_float(hw__entry_priority(content, entry));
    }
    const int64_t fields[] = {entry->key.w, entry->key.z, entry->key.y, entry->key.x};
    const uint64_t biased = (uint64_t)fields[part / 2] ^ UINT64_C(1) << 63;
    return (uint32_t)(biased >> part % 2 * 32);
}

void hw__entries_sort(hw__content *content, uint32_t count) {
    hw__sort_item *order = content->order.items;
    for (uint32_t part = 0; part <= KEY_WORDS && count > 1; part++) {
        for (uint32_t i = 0; i < count; i++) {
            order[i].key = sort_key(content, hw__entry_at(content, order[i].value), part);
        }
        hw__sort(order, order + count, count);
    }
}

hw__entry_name hw__entry_name_of(const hw__entry *entry) {
    const hw_key *key = &entry->key;
    const char *type = entry->type->desc.name;
    hw__entry_name name;
    if (entry->label.count > 0) {
        const uint32_t cut = entry->label.count - HW__MIN(entry->label.count, 100);
        const char *tail = entry->label.items + cut; /* a path's end says the most */
        while ((*tail & 0xc0) == 0x80) {
            tail++;
        }
        snprintf(name.text, sizeof name.text, "%s %s%s", type, cut > 0 ? "..." : "", tail);
    } else {
        snprintf(name.text, sizeof name.text,
                 "%s (%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ")", type, key->x, key->y,
                 key->z, key->w);
    }
    return name;
}

/* ---- What the host sees ---- */

static void set_state(hw__content *content, hw__entry *entry, hw_content_state state) {
    if (state != entry->state) {
        entry->state = state;
        content->settling.changed_for = content->frame + 1;
    }
}

static void make_due(hw__entry *entry) {
    if (entry->phase == HW__PHASE_CURRENT) {
        entry->phase = HW__PHASE_DUE;
    }
}

void hw__entry_outdate(hw__content *content, hw__entry *entry) {
    make_due(entry);
    entry->edition++;
    entry->has_claim = false;
    entry->loads_in_era -= entry->loads_in_era > 0 && entry->shown; /* to reload is not to return */
    hw__entry_open(content, entry);
}

void hw__entry_defer(hw__content *content, hw__entry *entry) {
    entry->is_stalled = true;
    if (!entry->shown && entry->state != HW_CONTENT_DEFERRED) {
        set_state(content, entry, HW_CONTENT_DEFERRED);
        content->stats.deferred++;
    }
}

void hw__entry_expect(hw__content *content, hw__entry *entry) {
    entry->is_stalled = false;
    if (!entry->shown) {
        set_state(content, entry, HW_CONTENT_PENDING);
    }
}

/* ---- Its load ---- */

static void set_phase(hw__content *content, hw__entry *entry, hw__phase phase) {
    content->awaited -= entry->phase == HW__PHASE_BLOCKED || entry->phase == HW__PHASE_LOADING;
    content->arrivals -= entry->phase == HW__PHASE_ARRIVED;
    content->awaited += phase == HW__PHASE_BLOCKED || phase == HW__PHASE_LOADING;
    content->arrivals += phase == HW__PHASE_ARRIVED;
    entry->phase = phase;
}

static void send(hw__content *content, hw__entry *entry) {
    atomic_store_explicit(&entry->loading->ticket, ++content->tickets, memory_order_relaxed);
    atomic_fetch_add(&content->loaders.in_flight, 1);
    set_phase(content, entry, HW__PHASE_LOADING);
}

static bool create_load(hw__content *content, hw__entry *entry) {
    entry->loading = hw__result_create(content, entry);
    if (!entry->loading) {
        hw__fail_once(content->reporter, HW_ERROR_MEMORY, "requesting content: out of memory");
        hw__entry_defer(content, entry);
    }
    return entry->loading != NULL;
}

void hw__entry_request(hw__content *content, hw__entry *entry) {
    if (create_load(content, entry)) {
        hw__entry_expect(content, entry);
        send(content, entry);
    }
}

void hw__entry_unblock(hw__content *content, hw__entry *entry) {
    hw__size vacant = {.bytes = UINT64_MAX};
    for (int kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        const hw__pool *pool = &content->resources->pools[kind];
        vacant.slots[kind] = pool->capacity - HW__MIN(hw__pool_used(pool), pool->capacity);
    }
    if (hw__size_fits(&entry->loading->counted, &vacant)) {
        send(content, entry);
    }
}

void hw__entry_arrive(hw__content *content, hw__entry *entry) {
    hw_load *load = entry->loading;
    if (load->upload.result != HW_OK) {
        hw__result_empty(content, load); /* now, since a blocked load may wait for its slots */
    } else if (load->stage >= load->redo_stage) {
        hw__result_count(content, load, load->size);
    }
    set_phase(content, entry, HW__PHASE_ARRIVED);
}

void hw__entry_wait(hw__content *content, hw__entry *entry) {
    set_phase(content, entry, HW__PHASE_WAITING);
}

void hw__entry_continue(hw__content *content, hw__entry *entry) {
    hw__needs_deliver(content, entry->loading);
    entry->loading->stage++;
    if (entry->loading->upload.result == HW_OK) {
        send(content, entry);
    } else {
        hw__entry_arrive(content, entry);
    }
}

static void drop_load(hw__content *content, hw__entry *entry) {
    hw_load *load = entry->loading;
    const bool was_sent = entry->phase == HW__PHASE_LOADING;
    entry->loading = NULL;
    set_phase(content, entry, HW__PHASE_DUE);
    if (was_sent && !hw__requests_withdraw(load)) {
        hw__load_stop(load);
        return;
    }
    atomic_fetch_sub(&content->loaders.in_flight, was_sent);
    hw__result_release(content, load);
}

void hw__entry_retry(hw__content *content, hw__entry *entry) {
    const hw__size size = entry->loading->counted;
    const uint32_t stage = HW__MAX(entry->loading->stage, entry->loading->redo_stage);
    drop_load(content, entry);
    if (create_load(content, entry)) {
        entry->loading->redo_stage = stage;
        hw__result_count(content, entry->loading, size);
        set_phase(content, entry, HW__PHASE_BLOCKED);
    }
}

void hw__entry_cancel(hw__content *content, hw__entry *entry) {
    if (entry->loading) {
        content->stats.cancelled++;
        drop_load(content, entry);
    }
}

/* ---- What it shows ---- */

static void drop_shown(hw__content *content, hw__entry *entry) {
    hw_load *load = entry->shown;
    if (entry->state == HW_CONTENT_READY) {
        content->stats.resident--;
        content->stats.resident_bytes -= load->counted.bytes;
        hw__size_add(&content->superseded, &load->counted);
    }
    entry->shown = NULL;
    if (load) {
        hw__result_release(content, load);
    }
}

void hw__entry_clear(hw__content *content, hw__entry *entry) {
    drop_shown(content, entry);
    make_due(entry);
    set_state(content, entry,
              hw__entry_is_wanted(content, entry) ? HW_CONTENT_PENDING : HW_CONTENT_ABSENT);
}

void hw__entry_admit(hw__content *content, hw__entry *entry) {
    hw_load *load = entry->loading;
    drop_shown(content, entry);
    entry->shown = load;
    entry->data = load->request.data;
    entry->data_version = load->request.version;
    entry->loading = NULL;
    entry->has_claim = entry->is_stalled = false;
    set_phase(content, entry, load->edition == entry->edition ? HW__PHASE_CURRENT : HW__PHASE_DUE);
    content->progress.settled++;
    if (load->upload.result == HW_OK) {
        hw__result_adopt(content, load);
    }
    if (load->upload.result == HW_OK) {
        set_state(content, entry, HW_CONTENT_READY);
        content->stats.loaded++;
        content->stats.resident++;
        content->stats.resident_bytes += load->counted.bytes;
    } else {
        set_state(content, entry, HW_CONTENT_FAILED);
        hw__result_empty(content, load);
        hw__result_keep_failed_needs(content, load);
        content->stats.failed++;
        hw__fail_each(content->reporter, load->upload.result, "%s failed to load: %s",
                      hw__entry_name_of(entry).text, hw__load_message(load));
    }
    if (entry->place != HW__PLACE_ACTIVE) {
        hw__entry_shelve(content, entry, true);
    }
}

void hw__entry_shelve(hw__content *content, hw__entry *entry, bool as_newest) {
    const hw__place place = entry->state == HW_CONTENT_FAILED ? HW__PLACE_FAILED
                            : entry->shown || entry->loading  ? HW__PLACE_CACHED
                                                              : HW__PLACE_REMEMBERED;
    if (place == HW__PLACE_REMEMBERED) {
        entry->params_edition = 0; /* to the host, the key will be new */
    }
    hw__table_move(&content->table, entry, place, as_newest);
}

void hw__entry_forget(hw__content *content, hw__entry *entry) {
    for (uint32_t pin = entry->first_pin; pin; pin = content->pins.items[pin].next_of_entry) {
        content->pins.items[pin].entry = 0;
    }
    hw__table_remove(&content->table, entry);
}
