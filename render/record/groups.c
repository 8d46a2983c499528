#include "render/record/groups.h"

enum {
    FEWEST_CELLS = 64,
    /* A block grows with what the one before holds, so that little is wasted if either ends early.
     * Large ones are not powers of two, or the ends of all buckets would share few cache sets. */
    SMALLEST_BLOCK_BYTES = 256 - sizeof(hw__block),
    LARGEST_BLOCK_BYTES = 8192 - 64 - sizeof(hw__block),
};

bool hw__recorder_refuse(hw__recorder *recorder, hw_result code, const char *why) {
    hw__fail_once_text(recorder->reporter, code, why);
    return false;
}

HW__COLD static void *refuse_for_memory(hw__recorder *recorder) {
    hw__recorder_refuse(recorder, HW_ERROR_MEMORY, "hw_draw: out of memory");
    return NULL;
}

hw__stage hw__stage_of_layer(hw_layer layer) {
    static const hw__stage stages[] = {[HW_LAYER_OPAQUE] = HW__STAGE_OPAQUE,
                                       [HW_LAYER_BLENDED] = HW__STAGE_BLENDED,
                                       [HW_LAYER_OVERLAY] = HW__STAGE_OVERLAY};
    return stages[layer];
}

/* ---- The hash table ---- */

static hw__likeness likeness_of(hw__cell cell) {
    return (hw__likeness)(cell.likeness_and_pass >> 16);
}

/* A bucket's own cell is that of its only group, or else one that names no group. */
static hw__cell *fill_cell(hw__recorder *recorder, hw__cell *cell, hw__cell filled) {
    const uint32_t index = (uint32_t)(cell - recorder->cells.items);
    hw__bucket *bucket = &recorder->buckets.items[filled.bucket];
    if (bucket->group != HW__MANY_GROUPS || likeness_of(filled) == HW__UNIQUE) {
        bucket->cell = index;
    }
    recorder->used_cells.items[recorder->used_cells.count++] = index;
    *cell = filled;
    return cell;
}

static void move_cell(hw__recorder *recorder, hw__cell moved) {
    const hw__draw_state *state = likeness_of(moved) == HW__SAME_STATE
                                      ? &recorder->groups.items[hw__group_in(moved.tag)].call.state
                                      : NULL;
    fill_cell(recorder, hw__find_cell(recorder, moved, state), moved);
}

/* Keeps the table about a quarter full at most: a second probe is a mispredicted branch. */
static bool grow_table(hw__recorder *recorder) {
    const hw_allocator *allocator = recorder->resources->allocator;
    const uint32_t used = recorder->used_cells.count;
    const uint32_t capacity = HW__MAX(recorder->cells.capacity * 2, FEWEST_CELLS);
    hw__cell *cells = HW__ARRAY_RESERVE(allocator, &recorder->used_cells, capacity / 2)
                          ? HW__NEW_ARRAY(allocator, hw__cell, capacity)
                          : NULL;
    if (!cells) {
        return false;
    }
    HW__SWAP(hw__cell *, cells, recorder->cells.items);
    recorder->cells.capacity = capacity;
    recorder->hash_shift = 64 - (uint32_t)__builtin_ctz(capacity);
    recorder->used_cells.count = 0;
    for (uint32_t i = 0; i < used; i++) {
        move_cell(recorder, cells[recorder->used_cells.items[i]]);
    }
    hw__free(allocator, cells);
    return true;
}

/* Left until the next are needed, which are mostly the same: this brings them into the cache.
 * Until then nothing is queued, and so no draw looks for a cell. */
static void free_old_cells(hw__recorder *recorder) {
    while (recorder->used_cells.count > 0) {
        recorder->cells.items[recorder->used_cells.items[--recorder->used_cells.count]] =
            (hw__cell){0};
    }
}

/* Makes room for a group, a bucket and a cell for each, so that starting them cannot fail. */
static bool make_room(hw__recorder *recorder) {
    const hw_allocator *allocator = recorder->resources->allocator;
    if (recorder->buckets.count == 0) {
        free_old_cells(recorder);
    }
    return ((recorder->used_cells.count < recorder->cells.capacity / 4 || grow_table(recorder)) &&
            HW__ARRAY_RESERVE(allocator, &recorder->groups, recorder->groups.count + 1) &&
            HW__ARRAY_RESERVE(allocator, &recorder->buckets, recorder->buckets.count + 1)) ||
           refuse_for_memory(recorder);
}

void hw__groups_clear(hw__recorder *recorder) {
    recorder->groups.count = recorder->buckets.count = 0;
    recorder->queued = recorder->batched = 0;
}

/* ---- Buckets ---- */

static uint32_t start_bucket(hw__recorder *recorder, uint32_t pass, hw__stage stage,
                             uint32_t material, uint32_t group) {
    hw__bucket *bucket = &recorder->buckets.items[recorder->buckets.count];
    *bucket = (hw__bucket){.expected = bucket->count,
                           .group = group,
                           .material = material,
                           .pass = (uint16_t)pass,
                           .stage = (uint16_t)stage};
    return recorder->buckets.count++;
}

static hw__cell *find_shared_bucket(hw__recorder *recorder, uint32_t pass, hw__stage stage,
                                    uint32_t material) {
    material = stage == HW__STAGE_OPAQUE ? material : 0;
    hw__cell key = hw__cell_key(pass, HW__UNIQUE, (uint32_t)stage + 1, material);
    hw__cell *cell = hw__find_cell(recorder, key, NULL);
    if (cell->mesh_and_material != 0) {
        return cell;
    }
    key.bucket = start_bucket(recorder, pass, stage, material, HW__MANY_GROUPS);
    return fill_cell(recorder, cell, key);
}

hw__cell *hw__shared_bucket(hw__recorder *recorder, uint32_t pass, hw__stage stage,
                            uint32_t material) {
    return make_room(recorder) ? find_shared_bucket(recorder, pass, stage, material) : NULL;
}

/* The stride never shrinks, so that primitives with and without details can alternate. */
bool hw__cell_add_block(hw__recorder *recorder, hw__cell *cell, size_t bytes) {
    hw__bucket *bucket = &recorder->buckets.items[cell->bucket];
    hw__bucket_close(recorder, bucket);
    const uint32_t stride = HW__MAX((uint32_t)bytes, cell->stride);
    const size_t more = bucket->last ? bucket->last->count * 4 : bucket->expected * 5 / 4;
    const uint32_t count =
        (uint32_t)HW__MIN(SMALLEST_BLOCK_BYTES + more * stride, LARGEST_BLOCK_BYTES) / stride;
    hw__block *block = hw__arena_take(&recorder->blocks, recorder->resources->allocator,
                                      sizeof *block + (size_t)count * stride);
    if (!block) {
        return refuse_for_memory(recorder);
    }
    *block = (hw__block){.count = count, .stride = stride};
    hw__bucket_extend(bucket, block, block, count);
    cell->next = block->bytes;
    cell->room = (uint16_t)count;
    cell->stride = (uint16_t)stride;
    return true;
}

/* ---- Groups ---- */

hw__cell *hw__group_of(hw__recorder *recorder, uint32_t pass, hw__likeness likeness,
                       const hw__draw_state *state) {
    if (!make_room(recorder)) {
        return NULL;
    }
    const hw__material_facts *material = &recorder->resources->materials[state->material];
    const hw__stage stage = hw__stage_of_layer(material->layer);
    const hw__cell *shared =
        stage == HW__STAGE_OPAQUE ? NULL : find_shared_bucket(recorder, pass, stage, 0);
    hw__cell key = hw__cell_key(pass, likeness, state->mesh, state->material);
    hw__cell *cell = hw__find_cell(recorder, key, likeness == HW__SAME_STATE ? state : NULL);
    if (cell->mesh_and_material != 0) {
        return cell;
    }
    const uint32_t group = recorder->groups.count++;
    recorder->groups.items[group] =
        (hw__group){{.state = *state}, (uint16_t)pass, (uint16_t)likeness};
    key.tag = group << HW__TAG_GROUP_SHIFT | (material->screen_space ? HW__TAG_SCREEN_SPACE : 0);
    key.bucket =
        shared ? shared->bucket : start_bucket(recorder, pass, stage, state->material, group);
    return fill_cell(recorder, cell, key);
}

bool hw__queue_call(hw__recorder *recorder, const hw__call *call, hw__stage stage,
                    const float position[3]) {
    hw__cell *cell = hw__shared_bucket(recorder, recorder->pass_index, stage, call->state.material);
    hw__primitive *primitive = cell ? hw__cell_next(recorder, cell, sizeof *primitive) : NULL;
    if (!primitive) {
        return false;
    }
    const uint32_t group = recorder->groups.count++;
    recorder->groups.items[group] = (hw__group){*call, (uint16_t)recorder->pass_index, HW__UNIQUE};
    *primitive = (hw__primitive){{position[0], position[1], position[2]},
                                 .tag = group << HW__TAG_GROUP_SHIFT};
    hw__cell_advance(recorder, cell);
    return true;
}
