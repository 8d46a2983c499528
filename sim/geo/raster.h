/* Interpolates one raster at a time, through a cache of small blocks whose voids are filled.
 *
 * Use it between geo_begin and geo_end. */
#pragma once

#include "sim/geo/access.h"

/** Belongs to one thread at a time. */
typedef struct geo_cache geo_cache;

typedef struct geo_sample {
    double height_m;
    double water; /* 0 to 1 */
    double valid; /* 1 among measured pixels, 0 in a filled void */
} geo_sample;

/** The caller frees it. */
geo_cache *geo_cache_create(geo_access *access);

/** The coarsest level worth reading. Each level has half the pixels, each way, of the one before.
 */
int geo_raster_top_level(const geo_raster *raster);

/** Samples a level at a column and row of level 0, where whole numbers are pixel centres. Both may
 *  lie up to one pixel beyond the outermost centres. */
bool geo_raster_sample(geo_cache *cache, const geo_raster *raster, int level, double column,
                       double row, geo_sample *sample, sim_error *error);
