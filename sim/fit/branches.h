/* Pieces are joined at their points, so a branch that leaves between two of them needs one. */
#pragma once

#include "sim/rail/linework.h"

/** Adds a point to each segment beside any loose end that is near it, but not near its ends. */
void sim_add_branch_points(sim_linework *linework);
