/* Each bucket is sorted by itself, which mostly keeps the work within the cache. The sorts are
 * stable, so ties keep the order of queueing. Nothing depends on a resource's slot, which varies
 * with the timing of the loaders, so the order is the same in every run. */
#include "render/record/sorter.h"

#include "base/network.h"
#include "base/vector.h"
#include "render/record/groups.h"

enum {
    PRIMITIVES_A_JOB = 8192, /* at least: enough to be worth handing to another thread */
    SPARE = 3,               /* places after a list, since it is gone through in fours */
    PREFETCH_DISTANCE = 16,
    /* Of a key. The opaque order only saves shading, so depths within one part in 8,192 may tie. */
    FINE_BITS = (1 << HW__NETWORK_IGNORED_BITS) - 1,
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
    uint32_t instances = 0, in_job = 0;
    sorter->job_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        hw__bucket_close(recorder, &recorder->buckets.items[i]);
        const uint32_t size = recorder->buckets.items[i].count;
        sorter->buckets.items[i] = (hw__sorted_bucket){instances, 0};
        instances += size;
        in_job += size;
        if (in_job >= PRIMITIVES_A_JOB || i + 1 == count) {
            sorter->job_starts.items[++sorter->job_count] = i + 1;
            in_job = 0;
        }
    }
    recorder->list->instances.count = instances;
    return HW__ARRAY_RENEW(allocator, &recorder->list->instances, instances + SPARE) &&
           HW__ARRAY_RENEW(allocator, &sorter->group_of, instances);
}

void hw__sorter_plan(hw__sorter *sorter, hw__recorder *recorder) {
    if (!lay_out(sorter, recorder)) {
        skip_frame(sorter, recorder);
    }
}

/* ---- Sorting a bucket ---- */

/* A bucket that is being sorted. */
typedef struct bucket_work {
    const hw__bucket *bucket;
    size_t count;
    float forward[3];
    hw__instance *instances;
    uint32_t *groups; /* of the instances; NULL if they have only one */
} bucket_work;

static void list_primitives(const hw__bucket *bucket, const hw__primitive **restrict primitives) {
    for (hw__block *block = bucket->first; block; block = block->next) {
        for (uint32_t i = 0; i < block->count; i++) {
            *primitives++ = hw__block_item(block, i);
        }
    }
    static const hw__primitive spare;
    for (size_t i = 0; i < SPARE; i++) {
        primitives[i] = &spare;
    }
}

/* Keys that rise with the depths of four primitives, as hw__sort_key_of_float makes them. */
static hw__int4 near_first(const hw__primitive *const four[4], const float forward[3]) {
    hw__float4 field[4]; /* x, y, z and the tag */
    /* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): a bucket's blocks hold its count */
    hw__transpose4(field, hw__load4(four[0]), hw__load4(four[1]), hw__load4(four[2]),
                   hw__load4(four[3]));
    /* NOLINTEND(clang-analyzer-core.CallAndMessage) */
    const hw__int4 in_world = ((hw__int4)field[3] & HW__TAG_SCREEN_SPACE) == 0;
    const hw__float4 ahead = field[0] * forward[0] + field[1] * forward[1] + field[2] * forward[2];
    const hw__int4 bits = (hw__int4)(hw__choose4(in_world, ahead, -field[2]) + 0.0f);
    return bits ^ (bits >> 31 | INT32_MIN);
}

/* The columns of its transform, and its position, become the instance's rows. */
static void write_instance(hw__instance *instance, const hw__primitive *primitive) {
    const hw__float4 at = hw__load4(primitive), color = hw__load4(primitive->color);
    if (primitive->tag & HW__TAG_DETAILED) {
        const char *details = (const char *)(primitive + 1);
        const hw__float4 params = hw__load4(details + offsetof(hw__details, params));
        hw__store_rows(instance->rows, hw__load4(details), hw__load4(details + sizeof(float[3])),
                       hw__load4(details + 2 * sizeof(float[3])), at);
        hw__store4(instance->params, params);
    } else {
        hw__store_rows(instance->rows, (hw__float4){1}, (hw__float4){0, 1}, (hw__float4){0, 0, 1},
                       at);
        hw__store4(instance->params, (hw__float4){0});
    }
    hw__store4(instance->color, color);
}

/* For a short opaque bucket. This and sort_any return the primitive that comes first. */
static const hw__primitive *sort_few(const bucket_work *work) {
    const hw__primitive *queued[HW__NETWORK_SIZE + SPARE];
    uint32_t order[HW__NETWORK_SIZE];
    list_primitives(work->bucket, queued);
    for (size_t i = 0; i < work->count; i += 4) {
        hw__store4(&order[i], (hw__float4)near_first(&queued[i], work->forward));
        for (size_t at = 0; at < 4 * sizeof(hw__instance); at += 64) {
            __builtin_prefetch((const char *)&work->instances[i] + at, 1);
        }
    }
    hw__network_order(order, (uint32_t)work->count);
    for (size_t i = 0; work->groups && i < work->count; i++) {
        work->groups[i] = hw__group_in(queued[order[i]]->tag);
    }
    for (size_t i = 0; i < work->count; i++) {
        write_instance(&work->instances[i], queued[order[i]]);
    }
    return queued[order[0]];
}

static void make_items(const bucket_work *work, const hw__primitive *const *queued,
                       hw__sort_item *items) {
    /* Opaque ones go near to far, blended ones far to near, and all others tie. */
    const hw__stage stage = work->bucket->stage;
    const int32_t reversed = stage == HW__STAGE_BLENDED ? -1 : 0;
    const int32_t ignored = stage == HW__STAGE_OPAQUE    ? FINE_BITS
                            : stage == HW__STAGE_BLENDED ? 0
                                                         : -1;
    hw__int4 places = {0, 1, 2, 3};
    for (size_t i = 0; i < work->count; i += 4, places += 4) {
        if (i + 2 * PREFETCH_DISTANCE + 2 < work->count) {
            __builtin_prefetch(queued[i + 2 * PREFETCH_DISTANCE]);
            __builtin_prefetch(queued[i + 2 * PREFETCH_DISTANCE + 2]);
        }
        const hw__int4 keys = (near_first(&queued[i], work->forward) ^ reversed) | ignored;
        hw__store4(&items[i], (hw__float4)HW__SHUFFLE4(keys, places, 0, 4, 1, 5));
        hw__store4(&items[i + 2], (hw__float4)HW__SHUFFLE4(keys, places, 2, 6, 3, 7));
    }
}

/* Its lists lie where the instances will go, which must be fetched anyway. The sorted one is last,
 * so that no instance covers what is yet to be read. */
static const hw__primitive *sort_any(const bucket_work *work) {
    _Static_assert((1 + SPARE) * (sizeof(void *) + sizeof(hw__sort_item)) + sizeof(void *) <=
                       sizeof(hw__instance),
                   "the lists fit even for one primitive, which has the most spare places");
    const size_t count = work->count;
    const hw__primitive **queued = (void *)work->instances;
    hw__sort_item *items = (void *)(queued + count + SPARE);
    const hw__primitive **sorted =
        (const hw__primitive **)(void *)(work->instances + count) - count;
    list_primitives(work->bucket, queued);
    make_items(work, queued, items);
    hw__sort(items, items + count, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = queued[items[i].value];
    }
    const hw__primitive *first = sorted[0];
    for (size_t i = 0; i < count; i++) {
        const hw__primitive *primitive = sorted[i];
        if (i + PREFETCH_DISTANCE < count) {
            __builtin_prefetch(sorted[i + PREFETCH_DISTANCE]);
            __builtin_prefetch(&work->instances[i + PREFETCH_DISTANCE], 1);
        }
        if (work->groups) {
            work->groups[i] = hw__group_in(primitive->tag);
        }
        write_instance(&work->instances[i], primitive);
    }
    return first;
}

HW__FLATTEN static void sort_bucket(const hw__sorter *sorter, const hw__recorder *recorder,
                                    uint32_t index) {
    const hw__bucket *bucket = &recorder->buckets.items[index];
    hw__sorted_bucket *sorted = &sorter->buckets.items[index];
    const float *forward = recorder->list->passes.items[bucket->pass].view.camera.forward;
    const bucket_work work = {.bucket = bucket,
                              .count = bucket->count,
                              .forward = {forward[0], forward[1], forward[2]},
                              .instances = &recorder->list->instances.items[sorted->first_instance],
                              .groups = bucket->group == HW__MANY_GROUPS
                                            ? &sorter->group_of.items[sorted->first_instance]
                                            : NULL};
    const bool is_few = bucket->stage == HW__STAGE_OPAQUE && work.count <= HW__NETWORK_SIZE;
    const hw__primitive *first = is_few ? sort_few(&work) : sort_any(&work);
    const hw__primitive *const four[4] = {first, first, first, first};
    sorted->first_key = (uint32_t)near_first(four, forward)[0] | FINE_BITS;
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
}
