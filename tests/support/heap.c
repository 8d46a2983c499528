#include "tests/support/heap.h"

#include <stdlib.h>

static void *allocate(size_t size, void *user) {
    test_heap *heap = user;
    atomic_fetch_add_explicit(&heap->bytes, size, memory_order_relaxed);
    const uint64_t call = atomic_fetch_add_explicit(&heap->calls, 1, memory_order_relaxed) + 1;
    if (heap->fail_from > 0 && call >= heap->fail_from &&
        call - heap->fail_from < heap->fail_count) {
        return NULL;
    }
    atomic_fetch_add_explicit(&heap->blocks, 1, memory_order_relaxed);
    return malloc(size);
}

static void release(void *block, void *user) {
    test_heap *heap = user;
    atomic_fetch_sub_explicit(&heap->blocks, 1, memory_order_relaxed);
    free(block);
}

hw_allocator test_heap_allocator(test_heap *heap) {
    return (hw_allocator){allocate, release, heap};
}
