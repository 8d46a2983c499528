/* What the landscape's loaders and drawers share. */
#pragma once

#include "tools/viewer/game/world.h"

typedef struct vw_ground_sampler vw_ground_sampler;

/** Where a platform and a village stand: a station, or an end of the line. */
typedef struct vw_platform {
    double distance_m;
    sim_vec3 position;
} vw_platform;

typedef struct vw_land {
    /* Fixed once started, and read by every thread. */
    const sim_track *track; /* NULL for terrain alone */
    const vw_quality *quality;
    double tree_line_m, snow_line_m;
    vw_platform *platforms;
    size_t platform_count;
    hw_content_type tiles, scenery_cells, sections, viewpoints;

    /* Each belongs to the loader of that index. */
    vw_ground_sampler **samplers;
    size_t sampler_count;
} vw_land;
