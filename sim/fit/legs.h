/* Fits a journey leg by leg, so that rails which it runs over twice have one height. */
#pragma once

#include "sim/fit/nodes.h"

/** Sets the track's `y`. `under` is the ground at each sample. `max_grade` is rise over run, or 0
 *  for a limit that follows the line. */
void sim_fit_legs(sim_track *track, const geo_ground *under, double max_grade);
