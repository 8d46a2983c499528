/* Records a frame's passes and primitives; sorter.h then makes the draw list.
 *
 * Primitives that could share a draw call form a *group*. A draw is checked in full only when it
 * starts a group; after that it costs a hash lookup, and appending it to its *bucket*. A bucket
 * holds what is sorted together: one opaque group, or all the groups of any other stage of a pass.
 */
#pragma once

#include <headway/batch.h>

#include "render/resources/resources.h"

/** The parts of a pass, in the order that they are drawn. */
typedef enum hw__stage {
    HW__STAGE_START_HOOKS,
    HW__STAGE_OPAQUE,
    HW__STAGE_OPAQUE_HOOKS,
    HW__STAGE_BLENDED,
    HW__STAGE_BLENDED_HOOKS,
    HW__STAGE_OVERLAY,
    HW__STAGE_END_HOOKS,
} hw__stage;

/** The low bits of a primitive's tag. Its group is above them. */
enum { HW__TAG_DETAILED = 1, HW__TAG_SCREEN_SPACE = 2, HW__TAG_GROUP_SHIFT = 2 };

static inline uint32_t hw__group_in(uint32_t tag) {
    return tag >> HW__TAG_GROUP_SHIFT;
}

/** An instance as it waits to be sorted. Sorting is bound by memory, so what many primitives leave
 *  at its default follows in an hw__details, for those that have any. */
typedef struct hw__primitive {
    float position[3]; /* relative to the camera */
    uint32_t tag;
    float color[4];
} hw__primitive;

typedef struct hw__details {
    float columns[3][3];
    float params[4];
} hw__details;

/** Primitives in the order queued. They are evenly spaced, so that the processor can fetch one
 *  without waiting for the one before. */
typedef struct hw__block {
    struct hw__block *next;
    uint32_t count, stride;
    unsigned char bytes[];
} hw__block;

static inline hw__primitive *hw__block_item(hw__block *block, size_t index) {
    return (void *)(block->bytes + index * block->stride);
}

/** Until it is closed, its count and that of its last block include the room in its cell. */
typedef struct hw__bucket {
    hw__block *first, *last;
    uint32_t count;
    uint32_t expected; /* the count that the bucket in its place had, in an earlier frame */
    uint32_t cell;
    uint32_t group;    /* its only one, or HW__MANY_GROUPS */
    uint32_t material; /* if it is opaque; or else zero */
    uint16_t pass;
    uint16_t stage; /* an hw__stage */
} hw__bucket;

enum { HW__MANY_GROUPS = INT32_MAX };

/** What makes primitives one group. A hook, and each run of a batch, is a group by itself. */
typedef enum hw__likeness { HW__SAME_MESH_AND_MATERIAL, HW__SAME_STATE, HW__UNIQUE } hw__likeness;

typedef struct hw__group {
    hw__call call; /* but for its range of instances */
    uint16_t pass;
    uint16_t likeness; /* an hw__likeness */
} hw__group;

/** A cell of the hash table of groups and of shared buckets. Zero is free. It holds all that an
 *  ordinary draw needs in half a cache line, since a second lookup would wait for the first. */
typedef struct hw__cell {
    uint64_t mesh_and_material;
    uint32_t likeness_and_pass;
    uint32_t tag; /* of its group's primitives */
    uint32_t bucket;
    /* In the bucket's own cell: how many more primitives its last block takes, and where. */
    uint16_t room, stride;
    unsigned char *next;
} hw__cell;

typedef struct hw__recorder {
    /* Set once. */
    const hw__resources *resources;
    hw__reporter *reporter;
    const hw_limits *limits;
    hw_clear default_clear;

    hw__draw_list *list;  /* being filled; NULL between frames */
    uint32_t serial;      /* of the frame, which makes an earlier frame's passes stale */
    const hw__pass *pass; /* current; NULL before the first, and after one that was refused */
    uint32_t pass_index;  /* after a refusal, one that no cell has: a draw then finds no group */
    bool pass_was_begun;
    hw__pass default_pass; /* only its view is set */

    uint32_t queued, room; /* primitives in the buckets, and the most that the limit allows */
    uint32_t batched;      /* how many more the runs of batches among them stand for */
    uint64_t skipped;

    HW__ARRAY(hw__group) groups;
    HW__ARRAY(hw__bucket) buckets;
    HW__ARRAY(hw__cell) cells; /* its capacity is a power of two */
    uint32_t hash_shift;       /* leaves as many bits as index them */
    HW__ARRAY(uint32_t) used_cells;
    hw__arena blocks;
    hw__arena *kept; /* for what calls point to: the list's arena, or `blocks` in a fork */
} hw__recorder;

/** How many primitives it will draw. */
static inline uint32_t hw__recorder_count(const hw__recorder *recorder) {
    return recorder->queued + recorder->batched;
}

/** Gives a list room for every pass, so that they never move. False if there is no memory. */
bool hw__draw_list_init(hw__draw_list *list, const hw_allocator *allocator, uint32_t max_passes);
void hw__draw_list_free(hw__draw_list *list, const hw_allocator *allocator);

void hw__recorder_free(hw__recorder *recorder);

/** Empties `list` and starts to record for it. */
void hw__recorder_begin(hw__recorder *recorder, hw__draw_list *list, int32_t width, int32_t height);

/** Stops recording. The list stays empty unless it has been through the sorter. */
void hw__recorder_end(hw__recorder *recorder);

/* These are the public functions, without the check of the thread. */
hw_pass hw__recorder_begin_pass(hw__recorder *recorder, const hw_pass_desc *desc);
hw_result hw__recorder_select_pass(hw__recorder *recorder, hw_pass pass);
const hw_view *hw__recorder_view(hw__recorder *recorder);
void hw__recorder_draw(hw__recorder *recorder, const hw_draw_desc *draw);
void hw__recorder_draw_many(hw__recorder *recorder, const hw_draw_many_desc *many);
void hw__recorder_draw_batch(hw__recorder *recorder, const hw_draw_batch_desc *draw);
hw_result hw__recorder_hook(hw__recorder *recorder, const hw_hook_desc *desc);

/** For when no pass is current: begins the default one if none has been begun. False, with the
 * cause reported, if there is still nowhere to draw. */
bool hw__recorder_find_pass(hw__recorder *recorder);

/** Lets another thread record into `fork`, which starts in the parent's pass and begins none of its
 *  own. It writes nothing that is the parent's, which must keep still until the merge. A fork is
 *  all zero at first, and may be forked again once it has been merged. */
void hw__recorder_fork(hw__recorder *fork, hw__recorder *parent, hw__reporter *reporter);

/** Leaves the parent as if it had just recorded what the fork did. The primitives stay in the
 *  fork's memory, so end the fork only after the frame has been sorted. */
void hw__recorder_merge(hw__recorder *parent, hw__recorder *fork);
