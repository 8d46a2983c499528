/* Models stations and houses. */
#pragma once

#include "tools/viewer/common/climate.h"
#include "tools/viewer/models/trackwork.h"

/** A two-storey house about the builder's place, with its ridge along z and deep foundations. */
void station_build_house(vw_builder *mesh, double half_width_m, double half_length_m, bool detailed,
                         const vw_climate *climate);

/** A platform with lamps and, unless `climate` is NULL, a canopy and a building. `side` is 1 for
 * the right, and -1 the left. */
void station_build(vw_trackwork *works, double distance_m, double side, const vw_climate *climate);
