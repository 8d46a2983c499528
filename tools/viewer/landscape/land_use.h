/* What the map and the imagery show of a square of ground. The rest is for cover.h to invent. */
#pragma once

#include "sim/map/canvas.h"
#include "tools/viewer/landscape/ground_sampler.h"

/** All its shares run from 0 to 1. Zero is a blank. */
typedef struct vw_use {
    float rgb[3], opacity; /* sRGB, times the opacity */
    float known;           /* the share on which nothing is invented */
    float forest, rock, water;
    float stroke; /* the share under roads, tracks and streams */
    float top_m;  /* of a building or a lone tree that stands here or close by */
    uint8_t kind; /* the map_kind of the land */
    uint8_t leaves;
} vw_use;

typedef struct vw_uses {
    map_canvas canvas;
    vw_use *samples; /* the caller frees them. NULL in a world with no map and no imagery */
} vw_uses;

/** For a texture, with samples as `canvas` places them. */
vw_uses land_use_paint(const vw_land *land, vw_ground_sampler *sampler, map_canvas canvas);

/** For deciding what may stand at each sample of a grid. Roads and buildings take more room than
 *  their own, and `top_m` is set. */
vw_uses land_use_find(const vw_land *land, vw_ground_sampler *sampler, const sim_grid *grid);

/** The nearest sample. */
const vw_use *land_use_at(const vw_uses *uses, sim_vec3 position);

/** sRGB, as 0xRRGGBB: that of a road, a track or a stream. */
uint32_t land_use_color(map_kind kind);
