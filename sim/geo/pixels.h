/* Reads a picture's values as colours, and takes a sample of them to see how. Use these between
 * geo_begin and geo_end. */
#pragma once

#include "sim/geo/values.h"

typedef struct geo_pixel {
    float rgb[3];
    float opacity;
} geo_pixel;

/** Sets the raster's `colors`. */
bool geo_choose_colors(GDALDatasetH dataset, geo_raster *raster, sim_error *error);

/** Gives the pictures that are stretched to fit one and the same white, so that no seam shows. */
void geo_match_colors(geo_catalog *pictures);

/** Writes the pixels row by row. GDAL takes them from the overview that suits. */
bool geo_read_pixels(GDALDatasetH dataset, const geo_colors *colors, geo_window window,
                     geo_pixel *pixels);
