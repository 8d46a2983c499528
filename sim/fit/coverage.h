/* Tells the user how much of a line the terrain misses, and what would mend that. */
#pragma once

#include "sim/fit/landscape.h"
#include "sim/rail/track_data.h"

/** `under` is the ground at each sample of the track. Adds a notice if some of it lies off the
 *  terrain, and fails if all does. `source` names the track in the message. */
bool sim_check_coverage(const sim_track *track, const sim_landscape *landscape,
                        const geo_ground *under, const char *source, sim_notices *notices,
                        sim_error *error);
