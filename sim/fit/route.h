/* Chooses the one line to ride out of a linework. */
#pragma once

#include "sim/common/notices.h"
#include "sim/fit/plan.h"
#include "sim/geo/linework.h"

/** Finds the route between two named stations, or the longest one if either name is NULL. The
 *  path's vertices are points of the globe, for the caller to free. */
bool sim_choose_route(const geo_linework *linework, const char *from, const char *to,
                      sim_path *path, sim_notices *notices, sim_error *error);
