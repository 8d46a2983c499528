/* Aerial and satellite pictures, read at whatever scale they are wanted. */
#pragma once

#include "sim/common/grid.h"
#include "sim/geo/catalog.h"

/** Belongs to one thread at a time. */
typedef struct geo_imagery geo_imagery;

/** As geo_catalog_find. */
bool geo_imagery_find(geo_catalog *pictures, const char *const *paths, size_t count,
                      sim_notices *notices, sim_error *error);

/** The catalog and the frame must outlive it. */
geo_imagery *geo_imagery_open(const geo_catalog *pictures, const geo_frame *frame);

/** NULL is allowed. */
void geo_imagery_close(geo_imagery *self);

/** Fills a colour for each sample of the grid, whose own arrays are not used. Memory follows the
 *  size of the grid, and not that of the pictures. */
bool geo_imagery_read(geo_imagery *self, const sim_grid *grid, sim_color *colors, sim_error *error);
