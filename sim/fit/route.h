/* Chooses the one line to ride out of a survey. */
#pragma once

#include "sim/common/notices.h"
#include "sim/fit/plan.h"
#include "sim/geo/survey.h"

/** Finds the route between two named stations, or the longest one if either name is NULL. The
 *  path's vertices are points of the globe, for the caller to free. */
bool sim_choose_route(const geo_survey *survey, const char *from, const char *to, sim_path *path,
                      sim_notices *notices, sim_error *error);
