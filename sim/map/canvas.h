/* Finds the samples of a square grid that a feature touches. */
#pragma once

#include "sim/map/map.h"

/** Sample [row * size + column] is at (x + column * spacing_m, z + row * spacing_m). */
typedef struct map_canvas {
    const sim_map *map;
    double x, z, spacing_m;
    uint32_t size;
} map_canvas;

/** Around the squares that the samples stand for. */
static inline sim_box map_canvas_box(const map_canvas *canvas) {
    const double side_m = canvas->spacing_m * (canvas->size - 1);
    return sim_box_grow((sim_box){canvas->x, canvas->z, canvas->x + side_m, canvas->z + side_m},
                        canvas->spacing_m / 2);
}

/** The share of a sample's square that a band covers, whose middle is `distance_m` from it. */
static inline double map_band_share(const map_canvas *canvas, double width_m, double distance_m) {
    const double half_m = canvas->spacing_m / 2;
    const double near_m = distance_m - half_m > -width_m / 2 ? distance_m - half_m : -width_m / 2;
    const double far_m = distance_m + half_m < width_m / 2 ? distance_m + half_m : width_m / 2;
    return far_m > near_m ? (far_m - near_m) / canvas->spacing_m : 0;
}

typedef void map_fill_fn(void *user, size_t sample, double share);

/** Visits each sample whose square the area covers, once, with the share that it covers. */
void map_fill(const map_canvas *canvas, const map_feature *area, map_fill_fn *visit, void *user);

typedef void map_trace_fn(void *user, size_t sample, double distance_m, double height_m);

/** Visits each sample within `reach_m` of a segment of the feature, once for each such segment,
 * with the distance to its nearest point and that point's height. A lone point counts as a segment.
 */
void map_trace(const map_canvas *canvas, const map_feature *feature, double reach_m,
               map_trace_fn *visit, void *user);
