/* The recorder's groups and buckets: finding them, starting them, and appending to them. */
#pragma once

#include "base/common.h"
#include "render/record/recorder.h"

#include <string.h>

/** Logs why a primitive is refused, the first time. Returns false. */
HW__COLD bool hw__recorder_refuse(hw__recorder *recorder, hw_result code, const char *why);

/** Whether there is a pass to draw in, and room for a primitive. If not, that has been reported. */
static inline bool hw__recorder_has_room(hw__recorder *recorder) {
    return (recorder->pass || hw__recorder_find_pass(recorder)) &&
           (recorder->queued < recorder->room ||
            hw__recorder_refuse(recorder, HW_ERROR_LIMIT,
                                "hw_draw: the frame is full; raise limits.max_primitives"));
}

static inline hw__cell hw__cell_key(uint32_t pass, hw__likeness likeness, uint32_t mesh,
                                    uint32_t material) {
    return (hw__cell){.mesh_and_material = (uint64_t)mesh << 32 | material,
                      .pass_and_likeness = pass << 2 | likeness};
}

/** Finds the cell with this key, or the free one where it belongs; there must be a table. `state`
 *  is NULL unless the likeness is HW__SAME_STATE. */
static inline hw__cell *hw__find_cell(const hw__recorder *recorder, hw__cell key,
                                      const hw__draw_state *state) {
    uint64_t hash = key.mesh_and_material ^ (uint64_t)key.pass_and_likeness << 14;
    for (size_t at = 0; state && at < sizeof *state; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)state + at, sizeof word);
        hash = hw__hash_mix(hash, word);
    }
    /* The top bits of a product spread neighbouring slots more evenly than chance would. */
    for (uint64_t at = hash * UINT64_C(0x9e3779b97f4a7c15) >> recorder->hash_shift;;
         at = (at + 1) & (recorder->cells.capacity - 1)) {
        hw__cell *cell = &recorder->cells.items[at];
        if (cell->mesh_and_material == key.mesh_and_material &&
            cell->pass_and_likeness == key.pass_and_likeness &&
            (!state ||
             memcmp(state, &recorder->groups.items[cell->group].call.state, sizeof *state) == 0)) {
            return cell;
        }
        if (cell->mesh_and_material == 0) {
            return cell;
        }
    }
}

/* Each of these returns NULL or false, and reports it, if there is no memory. */

/** The cell of the group of draws with this state, which is started if need be. */
const hw__cell *hw__group_of(hw__recorder *recorder, uint32_t pass, hw__likeness likeness,
                             const hw__draw_state *state);

/** The bucket that the groups of a stage share; in the opaque stage, those of one material. */
hw__bucket *hw__shared_bucket(hw__recorder *recorder, uint32_t pass, hw__stage stage,
                              uint32_t material);

/** Queues one call in the current pass, to be sorted as a primitive at `position` would be. */
bool hw__queue_call(hw__recorder *recorder, const hw__call *call, hw__stage stage,
                    const float position[3]);

bool hw__bucket_add_block(hw__recorder *recorder, hw__bucket *bucket);

static inline bool hw__bucket_has_room(const hw__bucket *bucket, size_t bytes) {
    return (uintptr_t)bucket->limit - (uintptr_t)bucket->end >= bytes;
}

/** Where the bucket's next primitive goes, with room for `bytes`. */
static inline hw__primitive *hw__bucket_next(hw__recorder *recorder, hw__bucket *bucket,
                                             size_t bytes) {
    return hw__bucket_has_room(bucket, bytes) || hw__bucket_add_block(recorder, bucket)
               ? (void *)bucket->end
               : NULL;
}

/** Takes in the primitive that has been written there. */
static inline void hw__bucket_advance(hw__recorder *recorder, hw__bucket *bucket, size_t bytes) {
    bucket->end += bytes;
    __builtin_prefetch(bucket->end + 64, 1); /* too many buckets for the processor to follow */
    bucket->count++;
    recorder->queued++;
}

static inline unsigned char *hw__block_end(const hw__bucket *bucket, const hw__block *block) {
    return block == bucket->last ? bucket->end : block->end;
}

hw__stage hw__stage_of_layer(hw_layer layer);

/** Forgets every group and bucket, but keeps the memory of their primitives. */
void hw__groups_clear(hw__recorder *recorder);
