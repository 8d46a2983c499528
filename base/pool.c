#include "base/pool.h"

/* The count changes with every push and pop, so that a thread which slept between reading the head
 * and replacing it cannot mistake a slot that has left and come back for an unchanged list. */
static uint64_t next_head(uint64_t head, uint32_t index) {
    return ((head >> 32) + 1) << 32 | index;
}

bool hw__pool_init(hw__pool *pool, const hw_allocator *allocator, uint32_t capacity) {
    pool->live_ids = HW__NEW_ARRAY(allocator, uint64_t, (size_t)capacity + 1);
    pool->slots = HW__NEW_ARRAY(allocator, hw__pool_slot, (size_t)capacity + 1);
    if (!pool->live_ids || !pool->slots) {
        return false;
    }
    pool->capacity = capacity;
    for (uint32_t index = 1; index < capacity; index++) {
        atomic_init(&pool->slots[index].next_free, index + 1);
    }
    atomic_init(&pool->free_list, capacity > 0 ? 1 : 0);
    atomic_init(&pool->used, 0);
    return true;
}

void hw__pool_free(hw__pool *pool, const hw_allocator *allocator) {
    hw__free(allocator, pool->live_ids);
    hw__free(allocator, pool->slots);
}

uint64_t hw__pool_reserve(hw__pool *pool) {
    uint64_t head = atomic_load_explicit(&pool->free_list, memory_order_acquire);
    for (uint32_t index = (uint32_t)head; index != 0; index = (uint32_t)head) {
        const uint32_t next =
            atomic_load_explicit(&pool->slots[index].next_free, memory_order_relaxed);
        if (atomic_compare_exchange_weak(&pool->free_list, &head, next_head(head, next))) {
            atomic_fetch_add_explicit(&pool->used, 1, memory_order_relaxed);
            return hw__pool_renew(pool, index);
        }
    }
    return 0;
}

uint64_t hw__pool_renew(hw__pool *pool, uint32_t index) {
    return (uint64_t)++pool->slots[index].generation << 32 | index;
}

void hw__pool_release(hw__pool *pool, uint32_t index) {
    atomic_fetch_sub_explicit(&pool->used, 1, memory_order_relaxed);
    uint64_t head = atomic_load_explicit(&pool->free_list, memory_order_relaxed);
    do {
        atomic_store_explicit(&pool->slots[index].next_free, (uint32_t)head, memory_order_relaxed);
    } while (!atomic_compare_exchange_weak(&pool->free_list, &head, next_head(head, index)));
}
