/* The generated world: an Alpine valley with a lake, a gorge and a spur, and a line up it. */
#pragma once

#include "sim/geo/mosaic.h"
#include "sim/rail/linework.h"

geo_frame sim_valley_frame(void);

geo_ground sim_valley_ground(double x, double z);

/** The line and its stations, as a track file would give them. The caller frees the linework. */
sim_linework sim_valley_linework(void);
