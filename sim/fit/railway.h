/* Lays a railway out on the map: its route, its curves and its stations. */
#pragma once

#include "sim/fit/landscape.h"
#include "sim/geo/linework.h"

/** A level track, or NULL. Unless the landscape is generated, its frame is set around the route. */
sim_track *sim_lay_out_railway(sim_landscape *landscape, const geo_linework *linework,
                               const char *from, const char *to, sim_notices *notices,
                               sim_error *error);
