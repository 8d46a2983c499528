/* A fixed pool of handles. An id is a generation above a slot's index, and slot 0 is never used.
 *
 * A slot goes round four states: free, reserved, live, retired. Any thread may reserve or release,
 * without a lock. Only the pool's owning thread makes an id live, retires it, or asks which it is.
 * So a loader can name a mesh before the updater knows of it, and the renderer can hold a slot
 * after the updater has let it go. */
#pragma once

#include "base/memory.h"

#include <stdatomic.h>

typedef struct hw__pool_slot {
    _Atomic uint32_t next_free; /* atomic since a loser of the race for this slot still reads it */
    uint32_t generation;        /* belongs to whoever holds the slot */
} hw__pool_slot;

typedef struct hw__pool {
    uint32_t capacity;
    uint64_t *live_ids; /* owning thread; zero for a slot that is not live */
    uint32_t live;      /* owning thread; how many are */
    hw__pool_slot *slots;
    /* A change count above the first free index. Releasing to it publishes the slot to the next
     * thread that reserves it. */
    _Atomic uint64_t free_list;
    _Atomic uint32_t used; /* slots that are not free; orders nothing */
} hw__pool;

static inline uint32_t hw__id_index(uint64_t id) {
    return (uint32_t)id;
}

static inline bool hw__pool_is_live(const hw__pool *pool, uint64_t id) {
    const uint32_t index = hw__id_index(id);
    return index - 1 < pool->capacity && pool->live_ids[index] == id;
}

static inline void hw__pool_make_live(hw__pool *pool, uint64_t id) {
    pool->live += pool->live_ids[hw__id_index(id)] == 0;
    pool->live_ids[hw__id_index(id)] = id;
}

static inline void hw__pool_retire(hw__pool *pool, uint64_t id) {
    pool->live -= pool->live_ids[hw__id_index(id)] != 0;
    pool->live_ids[hw__id_index(id)] = 0;
}

static inline uint32_t hw__pool_used(const hw__pool *pool) {
    return atomic_load_explicit(&pool->used, memory_order_relaxed);
}

/** Indices will run from 1 to `capacity`. False if there is no memory; free the pool either way. */
bool hw__pool_init(hw__pool *pool, const hw_allocator *allocator, uint32_t capacity);
void hw__pool_free(hw__pool *pool, const hw_allocator *allocator);

/** A new id, or zero if the pool is full. */
uint64_t hw__pool_reserve(hw__pool *pool);

/** A new id for a slot that the caller holds. */
uint64_t hw__pool_renew(hw__pool *pool, uint32_t index);

/** Frees a slot that is reserved or retired. */
void hw__pool_release(hw__pool *pool, uint32_t index);
