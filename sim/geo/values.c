#include "sim/geo/values.h"

enum { PATCHES = 5, PATCH = 16 };

#define LEAST_JAG_M 20.0   /* trees and houses bend a surface by less */
#define LEAST_CLIFF_M 30.0 /* somewhere, a real shore rises by less in one pixel */

static bool read_band(GDALRasterBandH band, geo_window w, float *values) {
    return GDALRasterIO(band, GF_Read, w.column, w.row, w.width, w.height, values, w.across, w.down,
                        GDT_Float32, 0, 0) == CE_None;
}

/* Files often leave these undeclared. */
static bool is_usual_no_data(float value) {
    return value == -9999 || value == -32768 || value == -32767 || value == 32767 || value == 65535;
}

bool geo_read_heights(GDALDatasetH dataset, const geo_heights *heights, geo_window window,
                      float *height_m) {
    const size_t count = (size_t)window.across * (size_t)window.down;
    float *values = SIM_NEW(float, 4 * count); /* three bands, and a mask */
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    const bool masked = GDALGetMaskFlags(band) & GMF_PER_DATASET;
    bool ok = !masked || read_band(GDALGetMaskBand(band), window, &values[3 * count]);
    for (int i = 0; ok && i < 3 && heights->weights[i] != 0; i++) {
        ok = read_band(GDALGetRasterBand(dataset, i + 1), window, &values[(size_t)i * count]);
    }
    int declared = 0;
    const float no_data = (float)GDALGetRasterNoDataValue(band, &declared);
    for (size_t i = 0; i < count; i++) {
        const double *w = heights->weights;
        const float made_m = (float)(heights->offset_m + w[0] * values[i] +
                                     w[1] * values[count + i] + w[2] * values[2 * count + i]);
        const bool blank = (declared && values[i] == no_data) || is_usual_no_data(values[i]) ||
                           (masked && values[3 * count + i] == 0) || made_m == heights->padding_m;
        height_m[i] = blank || !(made_m > GEO_LOWEST_M && made_m < 1e6) ? NAN : made_m;
    }
    free(values);
    return ok && !geo_failed();
}

static void tally(geo_statistics *s, const float run[3], double jag_m) {
    const double step_m = fabsf(run[1] - run[0]);
    const double bend_m = fabsf(run[0] - 2 * run[1] + run[2]);
    /* A step to exactly zero may be the edge of padding. */
    if (!(step_m + bend_m > 0) || run[0] * run[1] * run[2] == 0) {
        return;
    }
    s->count++;
    s->lowest_m = fmin(s->lowest_m, run[1]);
    s->highest_m = fmax(s->highest_m, run[1]);
    s->mean_step_m += step_m;
    s->mean_bend_m += bend_m;
    s->too_high += fminf(run[0], fminf(run[1], run[2])) > GEO_HIGHEST_M;
    s->jagged += bend_m > jag_m;
    s->wrapping += step_m > 300 && fminf(run[0], run[1]) > 0;
    s->jumping += step_m > 128;
}

static geo_window patch_at(const geo_raster *raster, int index) {
    const int width = raster->width < PATCH ? raster->width : PATCH;
    const int height = raster->height < PATCH ? raster->height : PATCH;
    const int across = index % PATCHES, down = index / PATCHES;
    /* Inner patches are staggered, or ground that repeats could hide between their columns. */
    const double stagger = across % (PATCHES - 1) > 0 ? (down + 0.5) / PATCHES - 0.5 : 0;
    const int column = (int)((raster->width - width) * (across + stagger) / (PATCHES - 1));
    const int row = (int)((int64_t)(raster->height - height) * down / (PATCHES - 1));
    return (geo_window){column, row, width, height, width, height};
}

bool geo_sample_heights(GDALDatasetH dataset, const geo_raster *raster, geo_statistics *found) {
    geo_statistics s = {.lowest_m = INFINITY, .highest_m = -INFINITY};
    const double jag_m = fmax(raster->pixel_m[0], LEAST_JAG_M);
    for (int index = 0; index < PATCHES * PATCHES; index++) {
        const geo_window patch = patch_at(raster, index);
        float height_m[PATCH * PATCH];
        if (!geo_read_heights(dataset, &raster->heights, patch, height_m)) {
            return false;
        }
        for (int i = 0; i < patch.width * patch.height; i++) {
            if (i % patch.width + 2 < patch.width) {
                tally(&s, &height_m[i], jag_m);
            }
        }
    }
    double *const means[] = {&s.mean_step_m, &s.mean_bend_m, &s.too_high,
                             &s.jagged,      &s.wrapping,    &s.jumping};
    for (size_t i = 0; s.count > 0 && i < sizeof means / sizeof *means; i++) {
        *means[i] /= (double)s.count;
    }
    *found = s;
    return true;
}

typedef struct probe {
    int column, row;
    float height_m;
} probe;

static probe probe_at(GDALDatasetH dataset, const geo_raster *raster, int column, int row) {
    probe at = {column, row, NAN};
    geo_read_heights(dataset, &raster->heights, (geo_window){column, row, 1, 1, 1, 1},
                     &at.height_m);
    return at;
}

/* Finds by bisection where the value at `fill` ends on the way to `other`, and how far it steps. */
static double step_at_edge_m(GDALDatasetH dataset, const geo_raster *raster, probe fill,
                             probe other) {
    while (abs(fill.column - other.column) + abs(fill.row - other.row) > 1) {
        const probe middle =
            probe_at(dataset, raster, fill.column + (other.column - fill.column) / 2,
                     fill.row + (other.row - fill.row) / 2);
        *(middle.height_m == fill.height_m ? &fill : &other) = middle;
    }
    return other.height_m - fill.height_m;
}

float geo_find_padding_m(GDALDatasetH dataset, const geo_raster *raster) {
    probe probes[PATCHES * PATCHES];
    float fill_m = 0;
    for (int i = 0; i < PATCHES * PATCHES; i++) {
        probes[i] = probe_at(dataset, raster,
                             (int)((int64_t)(raster->width - 1) * (i % PATCHES) / (PATCHES - 1)),
                             (int)((int64_t)(raster->height - 1) * (i / PATCHES) / (PATCHES - 1)));
        fill_m = fminf(fill_m, probes[i].height_m);
    }
    int edges = 0;
    double least_m = INFINITY;
    for (int i = 0; i < 2 * PATCHES * PATCHES; i++) {
        /* Each probe, with the one to its right and then the one below. */
        const int from = i / 2;
        const int to = from + (i % 2 ? PATCHES : 1);
        if (to < PATCHES * PATCHES && (i % 2 || to % PATCHES > 0) &&
            (probes[from].height_m == fill_m) != (probes[to].height_m == fill_m)) {
            const bool forwards = probes[from].height_m == fill_m;
            const double step_m = step_at_edge_m(dataset, raster, probes[forwards ? from : to],
                                                 probes[forwards ? to : from]);
            edges += !isnan(step_m);
            least_m = fmin(least_m, step_m);
        }
    }
    return edges >= 2 && least_m > fmax(LEAST_CLIFF_M, 0.5 * raster->pixel_m[1]) ? fill_m : NAN;
}
