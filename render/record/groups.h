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
                      .likeness_and_pass = (uint32_t)likeness << 16 | pass};
}

static inline bool hw__same_key(const hw__cell *cell, hw__cell key) {
    return cell->mesh_and_material == key.mesh_and_material &&
           cell->likeness_and_pass == key.likeness_and_pass;
}

/** Where the search for a key begins; there must be a table. `salt` is a hash of any more state. */
static inline hw__cell *hw__first_cell(const hw__recorder *recorder, hw__cell key, uint64_t salt) {
    const uint64_t hash = key.mesh_and_material ^ (uint64_t)key.likeness_and_pass << 14 ^ salt;
    /* The top bits of a product spread neighbouring slots more evenly than chance would. */
    return &recorder->cells.items[hash * UINT64_C(0x9e3779b97f4a7c15) >> recorder->hash_shift];
}

/** Finds the cell with this key, or the free one where it belongs. `state` is NULL unless the
 *  likeness is HW__SAME_STATE. */
static inline hw__cell *hw__find_cell(const hw__recorder *recorder, hw__cell key,
                                      const hw__draw_state *state) {
    uint64_t salt = 0;
    for (size_t at = 0; state && at < sizeof *state; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)state + at, sizeof word);
        salt = hw__hash_mix(salt, word);
    }
    hw__cell *const cells = recorder->cells.items;
    for (hw__cell *cell = hw__first_cell(recorder, key, salt);;
         cell = cell + 1 < cells + recorder->cells.capacity ? cell + 1 : cells) {
        const hw__group *groups = recorder->groups.items;
        if (cell->mesh_and_material == 0 ||
            (hw__same_key(cell, key) &&
             (!state ||
              memcmp(state, &groups[hw__group_in(cell->tag)].call.state, sizeof *state) == 0))) {
            return cell;
        }
    }
}

/* Each of these returns NULL or false, and reports it, if there is no memory. */

/** The cell of the group of draws with this state, which is started if need be. */
hw__cell *hw__group_of(hw__recorder *recorder, uint32_t pass, hw__likeness likeness,
                       const hw__draw_state *state);

/** The cell of the bucket that the groups of a stage share; if opaque, those of one material. */
hw__cell *hw__shared_bucket(hw__recorder *recorder, uint32_t pass, hw__stage stage,
                            uint32_t material);

/** Queues one call in the current pass, to be sorted as a primitive at `position` would be. */
bool hw__queue_call(hw__recorder *recorder, const hw__call *call, hw__stage stage,
                    const float position[3]);

/** Gives a bucket's own cell room for primitives of at least `bytes`. */
bool hw__cell_add_block(hw__recorder *recorder, hw__cell *cell, size_t bytes);

static inline bool hw__cell_has_room(const hw__cell *cell, size_t bytes) {
    return cell->room > 0 && (bytes == sizeof(hw__primitive) || bytes <= cell->stride);
}

/** Where the next primitive of a bucket's own cell goes, with room for `bytes`. */
static inline hw__primitive *hw__cell_next(hw__recorder *recorder, hw__cell *cell, size_t bytes) {
    return hw__cell_has_room(cell, bytes) || hw__cell_add_block(recorder, cell, bytes)
               ? (void *)cell->next
               : NULL;
}

/** Takes in the primitive that has been written there. */
static inline void hw__cell_advance(hw__recorder *recorder, hw__cell *cell) {
    cell->next += cell->stride;
    __builtin_prefetch(cell->next + 64, 1); /* too many buckets for the processor to follow */
    cell->room--;
    recorder->queued++;
}

/** Gives up the room in a bucket's last block, so that its counts are of primitives alone. */
static inline void hw__bucket_close(const hw__recorder *recorder, hw__bucket *bucket) {
    hw__cell *cell = &recorder->cells.items[bucket->cell];
    if (bucket->last) {
        bucket->last->count -= cell->room;
        bucket->count -= cell->room;
        cell->room = 0;
    }
}

/** Adds a chain of blocks, with `count` in all, to a closed bucket. */
static inline void hw__bucket_extend(hw__bucket *bucket, hw__block *first, hw__block *last,
                                     uint32_t count) {
    *(bucket->last ? &bucket->last->next : &bucket->first) = first;
    bucket->last = last;
    bucket->count += count;
}

hw__stage hw__stage_of_layer(hw_layer layer);

/** Forgets every group and bucket, but keeps the memory of their primitives. */
void hw__groups_clear(hw__recorder *recorder);
