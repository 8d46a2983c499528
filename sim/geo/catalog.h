/* A list of rasters and where each lies. It holds no open file, and never changes once made. */
#pragma once

#include "sim/common/notices.h"
#include "sim/geo/frame.h"

/** How a raster's values become metres, and what a sample of them showed. */
typedef struct geo_heights {
    double weights[3], offset_m; /* of each band's value; only terrain-RGB has more than one */
    float padding_m;             /* an undeclared no-data value, or else NAN */
    float lowest_m;
    const char *resembles; /* "a slope map" or the like, if they may not be heights; else NULL */
} geo_heights;

/** How a picture's values become colours. */
typedef struct geo_colors {
    int bands[3];       /* red, green and blue */
    float white, gamma; /* a colour is (value / white) to the power of gamma */
    float dark,
        bright; /* a pixel with all its values below the one, or above the other, is blank */
} geo_colors;

typedef struct geo_raster {
    char *path;
    size_t crs; /* index into the catalog's list */
    int width, height;
    double to_crs[6], to_pixel[6]; /* in GDAL's affine form */
    double wrap_about_x;           /* the central longitude if x is one, or else NAN */
    double pixel_m[2];             /* the size of a pixel along a row and down a column */
    sim_vec3 corners[4];           /* on the globe */
    sim_vec3 centre;
    double radius_m;
    geo_heights heights; /* of terrain */
    geo_colors colors;   /* of imagery */
} geo_raster;

typedef struct geo_catalog {
    geo_raster *rasters; /* finest first */
    size_t count;
    char **crs_wkt;
    size_t crs_count;
} geo_catalog;

/** What to look for. */
typedef struct geo_raster_kind {
    const char *name;           /* "terrain" */
    const char *none_found;     /* what to say of a folder that has none */
    const char *unreadable;     /* what to advise for a file that GDAL cannot open */
    const char *const *endings; /* of files that are surely meant; NULL ends the list */

    /** Completes a raster that has its place, or refuses it. `dataset` is GDAL's. `named` is false
     *  for one that was found in a folder. */
    bool (*accept)(void *user, void *dataset, bool named, geo_raster *raster, sim_error *error);
    void *user;
} geo_raster_kind;

/** Lists the rasters in these files, folders and archives. A named file must be usable, and a
 *  folder must hold one that is. Free the catalog whether or not this succeeds. */
bool geo_catalog_find(geo_catalog *catalog, const geo_raster_kind *kind, const char *const *paths,
                      size_t count, sim_notices *notices, sim_error *error);

static inline void geo_catalog_free(geo_catalog *catalog) {
    for (size_t i = 0; i < catalog->count; i++) {
        free(catalog->rasters[i].path);
    }
    for (size_t i = 0; i < catalog->crs_count; i++) {
        free(catalog->crs_wkt[i]);
    }
    free(catalog->crs_wkt);
    free(catalog->rasters);
}

/** From a place in the raster's CRS to its column and row, which are 0 at its top left corner. */
static inline void geo_raster_pixel(const geo_raster *raster, double x, double y, double pixel[2]) {
    if (fabs(x - raster->wrap_about_x) > 180) {
        x -= copysign(360, x - raster->wrap_about_x);
    }
    const double *t = raster->to_pixel;
    pixel[0] = t[0] + t[1] * x + t[2] * y;
    pixel[1] = t[3] + t[4] * x + t[5] * y;
}
