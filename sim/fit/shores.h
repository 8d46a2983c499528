/* Lays mapped water in the ground. Elevation is too coarse to show a shore, and seldom level. */
#pragma once

#include "sim/common/grid.h"
#include "sim/map/map.h"

/** Reads the natural height of the ground at a point. */
typedef double sim_height_fn(void *user, sim_vec3 point);

/** Sets the level of each lake, and of each point of a river, so that no river runs uphill. */
void sim_level_waters(sim_map *map, sim_height_fn *height, void *user);

/** Levels the grid's heights under the water, eases the banks down to it, and sets its `water`. */
void sim_shape_shores(const sim_map *map, const sim_grid *grid);
