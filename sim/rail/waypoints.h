/* Finds the stations that the user names, and says why no track leads from one to another. */
#pragma once

#include "sim/common/notices.h"
#include "sim/rail/search.h"

/** The platforms of every station of this name. Free them whether or not this succeeds. */
bool sim_find_waypoint(const sim_graph *graph, const char *name, sim_waypoint *waypoint,
                       sim_error *error);

/** Sets the error to say where the track breaks between two waypoints, with these names. */
void sim_explain_break(const sim_graph *graph, const sim_waypoint ends[2],
                       const char *const names[2], sim_error *error);

/** Adds a notice if some sites are no stations, for lack of track. */
void sim_note_unserved_sites(const sim_graph *graph, sim_notices *notices);

/** Writes every name that is a waypoint, one a line, in alphabetical order. Fails if none is. */
bool sim_write_station_names(const sim_graph *graph, FILE *file, sim_error *error);
