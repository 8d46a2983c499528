/* Decides how steep each part of a line may be, when the user has not said. */
#pragma once

#include "sim/fit/nodes.h"

/** Writes the limit, as rise over run, from each node to the next. `sketch_m` has a rough height
 *  for each. */
void sim_find_grade_limits(const sim_nodes *nodes, const double *sketch_m, double *limits);
