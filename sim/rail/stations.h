/* Places the stations of a graph along a track. */
#pragma once

#include "sim/rail/graph.h"
#include "sim/rail/track.h"

/** Adds a station each time that the track passes a site of its kind. `points` has each site's
 *  place in the world's frame. */
void sim_place_stations(sim_track *track, const sim_graph *graph, const sim_vec3 *points);
