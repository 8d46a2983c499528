/* Batches: primitives that are grouped once and stay on the GPU, so that drawing them costs the
 * same however many there are. They live and die by the rules of resource.h, and messages about
 * their handles call them meshes. */
#pragma once

#include <headway/content.h>
#include <headway/draw.h>

/* clang-format off */
typedef struct hw_batch { uint64_t id; } hw_batch;
/* clang-format on */

/** Primitives that are shown or hidden together, such as one level of detail. */
typedef struct hw_batch_part {
    const hw_draw_desc *draws; /* as for hw_draw, but with no material that is `screen_space` */
    uint32_t draw_count;
    /* It is drawn from `near_m` up to, but not at, `far_m`. All of a batch's parts go by one
     * distance: from the eye to the nearest point of the batch's bounds. */
    float near_m;
    float far_m;   /* Default: no end */
    uint32_t tags; /* bits of your own choosing, for `skip_tags` */
} hw_batch_part;

typedef struct hw_batch_desc {
    const hw_batch_part *parts;
    uint32_t part_count;
    /* Its bounds, in the space of the draws' positions. Give them if a shader moves vertices.
     * Default (all zero): around its meshes, whose location 0 is taken as their position. If that
     * is not in floats, or a draw has `instances`, the batch is never culled. */
    double low[3], high[3];
} hw_batch_desc;

/** Creates a batch, which takes the slot of a mesh. It names its meshes, materials and textures,
 *  and does not keep them alive. It may be empty.
 *
 *  Thread: updater. All that `desc` points to is copied. Zero on HW_ERROR_ARGUMENT (the message
 *  names the part and the draw) or HW_ERROR_LIMIT (`limits.max_meshes`). */
HW_API hw_batch hw_batch_create(hw_engine *engine, const hw_batch_desc *desc);

/** Creates a batch that the content owns, and that counts towards its size.
 *
 *  Thread, errors and lifetime: as hw_load_mesh. */
HW_API hw_batch hw_load_batch(hw_load *load, const hw_batch_desc *desc);

/** Destroys a batch. Destroying none does nothing.
 *
 *  Thread: updater. HW_ERROR_STALE; HW_ERROR_ARGUMENT if content owns it. */
HW_API hw_result hw_batch_destroy(hw_engine *engine, hw_batch batch);

typedef struct hw_draw_batch_desc {
    hw_batch batch;
    double position[3];     /* added to every primitive's */
    const float *transform; /* an affine float[16], applied before `position`. Default: identity */
    /* Replaces every primitive's material, as for a shadow. Where it has no texture, that of the
     * primitive's own material stays. Optional. */
    hw_material material;
    uint32_t skip_tags;   /* parts with any of these are left out */
    const double *eye;    /* double[3], for the parts' distances. Default: the pass's camera */
    float distance_scale; /* multiplies that distance: above 1 is coarser. Default: 1 */
} hw_draw_batch_desc;

/** Queues a batch in the current pass, unless its bounds are out of view.
 *
 *  Thread: updater, or a chunk. `draw` is copied. Errors are those of hw_draw: primitives whose
 * mesh, material or texture is stale are logged once and skipped, and the rest are drawn. */
HW_API void hw_draw_batch(hw_frame *frame, const hw_draw_batch_desc *draw);
