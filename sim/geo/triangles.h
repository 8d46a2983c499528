/* Cuts areas into triangles, through GEOS. */
#pragma once

#include "sim/map/map.h"

/** The triangles of a valid area, as anticlockwise threes of indices into the map's points. The
 *  caller frees them. There are none if the area is too tangled. Any thread may call it. */
uint32_t *geo_triangulate(const sim_map *map, const map_feature *area, size_t *index_count);
