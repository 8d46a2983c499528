/* A few lines about a finished railway, from which a user can see what was guessed. */
#pragma once

#include "sim/common/notices.h"
#include "sim/rail/track.h"

/** Adds lines on the length, stations, reversals, heights, steepest grade and longest structures.
 */
void sim_track_give_account(const sim_track *track, sim_notices *lines);
