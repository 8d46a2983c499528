/* Recording on several threads: each has a fork, whose buckets are then spliced onto the parent's.
 */
#include "render/record/groups.h"

void hw__recorder_fork(hw__recorder *fork, hw__recorder *parent, hw__reporter *reporter) {
    fork->resources = parent->resources;
    fork->reporter = reporter;
    fork->limits = parent->limits;
    fork->list = parent->list;
    fork->serial = parent->serial;
    fork->pass = parent->pass;
    fork->pass_index = parent->pass_index;
    fork->pass_was_begun = parent->list != NULL;
    fork->room = parent->room - parent->queued;
    fork->kept = &fork->blocks;
    if (parent->list && !parent->pass_was_begun) {
        /* The parent begins its default pass at the merge, and only if anything was drawn. */
        fork->default_pass.view = *hw__recorder_view(parent);
        fork->pass = &fork->default_pass;
        fork->pass_index = 0;
    }
}

/* Moves what a call points to into memory that lasts until the frame has been drawn. */
static bool keep_call(hw__recorder *parent, hw__call *call) {
    const hw_allocator *allocator = parent->resources->allocator;
    if (call->hook) {
        hw_hook_desc hook = *call->hook;
        hook.data.data = hw__arena_copy(parent->kept, allocator, hook.data);
        call->hook = hw__arena_copy(parent->kept, allocator, HW_BYTES(hook));
        return hook.data.data && call->hook;
    }
    if (call->batch.placement) {
        call->batch.placement =
            hw__arena_copy(parent->kept, allocator, HW_BYTES(*call->batch.placement));
        return call->batch.placement;
    }
    if (call->state.uniforms.data) {
        call->state.uniforms.data = hw__arena_copy(parent->kept, allocator, call->state.uniforms);
        return call->state.uniforms.data;
    }
    return true;
}

/* Finds or starts the parent's group, and notes it and its bucket in the call's unused range. */
static bool merge_group(hw__recorder *parent, hw__group *group) {
    if (!keep_call(parent, &group->call)) {
        return false;
    }
    if (group->likeness == HW__UNIQUE) {
        hw__group *added = HW__ARRAY_PUSH(parent->resources->allocator, &parent->groups);
        if (added) {
            *added = *group;
            group->call.first = parent->groups.count - 1;
        }
        return added;
    }
    const hw__cell *cell = hw__group_of(parent, group->pass, group->likeness, &group->call.state);
    if (cell) {
        group->call.first = hw__group_in(cell->tag);
        group->call.count = cell->bucket;
    }
    return cell;
}

static void renumber_primitives(const hw__recorder *fork, const hw__bucket *bucket) {
    for (hw__block *block = bucket->first; block; block = block->next) {
        for (uint32_t i = 0; i < block->count; i++) {
            uint32_t *tag = &hw__block_item(block, i)->tag;
            const uint32_t group = fork->groups.items[hw__group_in(*tag)].call.first;
            *tag =
                group << HW__TAG_GROUP_SHIFT | (*tag & (HW__TAG_DETAILED | HW__TAG_SCREEN_SPACE));
        }
    }
}

static bool merge_bucket(hw__recorder *parent, const hw__recorder *fork, hw__bucket *bucket) {
    uint32_t into = 0;
    hw__bucket_close(fork, bucket);
    if (bucket->group == HW__MANY_GROUPS) {
        const hw__cell *cell =
            hw__shared_bucket(parent, bucket->pass, bucket->stage, bucket->material);
        if (!cell) {
            return false;
        }
        into = cell->bucket;
        renumber_primitives(fork, bucket);
    } else {
        into = fork->groups.items[bucket->group].call.count;
    }
    if (bucket->count > 0) {
        hw__bucket_close(parent, &parent->buckets.items[into]);
        hw__bucket_extend(&parent->buckets.items[into], bucket->first, bucket->last, bucket->count);
        parent->queued += bucket->count;
    }
    return true;
}

static bool merge_primitives(hw__recorder *parent, hw__recorder *fork) {
    if (!hw__recorder_find_pass(parent) && parent->list->passes.count == 0) {
        return false; /* the default pass, which the fork drew in, has been refused */
    }
    if (fork->queued > parent->room - parent->queued) {
        return hw__recorder_refuse(parent, HW_ERROR_LIMIT,
                                   "hw_draw: the frame is full; raise limits.max_primitives");
    }
    bool merged = true;
    for (uint32_t i = 0; merged && i < fork->groups.count; i++) {
        merged = merge_group(parent, &fork->groups.items[i]);
    }
    for (uint32_t i = 0; merged && i < fork->buckets.count; i++) {
        merged = merge_bucket(parent, fork, &fork->buckets.items[i]);
    }
    return merged || hw__recorder_refuse(parent, HW_ERROR_MEMORY, "hw_draw: out of memory");
}

void hw__recorder_merge(hw__recorder *parent, hw__recorder *fork) {
    const uint32_t queued_before = parent->queued;
    if (fork->queued == 0 || merge_primitives(parent, fork)) {
        parent->batched += fork->batched;
    } else {
        parent->skipped += hw__recorder_count(fork) - (parent->queued - queued_before);
    }
    parent->skipped += fork->skipped;
    fork->skipped = 0;
    hw__groups_clear(fork);
}
