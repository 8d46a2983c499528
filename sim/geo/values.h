/* Reads a raster's values as heights, and takes a sample of them to see what they are. */
#pragma once

#include "sim/geo/catalog.h"
#include "sim/geo/files.h"

/* Anything outside these is no height on Earth. */
#define GEO_LOWEST_M (-9000.0)
#define GEO_HIGHEST_M 9000.0

typedef struct geo_window {
    int column, row, width, height; /* in the raster */
    int across, down;               /* the number of values to make of it */
} geo_window;

/** Writes the heights row by row, with NAN where there is none. */
bool geo_read_heights(GDALDatasetH dataset, const geo_heights *heights, geo_window window,
                      float *height_m);

/** Of runs of three neighbouring pixels that are not all equal. Shares are from 0 to 1. */
typedef struct geo_statistics {
    size_t count;
    double lowest_m, highest_m;
    double mean_step_m, mean_bend_m;
    double too_high; /* the share above any mountain */
    double jagged;   /* the share that bend more sharply than ground does */
    double wrapping; /* the share that jump by nearly a full circle of degrees */
    double jumping;  /* the share that jump by more than 128 */
} geo_statistics;

/** Samples 25 small patches, edges and corners among them. */
bool geo_sample_heights(GDALDatasetH dataset, const geo_raster *raster, geo_statistics *found);

/** A value at or below zero that fills an area and is walled in by cliffs; or else NAN. */
float geo_find_padding_m(GDALDatasetH dataset, const geo_raster *raster);
