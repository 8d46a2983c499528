/* Where a photographer would stand beside the line, keyed by the number of the spot. */
#pragma once

#include <headway/content.h>

/** Spot n looks at the track around n times this distance. */
#define VIEWPOINT_SPACING_M 300.0
#define VIEWPOINT_FARTHEST_M 70.0 /* from the track */

/** The `load` of land.viewpoints, whose data is the sim_vec3 of the eye. */
hw_result viewpoint_load(hw_load *load, const hw_load_request *request, void *user);
