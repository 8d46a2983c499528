#include "render/record/groups.h"

enum {
    FEWEST_CELLS = 64,
    /* A bucket's blocks grow with it, so that neither a lone primitive nor a crowd wastes much.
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

static hw__cell *place_cell(hw__recorder *recorder, hw__cell filled) {
    const bool has_state = (filled.pass_and_likeness & 3) == HW__SAME_STATE;
    hw__cell *cell = hw__find_cell(
        recorder, filled, has_state ? &recorder->groups.items[filled.group].call.state : NULL);
    *cell = filled;
    recorder->used_cells.items[recorder->used_cells.count++] =
        (uint32_t)(cell - recorder->cells.items);
    return cell;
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
        place_cell(recorder, cells[recorder->used_cells.items[i]]);
    }
    hw__free(allocator, cells);
    return true;
}

/* Makes room for a group, a bucket and a cell for each, so that starting them cannot fail. */
static bool make_room(hw__recorder *recorder) {
    const hw_allocator *allocator = recorder->resources->allocator;
    return ((recorder->used_cells.count < recorder->cells.capacity / 4 || grow_table(recorder)) &&
            HW__ARRAY_RESERVE(allocator, &recorder->groups, recorder->groups.count + 1) &&
            HW__ARRAY_RESERVE(allocator, &recorder->buckets, recorder->buckets.count + 1)) ||
           refuse_for_memory(recorder);
}

void hw__groups_clear(hw__recorder *recorder) {
    for (uint32_t i = 0; i < recorder->used_cells.count; i++) {
        recorder->cells.items[recorder->used_cells.items[i]] = (hw__cell){0};
    }
    recorder->used_cells.count = recorder->groups.count = recorder->buckets.count = 0;
    recorder->queued = recorder->batched = 0;
}

/* ---- Buckets ---- */

static uint32_t start_bucket(hw__recorder *recorder, uint32_t pass, hw__stage stage,
                             uint32_t material, uint32_t group) {
    recorder->buckets.items[recorder->buckets.count] = (hw__bucket){
        .group = group, .material = material, .pass = (uint16_t)pass, .stage = (uint16_t)stage};
    return recorder->buckets.count++;
}

static uint32_t find_shared_bucket(hw__recorder *recorder, uint32_t pass, hw__stage stage,
                                   uint32_t material) {
    material = stage == HW__STAGE_OPAQUE ? material : 0;
    hw__cell key = hw__cell_key(pass, HW__UNIQUE, (uint32_t)stage + 1, material);
    const hw__cell *cell = hw__find_cell(recorder, key, NULL);
    if (cell->mesh_and_material == 0) {
        key.bucket = start_bucket(recorder, pass, stage, material, HW__MANY_GROUPS);
        cell = place_cell(recorder, key);
    }
    return cell->bucket;
}

hw__bucket *hw__shared_bucket(hw__recorder *recorder, uint32_t pass, hw__stage stage,
                              uint32_t material) {
    return make_room(recorder)
               ? &recorder->buckets.items[find_shared_bucket(recorder, pass, stage, material)]
               : NULL;
}

bool hw__bucket_add_block(hw__recorder *recorder, hw__bucket *bucket) {
    const size_t bytes = HW__MIN(SMALLEST_BLOCK_BYTES + bucket->count * 10 * sizeof(hw__primitive),
                                 LARGEST_BLOCK_BYTES);
    hw__block *block =
        hw__arena_take(&recorder->blocks, recorder->resources->allocator, sizeof *block + bytes);
    if (!block) {
        return refuse_for_memory(recorder);
    }
    block->next = NULL;
    if (bucket->last) {
        bucket->last->next = block;
        bucket->last->end = bucket->end;
    } else {
        bucket->first = block;
    }
    bucket->last = block;
    bucket->end = block->bytes;
    bucket->limit = block->bytes + bytes;
    return true;
}

/* ---- Groups ---- */

const hw__cell *hw__group_of(hw__recorder *recorder, uint32_t pass, hw__likeness likeness,
                             const hw__draw_state *state) {
    if (!make_room(recorder)) {
        return NULL;
    }
    hw__cell key = hw__cell_key(pass, likeness, state->mesh, state->material);
    const hw__cell *cell = hw__find_cell(recorder, key, likeness == HW__SAME_STATE ? state : NULL);
    if (cell->mesh_and_material != 0) {
        return cell;
    }
    const hw__material_facts *material = &recorder->resources->materials[state->material];
    const hw__stage stage = hw__stage_of_layer(material->layer);
    key.screen_space = material->screen_space;
    key.group = recorder->groups.count++;
    key.bucket = stage == HW__STAGE_OPAQUE
                     ? start_bucket(recorder, pass, stage, state->material, key.group)
                     : find_shared_bucket(recorder, pass, stage, 0);
    recorder->groups.items[key.group] =
        (hw__group){{.state = *state}, (uint16_t)pass, (uint16_t)likeness, key.screen_space};
    return place_cell(recorder, key);
}

bool hw__queue_call(hw__recorder *recorder, const hw__call *call, hw__stage stage,
                    const float position[3]) {
    hw__bucket *bucket =
        hw__shared_bucket(recorder, recorder->pass_index, stage, call->state.material);
    hw__primitive *primitive = bucket ? hw__bucket_next(recorder, bucket, sizeof *primitive) : NULL;
    if (!primitive) {
        return false;
    }
    const uint32_t group = recorder->groups.count++;
    recorder->groups.items[group] =
        (hw__group){*call, (uint16_t)recorder->pass_index, HW__UNIQUE, false};
    *primitive = (hw__primitive){{position[0], position[1], position[2]}, .tag = group << 1};
    hw__bucket_advance(recorder, bucket, sizeof *primitive);
    return true;
}
