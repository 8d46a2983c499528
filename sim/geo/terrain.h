/* The list of elevation rasters and where each lies. It holds no open file and never changes. */
#pragma once

#include "sim/common/notices.h"
#include "sim/geo/frame.h"

typedef struct geo_raster {
    char *path;
    size_t crs; /* index into the terrain's list */
    int width, height;
    double to_pixel[6];     /* GDAL's affine form, from the CRS */
    double wrap_about_x;    /* the central longitude if x is one, or else NAN */
    double pixel_m[2];      /* the size of a pixel along a row and down a column */
    double scale, offset_m; /* from stored values to metres */
    sim_vec3 corners[4];    /* on the globe */
    sim_vec3 centre;
    double radius_m;
} geo_raster;

typedef struct geo_terrain {
    geo_raster *rasters; /* finest first */
    size_t count;
    char **crs_wkt;
    size_t crs_count;
} geo_terrain;

/** Lists the rasters in these files, folders and archives. A named file must be usable, and a
 *  folder must hold one that is. Free the terrain whether or not this succeeds. */
bool geo_terrain_find(geo_terrain *terrain, const char *const *paths, size_t count,
                      sim_notices *notices, sim_error *error);

void geo_terrain_free(geo_terrain *terrain);
