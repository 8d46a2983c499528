/* Where a photographer would stand beside the line, keyed by the number of the spot. */
#pragma once

#include "tools/viewer/game/world.h"

#define VIEWPOINT_FARTHEST_M 70.0 /* from the track */

/** The `load` of land.viewpoints, whose data is the sim_vec3 of the eye. */
hw_result viewpoint_load(hw_load *load, const hw_load_request *request, void *user);

/** For vw_world.viewpoint: wants the nearest spot, and the one after it. */
bool viewpoint_want(void *user, hw_frame *frame, double distance_m, sim_direction heading,
                    sim_vec3 *eye);
