/* A square of terrain in the quadtree, keyed by (column, row, level). */
#pragma once

#include "tools/viewer/landscape/land.h"
#include "tools/viewer/models/builder.h"

enum {
    TILE_ROOT_LEVEL = 8,
    TILE_MAX_POINTS = (QUALITY_MAX_TILE_CELLS + 1) * (QUALITY_MAX_TILE_CELLS + 1),
    /* Texels beyond each edge, so that the first mipmap too filters without a seam. */
    TILE_BORDER_TEXELS = 2,
};

/** What the updater can ask about the ground at a vertex. */
typedef struct vw_tile_point {
    float height_m;
    vw_daylight daylight;
    uint16_t canopy_dm; /* of trees and buildings */
} vw_tile_point;

typedef struct vw_tile {
    hw_mesh mesh;             /* from the tile's north-west corner, at sea level */
    uint32_t surface_indices; /* the rest are skirts, which hide cracks between levels */
    hw_texture color;         /* sRGB, and water */
    hw_texture relief;        /* the normal's x and z, rock, and openness to the sky */
    float low_m, high_m;
    bool has_track;
    vw_tile_point points[TILE_MAX_POINTS]; /* row by row */
} vw_tile;

static inline double tile_size_m(int64_t level) {
    return (double)(INT64_C(64) << level);
}

/** The `load` of land.tiles. */
hw_result tile_load(hw_load *load, const hw_load_request *request, void *user);
