/* Gives mapped bridges their heights. A map says only that a road crosses something. */
#pragma once

#include "sim/fit/shores.h"
#include "sim/rail/track.h"

/** Sets each bridge's deck from end to end, high enough to clear the line and what else it crosses,
 *  and raises the roads that lead to it. `height` reads the finished ground. `track` may be NULL.
 */
void sim_raise_bridges(sim_map *map, const sim_track *track, sim_height_fn *height, void *user);
