/* Tells the user how much of a line the terrain misses, and what would mend that. */
#pragma once

#include "sim/world_data.h"

/** `under` is the ground at each sample of the world's track. Adds a notice if some of it lies off
 *  the terrain, and fails if all does. `source` names the track in the message. */
bool sim_check_coverage(sim_world *world, sim_ground *ground, const geo_ground *under,
                        const char *source, sim_error *error);
