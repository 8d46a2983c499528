/* Memory for the bytes of an upload. A loader keeps a few large blocks to use again, since the
 * system's allocator gives such blocks back, and every page of the next one then faults. */
#pragma once

#include "base/memory.h"
#include "threads/queue.h"

typedef struct hw__staging_block {
    hw__node node;
    size_t capacity;
    _Alignas(max_align_t) unsigned char bytes[];
} hw__staging_block;

/** All zero is empty. */
typedef struct hw__staging {
    hw__staging_block *spares[4];
    uint32_t next_to_replace;
} hw__staging;

/** A block of at least `size` bytes, or NULL if there is no memory. */
hw__staging_block *hw__staging_take(hw__staging *staging, const hw_allocator *allocator,
                                    size_t size);

/** Keeps or frees a block, which any loader may have taken. */
void hw__staging_give(hw__staging *staging, const hw_allocator *allocator, hw__node *block);

/** Frees the blocks that it keeps. */
void hw__staging_clear(hw__staging *staging, const hw_allocator *allocator);
