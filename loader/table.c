#include "loader/table.h"

#include "base/common.h"

#include <string.h>

enum { FEWEST_CELLS = 64, TURNS_AHEAD = 32 };

/* Open addressing, at most half full. */
typedef struct hw__table_cell {
    uint32_t hash;
    uint32_t entry; /* zero in a free cell */
} table_cell;

/* What it names may have gone. */
typedef struct hw__table_hint {
    table_cell cell;
    const void *data;
} table_hint;

static uint32_t hash_of(const hw__content_type *type, const hw_key *key) {
    /* Two chains, which the processor works on side by side. */
    const uint64_t one = hw__hash_mix(hw__hash_mix(0, (uint64_t)key->x), (uint64_t)key->z);
    const uint64_t other =
        hw__hash_mix(hw__hash_mix((uintptr_t)type, (uint64_t)key->y), (uint64_t)key->w);
    return (uint32_t)hw__hash_mix(one, other << 1);
}

static table_cell *cell_at(const hw__table *table, uint32_t place) {
    return &table->cells.items[place & (table->cells.capacity - 1)];
}

hw__entry *hw__table_find(const hw__table *table, const hw__content_type *type, const hw_key *key) {
    if (table->count == 0) {
        return NULL;
    }
    const uint32_t hash = hash_of(type, key);
    for (uint32_t place = hash; cell_at(table, place)->entry != 0; place++) {
        const table_cell *cell = cell_at(table, place);
        hw__entry *entry = &table->entries.items[cell->entry];
        if (cell->hash == hash && entry->type == type &&
            memcmp(&entry->key, key, sizeof *key) == 0) {
            return entry;
        }
    }
    return NULL;
}

void hw__table_note_use(hw__table *table, const hw__entry *entry, uint32_t turn) {
    if (turn + TURNS_AHEAD >= table->hints.capacity) {
        return;
    }
    const table_hint later = table->hints.items[turn + TURNS_AHEAD];
    const hw__entry *later_entry = &table->entries.items[later.cell.entry];
    __builtin_prefetch(cell_at(table, later.cell.hash));
    __builtin_prefetch(later_entry);
    __builtin_prefetch(&later_entry->place);
    __builtin_prefetch(&later_entry->shown);
    __builtin_prefetch(later.data);
    table->hints.items[turn] =
        (table_hint){{entry->hash, hw__table_index(table, entry)}, entry->data};
}

static void insert(hw__table *table, table_cell cell) {
    uint32_t place = cell.hash;
    while (cell_at(table, place)->entry != 0) {
        place++;
    }
    *cell_at(table, place) = cell;
}

static bool make_room(hw__table *table, const hw_allocator *allocator) {
    const uint32_t old_capacity = table->cells.capacity;
    if (table->count < old_capacity / 2) {
        return true;
    }
    const uint32_t capacity = HW__MAX(old_capacity * 2, FEWEST_CELLS);
    table_cell *cells = HW__NEW_ARRAY(allocator, table_cell, capacity);
    if (!cells) {
        return false;
    }
    HW__SWAP(table_cell *, cells, table->cells.items);
    table->cells.capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (cells[i].entry != 0) {
            insert(table, cells[i]);
        }
    }
    hw__free(allocator, cells);
    return true;
}

static void leave_place(hw__table *table, const hw__entry *entry) {
    hw__entry *entries = table->entries.items;
    hw__entry_list *list = &table->places[entry->place];
    *(entry->previous ? &entries[entry->previous].next : &list->first) = entry->next;
    *(entry->next ? &entries[entry->next].previous : &list->last) = entry->previous;
    list->count--;
}

static void take_place(hw__table *table, hw__entry *entry, hw__place place, bool as_newest) {
    hw__entry *entries = table->entries.items;
    hw__entry_list *list = &table->places[place];
    const uint32_t index = hw__table_index(table, entry);
    entry->place = place;
    entry->previous = as_newest ? list->last : 0;
    entry->next = as_newest ? 0 : list->first;
    *(entry->previous ? &entries[entry->previous].next : &list->first) = index;
    *(entry->next ? &entries[entry->next].previous : &list->last) = index;
    list->count++;
}

void hw__table_move(hw__table *table, hw__entry *entry, hw__place place, bool as_newest) {
    leave_place(table, entry);
    take_place(table, entry, place, as_newest);
}

hw__entry *hw__table_add(hw__table *table, const hw_allocator *allocator, hw__content_type *type,
                         const hw_key *key) {
    const uint32_t index = HW__OR(table->first_free, HW__MAX(table->entries.count, 1));
    if (!make_room(table, allocator) || !HW__ARRAY_RESERVE(allocator, &table->entries, index + 1) ||
        !HW__ARRAY_RESERVE(allocator, &table->hints, index + TURNS_AHEAD)) {
        return NULL;
    }
    hw__entry *entry = &table->entries.items[index];
    table->entries.count = HW__MAX(table->entries.count, index + 1);
    table->first_free = entry->next;
    table->count++;
    type->uses++;
    *entry = (hw__entry){
        .key = *key,
        .type = type,
        .hash = hash_of(type, key),
        .params = entry->params,
        .label = entry->label,
        .edition = 1,
    };
    entry->params.count = entry->label.count = 0;
    take_place(table, entry, HW__PLACE_ACTIVE, true);
    insert(table, (table_cell){entry->hash, index});
    return entry;
}

/* Closes the gap by moving back each later cell of the run that may stand there, so that the table
 * needs no tombstones and does not decay as an endless world streams through it. */
void hw__table_remove(hw__table *table, hw__entry *entry) {
    const uint32_t index = hw__table_index(table, entry);
    const uint32_t mask = table->cells.capacity - 1;
    uint32_t gap = entry->hash;
    while (cell_at(table, gap)->entry != index) {
        gap++;
    }
    for (uint32_t place = gap + 1; cell_at(table, place)->entry != 0; place++) {
        if (((place - cell_at(table, place)->hash) & mask) >= place - gap) {
            *cell_at(table, gap) = *cell_at(table, place);
            gap = place;
        }
    }
    *cell_at(table, gap) = (table_cell){0};

    entry->type->uses--;
    entry->type = NULL;
    leave_place(table, entry);
    entry->next = table->first_free;
    table->first_free = index;
    table->count--;
}

void hw__table_free(hw__table *table, const hw_allocator *allocator) {
    for (uint32_t i = 0; i < table->entries.count; i++) {
        HW__ARRAY_FREE(allocator, &table->entries.items[i].params);
        HW__ARRAY_FREE(allocator, &table->entries.items[i].label);
    }
    HW__ARRAY_FREE(allocator, &table->entries);
    HW__ARRAY_FREE(allocator, &table->cells);
    HW__ARRAY_FREE(allocator, &table->hints);
}

hw_key hw_key_from_text(const char *text) {
    uint64_t one = 1;
    uint64_t other = 2;
    for (; *text; text++) {
        one = hw__hash_mix(one, (unsigned char)*text);
        other = hw__hash_mix(other + one, (unsigned char)*text);
    }
    return HW_KEY(one, other);
}
