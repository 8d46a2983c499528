/* Lays a railway out on the map: its route, its curves and its stations. */
#pragma once

#include "sim/fit/landscape.h"
#include "sim/rail/route.h"

/** A level track over a graph on the globe, or NULL. Unless the landscape is generated, its frame
 *  is set around the route. */
sim_track *sim_lay_out_railway(sim_landscape *landscape, const sim_graph *graph,
                               const sim_journey *journey, sim_notices *notices, sim_error *error);
