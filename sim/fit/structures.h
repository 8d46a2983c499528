/* Decides where a track runs in a tunnel or on a viaduct. */
#pragma once

#include "sim/rail/track_data.h"

/** Sets the spans, from the tags and from the gap between the rail and the ground. */
void sim_choose_structures(sim_track *track);
