/* Makes the track that a train rides from a way: the tops of its rails, its tunnels, its speed
 * limits and its stops. */
#pragma once

#include "sim/msts/formats/way.h"
#include "sim/msts/route.h"
#include "sim/rail/track.h"

typedef struct msts_track_desc {
    const msts_way *way;
    const uint32_t *stops; /* as in msts_activity. Default: every platform */
    size_t stop_count;
    double max_speed_mps; /* the train's. Default: none */
} msts_track_desc;

/** It reads no file, and takes the ground to be just under the track. */
sim_track *msts_track_along(const msts_route *route, const msts_track_desc *desc);

/** Reads the terrain under a track, for its ground heights. */
void msts_measure_ground(const msts_route *route, sim_track *track);
