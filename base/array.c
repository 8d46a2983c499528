#include "base/array.h"

#include "base/common.h"

#include <string.h>

enum { SMALLEST_CAPACITY = 8 };

void *hw__array_grow(const hw_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                     size_t item_size) {
    if (needed > INT32_MAX) {
        return items;
    }
    const size_t doubled = HW__MAX((size_t)*capacity * 2, SMALLEST_CAPACITY);
    const size_t new_capacity = HW__MAX(needed, doubled);
    void *grown = hw__allocate_zeroed(allocator, new_capacity, item_size);
    if (!grown) {
        return items;
    }
    if (items) {
        memcpy(grown, items, *capacity * item_size);
        hw__free(allocator, items);
    }
    *capacity = (uint32_t)new_capacity;
    return grown;
}

void *hw__array_renew(const hw_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                      size_t item_size) {
    const size_t new_capacity = HW__MAX(needed + needed / 2, SMALLEST_CAPACITY);
    hw__free(allocator, items);
    items = needed <= INT32_MAX ? hw__allocate(allocator, new_capacity * item_size) : NULL;
    *capacity = items ? (uint32_t)new_capacity : 0;
    return items;
}
