/* Every primitive of the frame is sorted by depth, once, and then scattered into *buckets* in that
 * order: one for each opaque group, and one for all the groups of any other stage of a pass. Both
 * steps are stable, so ties keep the order of queueing. Nothing depends on a resource's slot, which
 * varies with the timing of the loaders, so the order is the same in every run. */
#include "render/record/batcher.h"

#include "base/common.h"

enum { PREFETCH_DISTANCE = 16 };

/* Lists the groups by their nearest primitive, and leaves each one's size in `bucket_of`. */
static void rank_by_depth(hw__batcher *batcher, const hw__recorder *recorder) {
    uint32_t *sizes = batcher->bucket_of.items;
    uint32_t ranked = 0;
    memset(sizes, 0, recorder->groups.count * sizeof *sizes);
    for (uint32_t i = 0; i < recorder->depths.count; i++) {
        hw__sort_item *primitive = &recorder->depths.items[i];
        const uint32_t group = recorder->group_of.items[primitive->value];
        primitive->key = group;
        if (sizes[group]++ == 0) {
            batcher->ranking.items[ranked++].value = group;
        }
    }
    batcher->ranking.count = ranked;
}

static void rank_by_material(hw__batcher *batcher, const hw__recorder *recorder) {
    const hw__material_facts *materials = recorder->resources->materials;
    hw__sort_item *ranking = batcher->ranking.items;
    const uint32_t count = batcher->ranking.count;
    for (uint32_t i = 0; i < count; i++) {
        ranking[i].key = materials[recorder->groups.items[ranking[i].value].state.material].serial;
    }
    hw__sort(ranking, batcher->scratch.items, count);
    for (uint32_t i = 0; i < count; i++) {
        const hw__group *group = &recorder->groups.items[ranking[i].value];
        const int order =
            group->stage == HW__STAGE_OPAQUE ? materials[group->state.material].order : 0;
        ranking[i].key = group->pass << 11 | (uint32_t)group->stage << 8 | (uint32_t)(order + 128);
    }
    hw__sort(ranking, batcher->scratch.items, count);
}

/* Gives each group its bucket, and each bucket the place where it starts. */
static void lay_out_buckets(hw__batcher *batcher, const hw__recorder *recorder) {
    const hw__sort_item *ranking = batcher->ranking.items;
    uint32_t buckets = 0;
    uint32_t place = 0;
    for (uint32_t i = 0; i < batcher->ranking.count; i++) {
        const uint32_t group = ranking[i].value;
        if (i == 0 || ranking[i].key != ranking[i - 1].key ||
            recorder->groups.items[group].stage == HW__STAGE_OPAQUE) {
            batcher->places.items[buckets++] = place;
        }
        place += batcher->bucket_of.items[group];
        batcher->bucket_of.items[group] = buckets - 1;
    }
}

/* Leaves the primitives in `scratch` in their final order, each keyed by its group. */
static void scatter(hw__batcher *batcher, const hw__recorder *recorder) {
    const uint32_t *bucket_of = batcher->bucket_of.items;
    uint32_t *places = batcher->places.items;
    for (uint32_t i = 0, count = recorder->depths.count; i < count; i++) {
        const hw__sort_item primitive = recorder->depths.items[i];
        batcher->scratch.items[places[bucket_of[primitive.key]]++] = primitive;
    }
}

static void write_instance(hw__instance *instance, const hw__primitive *primitive,
                           const hw__details *details) {
    for (size_t row = 0; row < 3; row++) {
        /* All four at once; the last is the next row's first, or a parameter, until replaced. */
        memcpy(instance->rows[row], (const char *)details + sizeof details->rows[row] * row,
               sizeof instance->rows[row]);
        instance->rows[row][3] = primitive->position[row];
    }
    memcpy(instance->color, primitive->color, sizeof instance->color);
    memcpy(instance->params, details->params, sizeof instance->params);
}

/* It reads at random, so it asks early for each primitive, and then for that one's details. */
static void gather_instances(const hw__sort_item *order, const hw__recorder *recorder) {
    static const hw__details defaults = {.rows = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const hw__primitive *primitives = recorder->primitives.items;
    const hw__details *details = recorder->details.items;
    hw__instance *instances = recorder->list->instances.items;
    const bool any_details = recorder->details.count > 0;
    for (uint32_t i = 0, count = recorder->depths.count; i < count; i++) {
        if (i + 2 * PREFETCH_DISTANCE < count) {
            __builtin_prefetch(primitives[order[i + 2 * PREFETCH_DISTANCE].value].position);
            __builtin_prefetch(primitives[order[i + 2 * PREFETCH_DISTANCE].value].color);
            __builtin_prefetch(&instances[i + PREFETCH_DISTANCE], 1);
            const uint32_t soon =
                any_details ? primitives[order[i + PREFETCH_DISTANCE].value].details : 0;
            if (soon != 0) {
                __builtin_prefetch(details[soon - 1].rows);
                __builtin_prefetch(&details[soon - 1].params[3]);
            }
        }
        const hw__primitive *primitive = &primitives[order[i].value];
        write_instance(&instances[i], primitive,
                       primitive->details ? &details[primitive->details - 1] : &defaults);
    }
}

static bool write_batches(const hw__sort_item *order, const hw__recorder *recorder) {
    hw__draw_list *list = recorder->list;
    const uint32_t count = recorder->depths.count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const hw__group *group = &recorder->groups.items[order[first].key];
        do {
            end++;
        } while (end < count && order[end].key == order[first].key && !group->state.instances);

        hw__batch *batch = HW__ARRAY_PUSH(recorder->resources->allocator, &list->batches);
        if (!batch) {
            return false;
        }
        *batch = (hw__batch){group->state, first, end - first, group->hook};
        hw__pass *pass = &list->passes.items[group->pass];
        if (pass->batch_count++ == 0) {
            pass->first_batch = list->batches.count - 1;
        }
    }
    return true;
}

static bool sort_and_batch(hw__batcher *batcher, hw__recorder *recorder) {
    const hw_allocator *allocator = recorder->resources->allocator;
    hw__draw_list *list = recorder->list;
    if (!HW__ARRAY_RESERVE(allocator, &list->instances, recorder->room) ||
        !HW__ARRAY_RESERVE(allocator, &batcher->scratch, recorder->room) ||
        !HW__ARRAY_RESERVE(allocator, &batcher->ranking, recorder->groups.capacity) ||
        !HW__ARRAY_RESERVE(allocator, &batcher->bucket_of, recorder->groups.capacity) ||
        !HW__ARRAY_RESERVE(allocator, &batcher->places, recorder->groups.capacity)) {
        return false;
    }
    list->instances.count = recorder->depths.count;
    hw__sort(recorder->depths.items, batcher->scratch.items, recorder->depths.count);
    rank_by_depth(batcher, recorder);
    rank_by_material(batcher, recorder);
    lay_out_buckets(batcher, recorder);
    scatter(batcher, recorder);
    gather_instances(batcher->scratch.items, recorder);
    return write_batches(batcher->scratch.items, recorder);
}

void hw__batcher_run(hw__batcher *batcher, hw__recorder *recorder) {
    if (recorder->depths.count == 0 || sort_and_batch(batcher, recorder)) {
        return;
    }
    hw__draw_list *list = recorder->list;
    for (uint32_t i = 0; i < list->passes.count; i++) {
        list->passes.items[i].first_batch = list->passes.items[i].batch_count = 0;
    }
    list->batches.count = list->instances.count = 0;
    recorder->skipped += recorder->depths.count;
    hw__fail_memory(recorder->resources->reporter, "sorting the frame");
}

void hw__batcher_free(hw__batcher *batcher, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &batcher->scratch);
    HW__ARRAY_FREE(allocator, &batcher->ranking);
    HW__ARRAY_FREE(allocator, &batcher->bucket_of);
    HW__ARRAY_FREE(allocator, &batcher->places);
}
