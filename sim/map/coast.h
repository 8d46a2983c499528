/* A map has no sea, only a coast, which ends at the edge of the extract. */
#pragma once

#include "sim/map/map.h"

/** Adds the sea as one area, if there is a coast. Its pieces must have been joined. */
void map_add_sea(sim_map *map);
