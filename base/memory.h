/* Memory from the host's allocator. The library takes none from anywhere else. */
#pragma once

#include <headway/core.h>

/** The host's allocator, or malloc and free if it gave none. */
hw_allocator hw__allocator_or_default(hw_allocator allocator);

/** Uninitialised memory, or NULL. */
void *hw__allocate(const hw_allocator *allocator, size_t size);

/** `count` zeroed items, or NULL. */
void *hw__allocate_zeroed(const hw_allocator *allocator, size_t count, size_t size);

/** Takes NULL too. */
void hw__free(const hw_allocator *allocator, void *block);

#define HW__NEW(allocator, type) ((type *)hw__allocate_zeroed(allocator, 1, sizeof(type)))
#define HW__NEW_ARRAY(allocator, type, count)                                                      \
    ((type *)hw__allocate_zeroed(allocator, count, sizeof(type)))

/** The struct that holds `member` at `pointer`. */
#define HW__CONTAINER(pointer, type, member)                                                       \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/** Rounds up to a multiple that suits any type. */
static inline size_t hw__aligned_size(size_t size) {
    return (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
}
