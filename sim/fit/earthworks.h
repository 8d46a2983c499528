/* Cuts and fills the ground to meet a track. */
#pragma once

#include "sim/common/grid.h"
#include "sim/geo/mosaic.h"
#include "sim/rail/track.h"

/** Beyond the terrain the ground is only invented, so it opens into a broad valley for the line
 *  and forces no tunnel. Measured ground is returned as it is. */
geo_ground sim_yield_to_track(const sim_track *track, sim_vec3 point, geo_ground ground);

/** Reshapes a grid whose three arrays are all present. The samples on its rim lack the neighbours
 *  that the work needs, so pass a grid one sample wider all round than the one that is wanted. */
void sim_apply_earthworks(const sim_track *track, const sim_grid *grid);
