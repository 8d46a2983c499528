/* A frame's picture, sorted and batched: what the updater hands to a back end.
 *
 * Resources are named by slot, where 0 is none. The updater has checked every one, and none is
 * deleted while a list that names it can still be drawn. */
#pragma once

#include <headway/draw.h>

#include "base/arena.h"
#include "base/array.h"

/** What differs between the primitives of one batch. */
typedef struct hw__instance {
    float rows[3][4]; /* the transform, with the position relative to the camera in column 3 */
    float color[4];
    float params[4];
} hw__instance;

/** What they share. It has no padding, and is compared as bytes. */
typedef struct hw__draw_state {
    uint32_t material, mesh;
    uint32_t textures[HW_MAX_TEXTURES]; /* the draw's, or else the material's */
    /* As in hw_draw_desc. A later update in the frame may have shrunk the mesh, so a back end cuts
     * both ranges to what exists. */
    uint32_t first_index, index_count;
    uint32_t instances, instance_count;
    hw_rect scissor;
    hw_bytes uniforms; /* a copy in the arena, which no other draw shares */
} hw__draw_state;

/** One draw call, or one hook. A batch with `state.instances` holds a single primitive. */
typedef struct hw__batch {
    hw__draw_state state;
    uint32_t first, count; /* of the list's instances */
    const hw_hook_desc *hook;
} hw__batch;

typedef struct hw__pass {
    hw_view view; /* its viewport is counted from the top left of the target */
    int32_t target_width, target_height;
    uint32_t targets[HW_MAX_TARGETS], depth_target, target_layer;
    hw_clear clear;
    float clear_color[4];
    hw_light light; /* its direction has length one */
    hw_bytes uniforms;
    uint32_t first_batch, batch_count;
} hw__pass;

static inline bool hw__is_window_pass(const hw__pass *pass) {
    return !pass->targets[0] && !pass->depth_target;
}

static inline bool hw__pass_draws_to(const hw__pass *pass, uint32_t texture) {
    bool found = pass->depth_target == texture;
    for (size_t i = 0; i < HW_MAX_TARGETS; i++) {
        found |= pass->targets[i] == texture;
    }
    return found && texture != 0;
}

typedef struct hw__draw_list {
    int32_t width, height; /* of the window, when the list was made */
    HW__ARRAY(hw__pass) passes;
    HW__ARRAY(hw__batch) batches;
    HW__ARRAY(hw__instance) instances;
    hw__arena arena; /* uniforms and hooks */
} hw__draw_list;
