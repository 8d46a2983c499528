#include "threads/ring.h"

#include <string.h>

bool hw__ring_init(hw__ring *ring, const hw_allocator *allocator, size_t record_size,
                   uint32_t capacity) {
    *ring = (hw__ring){
        .records = hw__allocate_zeroed(allocator, capacity, record_size),
        .record_size = record_size,
        .capacity = capacity,
    };
    return ring->records != NULL;
}

void hw__ring_free(hw__ring *ring, const hw_allocator *allocator) {
    hw__free(allocator, ring->records);
    ring->records = NULL;
}

static unsigned char *place_of(const hw__ring *ring, uint64_t number) {
    return ring->records + number % ring->capacity * ring->record_size;
}

bool hw__ring_push(hw__ring *ring, const void *record) {
    const uint64_t pushed = atomic_load_explicit(&ring->pushed, memory_order_relaxed);
    if (pushed - atomic_load_explicit(&ring->popped, memory_order_acquire) == ring->capacity) {
        atomic_fetch_add_explicit(&ring->refused, 1, memory_order_relaxed);
        return false;
    }
    memcpy(place_of(ring, pushed), record, ring->record_size);
    atomic_store_explicit(&ring->pushed, pushed + 1, memory_order_release);
    return true;
}

bool hw__ring_pop(hw__ring *ring, void *record) {
    const uint64_t popped = atomic_load_explicit(&ring->popped, memory_order_relaxed);
    if (popped == atomic_load_explicit(&ring->pushed, memory_order_acquire)) {
        return false;
    }
    memcpy(record, place_of(ring, popped), ring->record_size);
    atomic_store_explicit(&ring->popped, popped + 1, memory_order_release);
    return true;
}
