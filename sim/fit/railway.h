/* Builds a world's railway: route, plan, stations, profile and structures, in that order. */
#pragma once

#include "sim/world_data.h"

/** Sets the world's track and, unless the world is generated, its frame. */
bool sim_build_railway(sim_world *world, const geo_survey *survey, const sim_world_desc *desc,
                       sim_error *error);
