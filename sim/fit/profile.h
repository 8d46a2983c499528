/* Gives a stretch of line its heights, from the ground under it. */
#pragma once

#include "sim/fit/nodes.h"

/** Returns the rail's height at each node, for the caller to free. `max_grade` is rise over run, or
 *  0 for a limit that follows the line. Off the terrain, the line stays level. */
double *sim_fit_profile(const sim_nodes *nodes, double max_grade);
