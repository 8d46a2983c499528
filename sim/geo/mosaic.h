/* One surface made of all the terrain's rasters, defined everywhere. */
#pragma once

#include "sim/geo/catalog.h"

enum { GEO_BATCH = 128 };

/** Belongs to one thread at a time. */
typedef struct geo_mosaic geo_mosaic;

typedef struct geo_ground {
    float height_m;
    float water;     /* 0 to 1 */
    float outside_m; /* from the data, where the height is only a continuation; else 0 */
} geo_ground;

/** The terrain must have a raster, and outlive the mosaic. */
geo_mosaic *geo_mosaic_open(const geo_catalog *terrain);

/** NULL is allowed. */
void geo_mosaic_close(geo_mosaic *mosaic);

/** Reads 1 to GEO_BATCH positions, which should lie along a line. Each result depends only on its
 *  own position. */
bool geo_mosaic_read(geo_mosaic *mosaic, const sim_lon_lat *positions, size_t count,
                     geo_ground *ground, sim_error *error);
