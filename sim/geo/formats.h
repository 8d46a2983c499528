/* Says what a file is when it cannot be read as a track, and how to get one that can. Use these
 * between geo_begin and geo_end. */
#pragma once

#include "sim/common/error.h"

/** Sets the error for a file that GDAL has just failed to open or to read. Always false. */
bool geo_refuse_unreadable(const char *path, sim_error *error);

/** Sets the error for an OpenStreetMap file in which GDAL found no railway. Always false. */
bool geo_refuse_empty_map(const char *path, sim_error *error);
