/* Gives a track its heights, from the ground under it. */
#pragma once

#include "sim/track_data.h"

/** Sets `y` as near to `ground_m` as `max_grade` (rise over run) allows. It reads the track's tags
 *  and stations, and `water`, which has a value from 0 to 1 for each sample. */
void sim_fit_profile(sim_track *track, const float *water, double max_grade);
