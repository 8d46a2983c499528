/* The world as streamed content: what its loaders share, and its four types. */
#pragma once

#include "sim/world.h"
#include "tools/viewer/quality.h"

#include <headway/content.h>

enum { LAND_LOADERS = 2 };

typedef struct vw_surveyor vw_surveyor;

/** Where a platform and a village stand: a station, or an end of the line. */
typedef struct vw_halt {
    double distance_m;
    sim_vec3 position;
} vw_halt;

typedef struct vw_land {
    /* Fixed once open, and read by every thread. */
    const sim_world *world;
    const sim_track *track; /* NULL for terrain alone */
    const vw_quality *quality;
    double tree_line_m, snow_line_m;
    vw_halt *halts;
    size_t halt_count;
    hw_content_type tiles, groves, sections, viewpoints;

    /* Each belongs to the loader of that index. */
    vw_surveyor *surveyors[LAND_LOADERS];
} vw_land;

/** Adds the content types to an engine with LAND_LOADERS loaders. False if the engine refuses. */
bool land_open(vw_land *land, hw_engine *engine, const sim_world *world, const vw_quality *quality);

/** Call it once the engine is destroyed, even if land_open failed. A zeroed land is allowed. */
void land_close(vw_land *land);
