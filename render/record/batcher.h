/* Sorts what a recorder holds into the batches of its draw list. All zero is ready for use. */
#pragma once

#include "render/record/recorder.h"

/** Space that is kept from frame to frame. */
typedef struct hw__batcher {
    HW__ARRAY(hw__sort_item) scratch; /* one a primitive */
    HW__ARRAY(hw__sort_item) ranking; /* these three, one a group */
    HW__ARRAY(uint32_t) bucket_of;
    HW__ARRAY(uint32_t) places;
} hw__batcher;

/** Without memory it reports that, and the frame's primitives are skipped. */
void hw__batcher_run(hw__batcher *batcher, hw__recorder *recorder);

void hw__batcher_free(hw__batcher *batcher, const hw_allocator *allocator);
