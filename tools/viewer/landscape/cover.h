/* What covers the ground where nothing shows it: forest, meadow, rock and snow, by height and
 * slope. */
#pragma once

#include "tools/viewer/landscape/land_use.h"

#define COVER_TREE_HEIGHT_M 22.0

enum { COVER_MAX_VILLAGES = 16 };

/** What cover needs to know about one area of the map. */
typedef struct vw_region {
    const vw_land *land;
    vw_uses uses;
    double finest_m; /* smaller patches would only alias */
    sim_vec3 villages[COVER_MAX_VILLAGES];
    size_t village_count;
} vw_region;

typedef struct vw_cover {
    sim_vec3 color; /* sRGB, 0 to 1 */
    sim_vec3 normal;
    double shade;    /* near 1: for mottling any colour that is laid over it */
    double rock;     /* 0 to 1 */
    double openness; /* to the sky, 0 to 1 */
} vw_cover;

/** The region for sampling the area of a grid at its spacing. The caller still frees `uses`. */
vw_region cover_region(const vw_land *land, const sim_grid *grid, vw_uses uses);

/** From 1 at a platform to 0 outside its village. */
double cover_village(const vw_region *region, sim_vec3 position);

/** The share of the ground under trees, 0 to 1. */
double cover_forest(const vw_region *region, const vw_site *site);

/** How high the trees and the mapped buildings are. */
double cover_canopy_m(const vw_region *region, const vw_site *site);

vw_cover cover_at(const vw_region *region, const vw_site *site);
