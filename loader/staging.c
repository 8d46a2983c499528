#include "loader/staging.h"

#include "base/common.h"

enum { SMALLEST_SPARE_BYTES = 128 * 1024 };

hw__staging_block *hw__staging_take(hw__staging *staging, const hw_allocator *allocator,
                                    size_t size) {
    for (size_t i = 0; i < HW__COUNT(staging->spares); i++) {
        hw__staging_block *spare = staging->spares[i];
        if (spare && size <= spare->capacity && size >= spare->capacity / 2) {
            staging->spares[i] = NULL;
            return spare;
        }
    }
    hw__staging_block *block = hw__allocate(allocator, sizeof *block + size);
    if (block) {
        block->capacity = size;
    }
    return block;
}

void hw__staging_give(hw__staging *staging, const hw_allocator *allocator, hw__node *block) {
    hw__staging_block *surplus = HW__CONTAINER(block, hw__staging_block, node);
    if (surplus->capacity >= SMALLEST_SPARE_BYTES) {
        const size_t place = staging->next_to_replace++ % HW__COUNT(staging->spares);
        HW__SWAP(hw__staging_block *, surplus, staging->spares[place]);
    }
    hw__free(allocator, surplus);
}

void hw__staging_clear(hw__staging *staging, const hw_allocator *allocator) {
    for (size_t i = 0; i < HW__COUNT(staging->spares); i++) {
        hw__free(allocator, staging->spares[i]);
        staging->spares[i] = NULL;
    }
}
