/* Tells the user how much of a line the terrain misses, and what would mend that. */
#pragma once

#include "sim/world_data.h"

/** `outside` says, for each sample of the world's track, whether it lies off the terrain. Adds a
 *  notice if some do, and fails if all do. `source` names the track in the message. */
bool sim_check_coverage(sim_world *world, sim_ground *ground, const bool *outside,
                        const char *source, sim_error *error);
