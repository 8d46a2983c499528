/* Gives a track its heights, from the ground under it. */
#pragma once

#include "sim/geo/mosaic.h"
#include "sim/rail/track_data.h"

/** Sets `y` as near to `ground_m` as `max_grade` (rise over run) allows. It reads the track's tags
 *  and stations, and `under`, the ground at each sample. Off the terrain, the line stays level. */
void sim_fit_profile(sim_track *track, const geo_ground *under, double max_grade);
