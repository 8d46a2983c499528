/* Most mapped buildings have no height. */
#pragma once

#include "sim/map/map.h"

#define MAP_STOREY_M 3.0

/** Gives one to each that lacks it, from its kind, its size and its neighbours. It needs the index.
 */
void map_guess_heights(sim_map *map);
