/* What covers the ground: forest, meadow, rock and snow, by height and slope. */
#pragma once

#include "tools/viewer/landscape/ground_sampler.h"

#define COVER_TREE_HEIGHT_M 22.0

enum { COVER_MAX_VILLAGES = 16 };

/** What cover needs to know about one area of the map. */
typedef struct vw_region {
    const vw_land *land;
    double finest_m; /* smaller patches would only alias */
    sim_vec3 villages[COVER_MAX_VILLAGES];
    size_t village_count;
} vw_region;

typedef struct vw_cover {
    sim_vec3 color; /* sRGB, 0 to 1 */
    sim_vec3 normal;
    double rock;     /* 0 to 1 */
    double openness; /* to the sky, 0 to 1 */
} vw_cover;

/** The region for sampling the area of a grid at its spacing. */
vw_region cover_region(const vw_land *land, const sim_grid *grid);

/** From 1 at a platform to 0 outside its village. */
double cover_village(const vw_region *region, sim_vec3 position);

/** The share of the ground under trees, 0 to 1. */
double cover_forest(const vw_region *region, const vw_site *site);

vw_cover cover_at(const vw_region *region, const vw_site *site);
