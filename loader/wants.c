/* Answers wants, and keeps those that stand from frame to frame. */
#include "loader/entry.h"

#include "base/common.h"

#include <math.h>

hw_content hw__entry_answer(const hw__entry *entry) {
    hw_content content = {.state = entry->state};
    if (!entry->shown) {
        return content;
    }
    content.outdated = entry->phase != HW__PHASE_CURRENT;
    if (entry->state == HW_CONTENT_READY) {
        content.data = entry->data;
        content.version = entry->data_version;
    } else {
        content.error = hw__load_message(entry->shown);
    }
    return content;
}

hw__entry *hw__entry_add(hw__content *content, hw__content_type *type, const hw_key *key) {
    const hw_allocator *allocator = content->resources->allocator;
    const uint32_t count = content->table.count + 1;
    const bool has_room = HW__ARRAY_RESERVE(allocator, &content->open, 2 * count) &&
                          HW__ARRAY_RESERVE(allocator, &content->walked, count) &&
                          HW__ARRAY_RESERVE(allocator, &content->order, 2 * count);
    hw__entry *entry = has_room ? hw__table_add(&content->table, allocator, type, key) : NULL;
    if (entry) {
        hw__entry_open(content, entry);
    }
    return entry;
}

static hw__entry *add_wanted(hw__content *content, hw__content_type *type, const hw_key *key) {
    if (content->wanted_in_frame >= content->max_entries || hw__content_table_is_full(content)) {
        hw__fail_once(content->reporter, HW_ERROR_LIMIT,
                      "hw_want: %u keys are wanted; raise limits.max_content",
                      content->max_entries);
        return NULL;
    }
    hw__entry *entry = hw__entry_add(content, type, key);
    if (!entry) {
        hw__fail_once(content->reporter, HW_ERROR_MEMORY, "hw_want: out of memory");
    }
    return entry;
}

/* A load may have begun since the entry was invalidated, with the only params that there were. */
static bool copy_params(hw__content *content, hw__entry *entry, hw_bytes params) {
    if (params.size != entry->params.count ||
        memcmp(params.data, entry->params.items, params.size) != 0) {
        entry->params.count = 0;
        if (!hw__bytes_append(&entry->params, content->resources->allocator, params)) {
            return false;
        }
        if (entry->edition > 1 && entry->phase != HW__PHASE_DUE) {
            hw__entry_outdate(content, entry);
        }
    }
    entry->params_edition = entry->edition;
    return true;
}

bool hw__entry_describe(hw__content *content, hw__entry *entry, hw_bytes params,
                        const char *label) {
    return (params.size == 0 || entry->params_edition == entry->edition ||
            copy_params(content, entry, params)) &&
           (!label || entry->label.count > 0 ||
            hw__bytes_append(&entry->label, content->resources->allocator,
                             (hw_bytes){label, strlen(label) + 1}));
}

static bool pin(hw__content *content, hw__entry *entry, float priority, hw__wants *maker) {
    const uint32_t index = HW__OR(content->first_free_pin, HW__MAX(content->pins.count, 1));
    if (!HW__ARRAY_RESERVE(content->resources->allocator, &content->pins, index + 1)) {
        return false;
    }
    hw__pin *pins = content->pins.items;
    content->pins.count = HW__MAX(content->pins.count, index + 1);
    content->first_free_pin = pins[index].next_of_maker;
    pins[index] = (hw__pin){.entry = hw__table_index(&content->table, entry),
                            .priority = priority,
                            .next_of_maker = maker->first,
                            .next_of_entry = entry->first_pin};
    pins[entry->first_pin].previous_of_entry = index;
    entry->first_pin = maker->first = index;
    return true;
}

static void unpin(hw__content *content, const hw__pin *gone) {
    hw__pin *pins = content->pins.items;
    hw__entry *entry = &content->table.entries.items[gone->entry];
    if (gone->previous_of_entry != 0) {
        pins[gone->previous_of_entry].next_of_entry = gone->next_of_entry;
    } else {
        entry->first_pin = gone->next_of_entry;
    }
    pins[gone->next_of_entry].previous_of_entry = gone->previous_of_entry;
    entry->wanted_at = HW__MAX(entry->wanted_at, content->frame - 1);
}

void hw__wants_release(hw__content *content, hw__wants *wants) {
    hw__pin *pins = content->pins.items;
    while (wants->first != 0) {
        const uint32_t index = wants->first;
        const hw__pin gone = pins[index];
        if (gone.entry != 0) {
            unpin(content, &gone);
        }
        pins[index].next_of_maker = content->first_free_pin;
        content->first_free_pin = index;
        wants->first = gone.next_of_maker;
    }
}

static bool note_want(hw__content *content, hw__entry *entry, const hw_want_desc *want,
                      hw__wants *maker) {
    if (want->version != 0 && want->version != entry->version) {
        entry->version = want->version;
        entry->params.count = entry->label.count = 0;
        hw__entry_outdate(content, entry);
    }
    if (((want->params.size > 0 || want->label) &&
         !hw__entry_describe(content, entry, want->params, want->label)) ||
        (maker && !pin(content, entry, want->priority, maker))) {
        return false;
    }
    if (!maker && (entry->drawn_at != content->frame || want->priority > entry->drawn_priority)) {
        entry->drawn_at = content->frame;
        entry->drawn_priority = want->priority;
    }
    if (entry->wanted_at != content->frame) {
        entry->wanted_at = content->frame;
        hw__table_note_use(&content->table, entry, content->wanted_in_frame++);
    }
    if (entry->place != HW__PLACE_ACTIVE) {
        hw__table_move(&content->table, entry, HW__PLACE_ACTIVE, true);
        content->needs_sharing |= content->edges > 0; /* its needs may have changed meanwhile */
    }
    if (entry->phase != HW__PHASE_CURRENT) {
        entry->state = HW__OR(entry->state, HW_CONTENT_PENDING);
        hw__entry_open(content, entry);
    }
    return true;
}

static bool is_sound(const hw_want_desc *want) {
    return isfinite(want->priority) && (want->params.size == 0 || want->params.data);
}

hw_content hw__content_want(hw__content *content, hw_content_type type_id, const hw_want_desc *want,
                            hw__wants *maker) {
    hw__content_type *type = hw__content_type_of(content, type_id, "hw_want");
    if (!type) {
        return (hw_content){0};
    }
    if (!is_sound(want)) {
        hw__fail_once(content->reporter, HW_ERROR_ARGUMENT,
                      "hw_want: %s: priority is not finite, or params has no data",
                      type->desc.name);
        return (hw_content){0};
    }
    if (content->is_gathering && !maker) { /* it sees states that only some runs ever show */
        return hw__content_foresee(content, type_id, want);
    }
    hw__entry *entry = hw__table_find(&content->table, type, &want->key);
    if (!entry) {
        entry = add_wanted(content, type, &want->key);
    }
    if (entry && !note_want(content, entry, want, maker)) {
        hw__fail_once(content->reporter, HW_ERROR_MEMORY, "hw_want: out of memory");
        return (hw_content){0};
    }
    return entry ? hw__entry_answer(entry) : (hw_content){0};
}

static const hw__entry *find_entry(const hw__content *content, hw_content_type type,
                                   const hw_key *key) {
    return hw__table_find(&content->table, &content->types[hw__id_index(type.id)], key);
}

hw_content hw__content_peek(const hw__content *content, hw_content_type type, const hw_key *key,
                            hw__reporter *reporter) {
    if (!hw__pool_is_live(&content->type_ids, type.id)) {
        hw__fail_once(reporter, HW_ERROR_STALE,
                      "hw_peek: the content type is not set, or is stale");
        return (hw_content){0};
    }
    const hw__entry *entry = find_entry(content, type, key);
    return entry ? hw__entry_answer(entry) : (hw_content){0};
}

hw_content hw__content_foresee(const hw__content *content, hw_content_type type,
                               const hw_want_desc *want) {
    if (!hw__pool_is_live(&content->type_ids, type.id) || !is_sound(want)) {
        return (hw_content){0};
    }
    const hw__entry *entry = find_entry(content, type, &want->key);
    hw_content foreseen = entry ? hw__entry_answer(entry) : (hw_content){0};
    foreseen.state = HW__OR(foreseen.state, HW_CONTENT_PENDING);
    foreseen.outdated |=
        entry && entry->shown && want->version != 0 && want->version != entry->version;
    return foreseen;
}

hw_result hw__content_invalidate(hw__content *content, hw_content_type type_id, const hw_key *key) {
    const hw__content_type *type = hw__content_type_of(content, type_id, "hw_content_invalidate");
    if (!type) {
        return HW_ERROR_STALE;
    }
    hw__table *table = &content->table;
    hw__entry *only = key ? hw__table_find(table, type, key) : NULL;
    if (only) {
        hw__entry_outdate(content, only);
    }
    for (uint32_t i = 1; !key && i < table->entries.count; i++) {
        if (table->entries.items[i].type == type) {
            hw__entry_outdate(content, &table->entries.items[i]);
        }
    }
    return HW_OK;
}
