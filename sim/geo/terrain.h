/* Finds the elevation rasters, and makes sure that they hold heights. */
#pragma once

#include "sim/geo/catalog.h"

typedef struct geo_terrain_files {
    const char *const *paths;
    size_t count;
    double unit_m;     /* of heights whose file states no unit; 0 if the user has not said */
    bool zero_is_real; /* and never padding */
} geo_terrain_files;

/** As geo_catalog_find. */
bool geo_terrain_find(geo_catalog *terrain, const geo_terrain_files *files, sim_notices *notices,
                      sim_error *error);
