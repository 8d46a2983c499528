/* Records a frame's passes and primitives on the updater; batcher.h then makes the draw list.
 *
 * Primitives that could share a draw call form a *group*. A draw is checked in full only when it
 * starts a group; after that it costs a hash lookup and writing it down. */
#pragma once

#include "base/sort.h"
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

typedef struct hw__group {
    hw__draw_state state;
    const hw_hook_desc *hook;
    uint32_t pass;
    hw__stage stage;
    uint32_t cell; /* where the hash table holds it */
} hw__group;

/** A cell of the hash table of groups, with all that a draw needs of its group. Zero is free. */
typedef struct hw__group_cell {
    uint64_t mesh_and_material;
    uint32_t group;
    uint32_t pass_and_extras : 24;
    uint32_t layer : 7; /* an hw_layer */
    uint32_t screen_space : 1;
} hw__group_cell;

/** An instance as it waits to be sorted. Sorting is bound by memory, so what many primitives leave
 *  at its default is kept apart. */
typedef struct hw__primitive {
    float position[3]; /* relative to the camera */
    uint32_t details;  /* their index plus one, or zero */
    float color[4];
} hw__primitive;

typedef struct hw__details {
    float rows[3][3];
    float params[4];
} hw__details;

typedef struct hw__recorder {
    /* Set once. */
    hw__resources *resources;
    const hw_limits *limits;
    hw_clear default_clear;

    hw__draw_list *list; /* being filled; NULL between frames */
    uint32_t serial;     /* of the frame, which makes an earlier frame's passes stale */
    hw__pass *pass;      /* current; NULL before the first, and after one that was refused */
    uint32_t pass_index;
    bool pass_was_begun;
    hw_view default_view;
    uint64_t skipped;

    /* One item a primitive, in the order queued; `depths` holds their count. */
    HW__ARRAY(hw__sort_item) depths;
    HW__ARRAY(hw__primitive) primitives;
    HW__ARRAY(uint32_t) group_of;
    HW__ARRAY(hw__details) details; /* of those that have any */
    uint32_t room;                  /* primitives that all four hold, and that the limit allows */

    HW__ARRAY(hw__group) groups;
    HW__ARRAY(hw__group_cell) cells; /* its capacity is a power of two */
} hw__recorder;

/** Gives a list room for every pass, so that they never move. False if there is no memory. */
bool hw__draw_list_init(hw__draw_list *list, const hw_allocator *allocator, uint32_t max_passes);
void hw__draw_list_free(hw__draw_list *list, const hw_allocator *allocator);

void hw__recorder_free(hw__recorder *recorder);

/** Empties `list` and starts to record for it. */
void hw__recorder_begin(hw__recorder *recorder, hw__draw_list *list, int32_t width, int32_t height);

/** Stops recording. The list stays empty unless it has been through the batcher. */
void hw__recorder_end(hw__recorder *recorder);

/* These are draw.h's functions, without the check of the thread. */
hw_pass hw__recorder_begin_pass(hw__recorder *recorder, const hw_pass_desc *desc);
hw_result hw__recorder_select_pass(hw__recorder *recorder, hw_pass pass);
const hw_view *hw__recorder_view(hw__recorder *recorder);
void hw__recorder_draw(hw__recorder *recorder, const hw_draw_desc *draw);
hw_result hw__recorder_hook(hw__recorder *recorder, const hw_hook_desc *desc);

/** For when no pass is current: begins the default one if none has been begun. False, with the
 * cause reported, if there is still nowhere to draw. */
bool hw__recorder_find_pass(hw__recorder *recorder);
