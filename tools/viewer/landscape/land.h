/* What the landscape's loaders and drawers share. */
#pragma once

#include "tools/viewer/common/climate.h"
#include "tools/viewer/game/world.h"

typedef struct vw_ground_sampler vw_ground_sampler;

/** Where a platform and a village stand: a station, or an end of the line. */
typedef struct vw_platform {
    double distance_m;
    sim_vec3 position;
    bool is_mapped;     /* and so is not invented */
    bool has_buildings; /* mapped ones, which take the place of its house and its village */
} vw_platform;

typedef struct vw_land {
    /* Fixed once started, and read by every thread. */
    const sim_track *track; /* NULL for terrain alone */
    const vw_quality *quality;
    const sim_map *map; /* or NULL */
    bool has_imagery;
    uint32_t color_scale; /* a tile's colours are this many times finer than its relief */
    vw_climate climate;
    vw_platform *platforms;
    size_t platform_count;
    hw_content_type tiles, scenery_cells, sections, viewpoints;

    /* Each belongs to the loader of that index. */
    vw_ground_sampler **samplers;
    size_t sampler_count;
} vw_land;
