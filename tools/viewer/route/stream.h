/* What a route's loaders share. Fixed once the engine runs. Its content is a graph:
 *
 *     ground  -> heights -> terrain files          scenery -> shapes -> images
 *             -> images                                    -> images, heights
 */
#pragma once

#include "sim/msts/ground.h"
#include "tools/viewer/shapes/image.h"

typedef struct vw_stream {
    const msts_route *route;
    msts_pieces track;
    msts_ground_cover usual_cover; /* the terrain's commonest, for the plains beyond it */
    vw_library library;

    double range_m;    /* of scenery, and of the ground at its full detail */
    double px_per_rad; /* what is smaller than one of these is left out */

    hw_content_type terrain_files, heights, grounds, sceneries;
    hw_material ground, decal, wire;
    vw_image ballast, grass; /* ours, for routes that lack theirs */
} vw_stream;

/** The key of a tile's heights, ground or scenery. */
static inline hw_key tile_key(msts_tile tile, bool coarse) {
    return HW_KEY(tile.x, tile.z, coarse);
}

static inline msts_tile tile_of_key(hw_key key) {
    return (msts_tile){(int32_t)key.x, (int32_t)key.y};
}
