/* A frame's picture, sorted into draw calls: what the updater hands to a back end.
 *
 * Resources are named by slot, where 0 is none. The updater has checked every one, and none is
 * deleted while a list that names it can still be drawn. */
#pragma once

#include <headway/draw.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/pool.h"
#include "render/device/rect.h"

#include <string.h>

static const float hw__identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

/** Whether a draw has any state besides its mesh and material. */
static inline bool hw__draw_has_extras(const hw_draw_desc *draw) {
    uint64_t scissor[2];
    memcpy(scissor, &draw->scissor, sizeof scissor);
    uint64_t any = scissor[0] | scissor[1] | draw->first_index | draw->index_count |
                   draw->instances.id | draw->uniforms.size;
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        any |= draw->textures[i].id;
    }
    return any != 0;
}

/** What differs between the primitives of one call. */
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

/** A draw's state as it stands, but for its material and uniforms. */
static inline hw__draw_state hw__draw_state_of(const hw_draw_desc *draw) {
    hw__draw_state state = {
        .mesh = hw__id_index(draw->mesh.id),
        .first_index = draw->first_index,
        .index_count = draw->index_count,
        .instances = hw__id_index(draw->instances.id),
        .instance_count = draw->instances.id ? draw->instance_count : 0,
        .scissor = draw->scissor,
    };
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        state.textures[i] = hw__id_index(draw->textures[i].id);
    }
    return state;
}

/** One draw call of a batch, from the batch's own instances. */
typedef struct hw__batch_call {
    hw_mesh mesh;
    uint32_t first, count;
    /* Its state, if there is more to it than the mesh. That has no material, and only the textures
     * that replace the material's. */
    const hw__draw_state *extras;
} hw__batch_call;

/** Takes a batch's instances to the camera's space, as an instance's own rows do its mesh. */
typedef struct hw__placement {
    float rows[3][4];
} hw__placement;

/** Calls of one batch that have the same material. They last as long as its slot. */
typedef struct hw__batch_calls {
    const hw__batch_call *items;
    const hw__placement *placement; /* in the arena */
    uint32_t count;
    uint32_t mesh;   /* whose vertices are the batch's instances */
    uint32_t offset; /* added to each call's `first` */
} hw__batch_calls;

/** One draw call, or else one hook, or else calls of a batch with the material and textures of
 *  `state`. One with `state.instances` holds a single primitive. */
typedef struct hw__call {
    hw__draw_state state;
    uint32_t first, count; /* of the list's instances */
    const hw_hook_desc *hook;
    hw__batch_calls batch;
} hw__call;

typedef struct hw__pass {
    hw_view view; /* its viewport is counted from the top left of the target */
    int32_t target_width, target_height;
    uint32_t targets[HW_MAX_TARGETS], depth_target, target_layer;
    hw_clear clear;
    float clear_color[4];
    hw_light light; /* its direction has length one */
    hw_bytes uniforms;
    uint32_t first_call, call_count;
} hw__pass;

static inline bool hw__is_window_pass(const hw__pass *pass) {
    return !pass->targets[0] && !pass->depth_target;
}

/** Which of a list's passes to draw. Those to textures must run once, and the others whenever the
 *  window needs a picture. */
typedef enum hw__passes {
    HW__PASSES_TO_TEXTURES = 1,
    HW__PASSES_TO_WINDOW = 2,
    HW__PASSES_ALL = HW__PASSES_TO_TEXTURES | HW__PASSES_TO_WINDOW,
} hw__passes;

static inline bool hw__pass_is_among(const hw__pass *pass, hw__passes which) {
    return which & (hw__is_window_pass(pass) ? HW__PASSES_TO_WINDOW : HW__PASSES_TO_TEXTURES);
}

static inline bool hw__pass_draws_to(const hw__pass *pass, uint32_t texture) {
    bool found = pass->depth_target == texture;
    for (size_t i = 0; i < HW_MAX_TARGETS; i++) {
        found |= pass->targets[i] == texture;
    }
    return found && texture != 0;
}

typedef struct hw__draw_list {
    uint64_t frame;
    int32_t width, height; /* of the window, when the list was made */
    HW__ARRAY(hw__pass) passes;
    HW__ARRAY(hw__call) calls;
    HW__ARRAY(hw__instance) instances;
    hw__arena arena;                      /* uniforms, hooks and placements */
    uint32_t primitive_count, draw_count; /* with those of batches */
} hw__draw_list;
