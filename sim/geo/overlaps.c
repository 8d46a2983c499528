#include "sim/geo/overlaps.h"

#include "sim/geo/access.h"
#include "sim/geo/values.h"

enum { SIDE = 5, PROBES = SIDE * SIDE, FEWEST_PROBES = 3, MAX_PAIRS = 24, MAX_DISPUTES = 3 };

/* Surveys differ by trees and roofs, and by the relief within a pixel. */
#define TOLERANCE_M 15.0
#define TOLERANCE_PER_PIXEL_M 0.15
#define DRY_LAND_M 5.0
#define FEET_PER_METRE 3.2808

typedef struct comparison {
    geo_access *access;
    bool zero_is_real;
    sim_notices *notices;
    size_t pairs, disputes;
    bool *dropped; /* for each raster */
} comparison;

/* Two rasters' heights at the places where both have one. */
typedef struct readings {
    float height_m[2][PROBES];
    size_t count;
} readings;

static float height_at(geo_access *access, const geo_raster *raster, const double pixel[2]) {
    float height_m = NAN;
    GDALDatasetH dataset = geo_access_dataset(access, raster);
    const geo_window window = {(int)pixel[0], (int)pixel[1], 1, 1, 1, 1};
    return dataset != NULL && geo_read_heights(dataset, &raster->heights, window, &height_m) &&
                   height_m < GEO_HIGHEST_M
               ? height_m
               : NAN;
}

static readings read_both(geo_access *access, geo_raster *const pair[2]) {
    const int small = pair[1]->radius_m < pair[0]->radius_m;
    const geo_raster *inner = pair[small];
    const geo_raster *outer = pair[!small];
    readings found = {0};
    for (int i = 0; i < PROBES; i++) {
        const int row = i / SIDE;
        const double own[2] = {(i % SIDE + 0.5) / SIDE * inner->width,
                               (row + 0.5) / SIDE * inner->height};
        const double *t = inner->to_crs;
        double x = t[0] + t[1] * own[0] + t[2] * own[1];
        double y = t[3] + t[4] * own[0] + t[5] * own[1];
        int placed = TRUE;
        if (inner->crs != outer->crs) {
            geo_access_transform(access, inner->crs, GEO_TO_WGS84, 1, &x, &y, &placed);
            geo_access_transform(access, outer->crs, GEO_FROM_WGS84, 1, &x, &y, &placed);
        }
        double other[2];
        geo_raster_pixel(outer, x, y, other);
        if (placed && other[0] >= 0 && other[0] < outer->width && other[1] >= 0 &&
            other[1] < outer->height) {
            found.height_m[small][found.count] = height_at(access, inner, own);
            found.height_m[!small][found.count] = height_at(access, outer, other);
            found.count +=
                isnan(found.height_m[0][found.count] + found.height_m[1][found.count]) ? 0 : 1;
        }
    }
    return found;
}

/* Whether the finer raster's zeros lie where the coarser has dry land. */
static bool has_padding(const readings *r) {
    size_t zeros = 0;
    size_t on_land = 0;
    for (size_t i = 0; i < r->count; i++) {
        zeros += r->height_m[0][i] == 0;
        on_land += r->height_m[0][i] == 0 && r->height_m[1][i] > DRY_LAND_M;
    }
    return on_land >= 2 && 4 * on_land > 3 * zeros;
}

static void note_dispute(comparison *c, geo_raster *const pair[2], const double mean_m[2]) {
    const int higher = mean_m[1] > mean_m[0];
    const bool feet = fabs(mean_m[higher] / mean_m[!higher] / FEET_PER_METRE - 1) < 0.08;
    if (c->disputes++ < MAX_DISPUTES) {
        SIM_NOTE(c->notices,
                 "%s and %s disagree, with %.0f m and %.0f m for the same ground, and the first is "
                 "used; %s",
                 pair[0]->path, pair[1]->path, mean_m[0], mean_m[1],
                 feet
                     ? "the higher seems to be in feet: add --height-unit ft, and mark any file in "
                       "metres with gdal_edit.py -units m"
                     : "give --terrain only the one that holds heights");
    }
}

/* Returns the one to drop, or NULL. */
static const geo_raster *compare(comparison *c, geo_raster *const pair[2]) {
    readings r = read_both(c->access, pair);
    c->pairs += r.count > 0;
    if (!c->zero_is_real && isnan(pair[0]->heights.padding_m) &&
        pair[0]->heights.resembles == NULL && has_padding(&r)) {
        pair[0]->heights.padding_m = 0;
        r = read_both(c->access, pair);
    }
    const double tolerance_m = TOLERANCE_M + TOLERANCE_PER_PIXEL_M * pair[1]->pixel_m[1];
    size_t differing = 0;
    double mean_m[2] = {0};
    for (size_t i = 0; i < r.count; i++) {
        differing += fabsf(r.height_m[0][i] - r.height_m[1][i]) > tolerance_m;
        mean_m[0] += r.height_m[0][i] / (double)r.count;
        mean_m[1] += r.height_m[1][i] / (double)r.count;
    }
    if (r.count < FEWEST_PROBES || 2 * differing <= r.count) {
        return NULL;
    }
    const int suspect = pair[1]->heights.resembles != NULL;
    if (pair[suspect]->heights.resembles == NULL || pair[!suspect]->heights.resembles != NULL) {
        note_dispute(c, pair, mean_m);
        return NULL;
    }
    SIM_NOTE(c->notices, "skipped %s: it looks like %s, and disagrees with %s", pair[suspect]->path,
             pair[suspect]->heights.resembles, pair[!suspect]->path);
    return pair[suspect];
}

void geo_compare_overlaps(geo_catalog *terrain, bool zero_is_real, sim_notices *notices) {
    if (terrain->count < 2) {
        return;
    }
    geo_begin();
    comparison c = {geo_access_open(terrain), zero_is_real, notices,
                    .dropped = SIM_NEW(bool, terrain->count)};
    for (size_t a = 0; a < terrain->count; a++) {
        for (size_t b = a + 1; b < terrain->count && !c.dropped[a] && c.pairs < MAX_PAIRS; b++) {
            geo_raster *const pair[2] = {&terrain->rasters[a], &terrain->rasters[b]};
            const bool close = sim_distance(pair[0]->centre, pair[1]->centre) <
                               pair[0]->radius_m + pair[1]->radius_m;
            const geo_raster *wrong = close && !c.dropped[b] ? compare(&c, pair) : NULL;
            if (wrong != NULL) {
                c.dropped[wrong - terrain->rasters] = true;
            }
        }
    }
    geo_access_close(c.access);
    geo_end();
    size_t kept = 0;
    for (size_t i = 0; i < terrain->count; i++) {
        if (c.dropped[i]) {
            free(terrain->rasters[i].path);
        } else {
            terrain->rasters[kept++] = terrain->rasters[i];
        }
    }
    terrain->count = kept;
    free(c.dropped);
}
