#include "engine/tasks/heap.h"

static void put(hw__heap *heap, uint32_t position, hw__heap_entry entry) {
    heap->entries.items[position] = entry;
    entry.node->position = position;
}

/* Puts `entry` in the hole at `position`, or as far above or below it as its key demands. */
static void fill_hole(hw__heap *heap, uint32_t position, hw__heap_entry entry) {
    const hw__heap_entry *items = heap->entries.items;
    const uint32_t count = heap->entries.count;
    while (position > 0 && entry.key < items[(position - 1) / 2].key) {
        put(heap, position, items[(position - 1) / 2]);
        position = (position - 1) / 2;
    }
    for (uint32_t child = position * 2 + 1; child < count; child = position * 2 + 1) {
        child += child + 1 < count && items[child + 1].key < items[child].key;
        if (items[child].key >= entry.key) {
            break;
        }
        put(heap, position, items[child]);
        position = child;
    }
    put(heap, position, entry);
}

void hw__heap_push(hw__heap *heap, hw__heap_node *node, int64_t key) {
    node->heap = heap;
    fill_hole(heap, heap->entries.count++, (hw__heap_entry){key, node});
}

hw__heap_node *hw__heap_pop(hw__heap *heap) {
    hw__heap_node *least = heap->entries.items[0].node;
    hw__heap_remove(least);
    return least;
}

void hw__heap_remove(hw__heap_node *node) {
    hw__heap *heap = node->heap;
    const hw__heap_entry last = heap->entries.items[--heap->entries.count];
    if (last.node != node) {
        fill_hole(heap, node->position, last);
    }
    node->heap = NULL;
}
