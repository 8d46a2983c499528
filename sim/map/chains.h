/* Mappers cut a line wherever a tag changes. */
#pragma once

#include "sim/map/map.h"

/** Joins the pieces of each coast, river and bridge, which are only of use whole. The pieces stay,
 *  with no parts. */
void map_join_lines(sim_map *map);
