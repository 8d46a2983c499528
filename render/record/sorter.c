/* Each bucket is sorted by itself, which mostly keeps the work within the cache. The sorts are
 * stable, so ties keep the order of queueing. Nothing depends on a resource's slot, which varies
 * with the timing of the loaders, so the order is the same in every run. */
#include "render/record/sorter.h"

#include "base/vector.h"
#include "render/record/groups.h"

enum {
    SMALL_BUCKET = 2048,     /* primitives that are sorted on the stack */
    PRIMITIVES_A_JOB = 8192, /* at least: enough to be worth handing to another thread */
    PREFETCH_DISTANCE = 16,
};

HW__COLD static void skip_frame(hw__sorter *sorter, hw__recorder *recorder) {
    hw__draw_list *list = recorder->list;
    for (uint32_t i = 0; i < list->passes.count; i++) {
        list->passes.items[i].first_call = list->passes.items[i].call_count = 0;
    }
    list->calls.count = list->instances.count = list->primitive_count = list->draw_count = 0;
    sorter->job_count = 0;
    recorder->skipped += hw__recorder_count(recorder);
    hw__groups_clear(recorder);
    hw__fail_memory(recorder->reporter, "sorting the frame");
}

/* ---- Planning ---- */

static bool lay_out(hw__sorter *sorter, const hw__recorder *recorder) {
    const hw_allocator *allocator = recorder->resources->allocator;
    const uint32_t count = recorder->buckets.count;
    if (!HW__ARRAY_RESERVE(allocator, &sorter->buckets, count) ||
        !HW__ARRAY_RESERVE(allocator, &sorter->ranking, 2 * count) ||
        !HW__ARRAY_RESERVE(allocator, &sorter->job_starts, count + 1)) {
        return false;
    }
    uint32_t instances = 0, scratch = 0, in_job = 0;
    sorter->job_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t size = recorder->buckets.items[i].count;
        sorter->buckets.items[i] = (hw__sorted_bucket){instances, scratch, 0};
        instances += size;
        scratch += size > SMALL_BUCKET ? size : 0;
        in_job += size;
        if (in_job >= PRIMITIVES_A_JOB || i + 1 == count) {
            sorter->job_starts.items[++sorter->job_count] = i + 1;
            in_job = 0;
        }
    }
    recorder->list->instances.count = instances;
    return HW__ARRAY_RESERVE(allocator, &recorder->list->instances, instances) &&
           HW__ARRAY_RESERVE(allocator, &sorter->group_of, instances) &&
           HW__ARRAY_RESERVE(allocator, &sorter->items, 2 * (size_t)scratch) &&
           HW__ARRAY_RESERVE(allocator, &sorter->primitives, scratch);
}

void hw__sorter_plan(hw__sorter *sorter, hw__recorder *recorder) {
    if (!lay_out(sorter, recorder)) {
        skip_frame(sorter, recorder);
    }
}

/* ---- Sorting a bucket ---- */

static uint32_t depth_key(const float position[3], const float forward[3], hw__stage stage) {
    const float depth =
        position[0] * forward[0] + position[1] * forward[1] + position[2] * forward[2];
    const uint32_t near_first = hw__sort_key_of_float(depth);
    if (stage == HW__STAGE_OPAQUE) {
        /* This order only saves shading, so depths within one part in 8,192 may tie. */
        return near_first | HW__SORT_FINE_BITS;
    }
    return stage == HW__STAGE_BLENDED ? ~near_first : 0;
}

static const float *forward_of(const hw__recorder *recorder, uint32_t group_index) {
    static const float into_screen[3] = {0, 0, -1};
    const hw__group *group = &recorder->groups.items[group_index];
    return group->screen_space ? into_screen
                               : recorder->list->passes.items[group->pass].view.camera.forward;
}

/* Asks for the start of a block, which is all of most, and sets the processor going on the rest. */
static void prefetch_block(const hw__block *block, const unsigned char *end) {
    const size_t bytes = HW__MIN((size_t)((uintptr_t)end - (uintptr_t)block), 2048);
    for (size_t at = 0; at < bytes; at += 64) {
        __builtin_prefetch((const char *)block + at, 0, 2);
    }
}

/* `only` is the forward of its one group, or NULL. */
static inline void list_primitives(const hw__recorder *recorder, const hw__bucket *bucket,
                                   const float *only, hw__stage stage,
                                   const hw__primitive **restrict primitives,
                                   hw__sort_item *restrict items) {
    uint32_t count = 0;
    for (const hw__block *block = bucket->first; block; block = block->next) {
        const unsigned char *end = hw__block_end(bucket, block);
        if (block->next && block->next != bucket->last) {
            prefetch_block(block->next, block->next->bytes + 256);
        }
        for (const unsigned char *at = block->bytes; at < end; count++) {
            const hw__primitive *primitive = primitives[count] = (const void *)at;
            const float *forward = only ? only : forward_of(recorder, primitive->tag >> 1);
            items[count] = (hw__sort_item){depth_key(primitive->position, forward, stage), count};
            at += hw__primitive_bytes(primitive);
        }
    }
}

/* The columns of its transform, and its position, become the instance's rows. */
static void write_instance(hw__instance *instance, const hw__primitive *primitive) {
    static const hw__details defaults = {.columns = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const char *details =
        primitive->tag & 1 ? (const char *)(primitive + 1) : (const char *)&defaults;
    const hw__float4 x = hw__load4(details), y = hw__load4(details + sizeof(float[3]));
    const hw__float4 z = hw__load4(details + 2 * sizeof(float[3])), at = hw__load4(primitive);
    const hw__float4 color = hw__load4(primitive->color);
    const hw__float4 params = hw__load4(details + offsetof(hw__details, params));
    hw__store_rows(instance->rows, x, y, z, at);
    hw__store4(instance->color, color);
    hw__store4(instance->params, params);
}

HW__FLATTEN static void sort_bucket(const hw__sorter *sorter, const hw__recorder *recorder,
                                    uint32_t index) {
    const hw__bucket *bucket = &recorder->buckets.items[index];
    hw__sorted_bucket *sorted = &sorter->buckets.items[index];
    const uint32_t count = bucket->count;
    const hw__primitive *few_primitives[SMALL_BUCKET];
    hw__sort_item few_items[2 * SMALL_BUCKET];
    const bool is_small = count <= SMALL_BUCKET;
    const hw__primitive **primitives =
        is_small ? few_primitives : &sorter->primitives.items[sorted->first_scratch];
    hw__sort_item *items =
        is_small ? few_items : &sorter->items.items[2 * (size_t)sorted->first_scratch];

    if (bucket->group == HW__MANY_GROUPS) {
        list_primitives(recorder, bucket, NULL, bucket->stage, primitives, items);
    } else {
        float forward[3];
        memcpy(forward, forward_of(recorder, bucket->group), sizeof forward);
        list_primitives(recorder, bucket, forward, HW__STAGE_OPAQUE, primitives, items);
    }
    if (index + 1 < recorder->buckets.count && bucket[1].first) {
        prefetch_block(bucket[1].first, bucket[1].first->bytes + 192);
        prefetch_block(bucket[1].last, bucket[1].end);
    }
    hw__sort(items, items + count, count);
    sorted->first_key = items[0].key;
    hw__instance *instances = &recorder->list->instances.items[sorted->first_instance];
    const uint32_t instances_left = recorder->list->instances.count - sorted->first_instance;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_small && i + 2 * PREFETCH_DISTANCE < count) {
            __builtin_prefetch(&primitives[items[i + 2 * PREFETCH_DISTANCE].value]);
            __builtin_prefetch(primitives[items[i + PREFETCH_DISTANCE].value]);
        }
        __builtin_prefetch(&instances[HW__MIN(i + PREFETCH_DISTANCE, instances_left)], 1);
        write_instance(&instances[i], primitives[items[i].value]);
    }
    for (uint32_t i = 0; bucket->group == HW__MANY_GROUPS && i < count; i++) {
        sorter->group_of.items[sorted->first_instance + i] = primitives[items[i].value]->tag >> 1;
    }
}

void hw__sorter_sort(const hw__sorter *sorter, const hw__recorder *recorder, uint32_t job) {
    for (uint32_t i = sorter->job_starts.items[job]; i < sorter->job_starts.items[job + 1]; i++) {
        if (recorder->buckets.items[i].count > 0) {
            sort_bucket(sorter, recorder, i);
        }
    }
}

/* ---- The calls ---- */

/* By pass and stage; opaque ones then by material, and then by their nearest primitive. */
static void rank_buckets(hw__sorter *sorter, const hw__recorder *recorder) {
    const hw__material_facts *materials = recorder->resources->materials;
    const hw__bucket *buckets = recorder->buckets.items;
    const uint32_t count = recorder->buckets.count;
    hw__sort_item *ranking = sorter->ranking.items;
    for (uint32_t i = 0; i < count; i++) {
        ranking[i] = (hw__sort_item){sorter->buckets.items[i].first_key, i};
    }
    hw__sort(ranking, ranking + count, count);
    for (uint32_t i = 0; i < count; i++) {
        ranking[i].key = materials[buckets[ranking[i].value].material].serial;
    }
    hw__sort(ranking, ranking + count, count);
    for (uint32_t i = 0; i < count; i++) {
        const hw__bucket *bucket = &buckets[ranking[i].value];
        ranking[i].key = (uint32_t)bucket->pass << 11 | (uint32_t)bucket->stage << 8 |
                         (uint32_t)(materials[bucket->material].order + 128);
    }
    hw__sort(ranking, ranking + count, count);
}

static bool write_calls(const hw__sorter *sorter, const hw__recorder *recorder, uint32_t index) {
    const hw__bucket *bucket = &recorder->buckets.items[index];
    const uint32_t *group_of = sorter->group_of.items;
    const bool mixed = bucket->group == HW__MANY_GROUPS;
    hw__draw_list *list = recorder->list;
    hw__pass *pass = &list->passes.items[bucket->pass];
    uint32_t first = sorter->buckets.items[index].first_instance;
    for (const uint32_t last = first + bucket->count; first < last;) {
        const hw__call *model =
            &recorder->groups.items[mixed ? group_of[first] : bucket->group].call;
        uint32_t end = mixed || model->state.instances ? first + 1 : last;
        while (end < last && !model->state.instances && group_of[end] == group_of[first]) {
            end++;
        }
        hw__call *call = HW__ARRAY_PUSH(recorder->resources->allocator, &list->calls);
        if (!call) {
            return false;
        }
        *call = *model;
        call->first = first;
        call->count = end - first;
        list->draw_count += HW__OR(call->batch.count, 1);
        if (pass->call_count++ == 0) {
            pass->first_call = list->calls.count - 1;
        }
        first = end;
    }
    return true;
}

void hw__sorter_finish(hw__sorter *sorter, hw__recorder *recorder) {
    recorder->list->primitive_count = hw__recorder_count(recorder);
    if (recorder->queued > 0) {
        rank_buckets(sorter, recorder);
    }
    for (uint32_t i = 0; recorder->queued > 0 && i < recorder->buckets.count; i++) {
        if (!write_calls(sorter, recorder, sorter->ranking.items[i].value)) {
            skip_frame(sorter, recorder);
        }
    }
}

void hw__sorter_free(hw__sorter *sorter, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &sorter->job_starts);
    HW__ARRAY_FREE(allocator, &sorter->buckets);
    HW__ARRAY_FREE(allocator, &sorter->ranking);
    HW__ARRAY_FREE(allocator, &sorter->group_of);
    HW__ARRAY_FREE(allocator, &sorter->items);
    HW__ARRAY_FREE(allocator, &sorter->primitives);
}
