/* Tracks and platforms that run beside the line share its cuttings and embankments. */
#pragma once

#include "sim/map/map.h"
#include "sim/rail/track.h"

/** Widens the track's bed to take them in. */
void sim_widen_bed(sim_track *track, const sim_map *map);
