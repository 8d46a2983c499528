/* One run of the engine, from opening the window to writing what was asked for. */
#pragma once

#include "tools/viewer/shell/output.h"
#include "tools/viewer/shell/report.h"
#include "tools/viewer/shell/world_kind.h"

/** Fills the outputs that are open. One that could not be filled is closed, and is the error; the
 *  rest are the caller's to finish. A route that is dropped on the window ends the ride, and sets
 *  `dropped` to its path, for the caller to free. */
bool ride(const vw_options *options, const vw_world_kind *kind, vw_world *world,
          vw_output outputs[OUTPUT_COUNT], vw_milestones milestones, char **dropped,
          sim_error *error);
