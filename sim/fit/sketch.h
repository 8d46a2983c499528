/* Decides where a line keeps to the ground, and where it goes under or over it. */
#pragma once

#include "sim/fit/nodes.h"

/** Writes a rough height for each node: straight grades between points of the surface.
 *  `max_grade` is rise over run, or 0 if none was given. */
void sim_sketch_profile(const sim_nodes *nodes, double max_grade, double *height_m);
