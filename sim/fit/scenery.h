/* Fits a map to the ground and to the railway. */
#pragma once

#include "sim/fit/landscape.h"

/** Levels the landscape's waters, widens the track's bed, and raises the bridges. `track` may be
 *  NULL. */
bool sim_fit_scenery(sim_landscape *landscape, sim_track *track, sim_error *error);
