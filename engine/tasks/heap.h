/* A priority queue of the callers' own nodes, least key first, from which any node can be removed.
 * All zero is empty. */
#pragma once

#include "base/array.h"

typedef struct hw__heap_node {
    struct hw__heap *heap; /* the one that it is in, or NULL */
    uint32_t position;
} hw__heap_node;

typedef struct hw__heap_entry {
    int64_t key;
    hw__heap_node *node;
} hw__heap_entry;

typedef struct hw__heap {
    HW__ARRAY(hw__heap_entry) entries; /* the owner reserves room, so that a push cannot fail */
} hw__heap;

/** INT64_MAX if the heap is empty. */
static inline int64_t hw__heap_least_key(const hw__heap *heap) {
    return heap->entries.count > 0 ? heap->entries.items[0].key : INT64_MAX;
}

void hw__heap_push(hw__heap *heap, hw__heap_node *node, int64_t key);

/** Removes and returns the node of least key. The heap is not empty. */
hw__heap_node *hw__heap_pop(hw__heap *heap);

/** Takes a node out of the heap that it is in. */
void hw__heap_remove(hw__heap_node *node);
