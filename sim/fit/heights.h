/* Gives a level track its heights, tunnels and viaducts. */
#pragma once

#include "sim/fit/landscape.h"

typedef struct sim_heights_desc {
    const char *source;       /* names the track in messages */
    double max_grade_percent; /* 0.1 to 100; 0 for a limit that follows the line */
} sim_heights_desc;

/** Sets the track's `y`, `ground_m` and spans, from the ground, its tags and its stations. The
 *  line also shows which of the landscape's flat ground is dry. */
bool sim_fit_heights(sim_track *track, sim_landscape *landscape, const sim_heights_desc *desc,
                     sim_notices *notices, sim_error *error);
