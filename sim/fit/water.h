/* Decides which ground is water. Elevation shows only that some of it is flat. */
#pragma once

#include "sim/common/water.h"
#include "sim/geo/mosaic.h"
#include "sim/rail/track.h"

/** Flat ground between these heights is land. */
typedef struct sim_plain {
    double low_m, high_m;
} sim_plain;

typedef struct sim_water {
    sim_water_desc given;
    sim_plain *plains; /* owned */
    size_t plain_count;
} sim_water;

/** Turns what the rasters say of a point into what the world has there. */
geo_ground sim_apply_water(const sim_water *water, geo_ground ground);

/** Takes flat ground that the line runs on for long to be land, and corrects `under`, the ground at
 *  each of its samples. */
void sim_find_plains(sim_water *water, const sim_track *track, geo_ground *under,
                     sim_notices *notices);

/** Asks about ground below sea level, unless the user has said what water there is. `track` may be
 *  NULL. */
void sim_note_low_ground(const sim_water *water, const geo_catalog *terrain, const sim_track *track,
                         sim_notices *notices);
