/* Where on the line a ride starts and ends. */
#pragma once

#include "tools/viewer/shell/options.h"

/** Checks --start and --rolling, and sets `game.end` from --end. `track` may be NULL. */
bool span_settle(vw_options *options, const sim_track *track, sim_error *error);
