#include "sim/geo/mosaic.h"

#include "sim/geo/raster.h"

#include <stdint.h>

#define FEATHER_PIXELS 4.0 /* over which a raster's edge gives way to a coarser one */
#define VOID_WEIGHT 1e-4   /* a filled void counts only where nothing was measured */
#define WIDE_VOID_M 1000.0
#define BLEND_RATIO 2.0  /* outside, rasters up to this many times as far as the nearest count */
#define TAP_SPACING 0.15 /* outside, as a part of the distance from the edge */

enum { SIDE_TAPS = 3 };

struct geo_mosaic {
    const geo_catalog *terrain;
    geo_access *access;
    geo_cache *cache;
};

/* The sum of what the rasters say about one position. */
typedef struct blend {
    double height_m, water, weight;
    double covered; /* the share that finer rasters have taken */
    double nearest_m;
    double void_depth_m;
    bool inside;
} blend;

typedef struct batch {
    const sim_lon_lat *positions;
    size_t count;
    sim_vec3 middle;
    double reach_m; /* from the middle to the farthest raster that can matter */
    size_t crs;     /* of x and y */
    double x[GEO_BATCH], y[GEO_BATCH];
    int placed[GEO_BATCH];
    blend blends[GEO_BATCH];
} batch;

/* The nearest point of a raster, which reaches one pixel past its outermost centres so that
 * adjoining tiles overlap. */
typedef struct spot {
    const geo_raster *raster;
    double column, row;
    double inset; /* pixels from the edge */
    double outside_m;
    double beyond_m[2]; /* the same, along a row and down a column */
} spot;

typedef bool contribute_fn(geo_cache *cache, spot at, blend *sum, sim_error *error);

geo_mosaic *geo_mosaic_open(const geo_catalog *terrain) {
    geo_mosaic *mosaic = SIM_NEW(geo_mosaic, 1);
    geo_access *access = geo_access_open(terrain);
    *mosaic = (geo_mosaic){terrain, access, geo_cache_create(access)};
    return mosaic;
}

void geo_mosaic_close(geo_mosaic *mosaic) {
    if (mosaic == NULL) {
        return;
    }
    geo_begin();
    geo_access_close(mosaic->access);
    geo_end();
    free(mosaic->cache);
    free(mosaic);
}

static void transform_batch(geo_mosaic *mosaic, batch *b, size_t crs) {
    for (size_t i = 0; i < b->count; i++) {
        b->x[i] = b->positions[i].longitude;
        b->y[i] = b->positions[i].latitude;
    }
    geo_access_transform(mosaic->access, crs, GEO_FROM_WGS84, b->count, b->x, b->y, b->placed);
    b->crs = crs;
}

static spot find_spot(const geo_raster *raster, double x, double y) {
    double pixel[2];
    geo_raster_pixel(raster, x, y, pixel);
    const double column = pixel[0] - 0.5;
    const double row = pixel[1] - 0.5;
    spot at = {.raster = raster,
               .column = sim_clamp(column, -1, raster->width),
               .row = sim_clamp(row, -1, raster->height)};
    at.inset = fmin(fmin(column + 1, raster->width - column), fmin(row + 1, raster->height - row));
    if (at.inset <= 0) {
        at.beyond_m[0] = (column - at.column) * raster->pixel_m[0];
        at.beyond_m[1] = (row - at.row) * raster->pixel_m[1];
        at.outside_m = fmax(hypot(at.beyond_m[0], at.beyond_m[1]), 1e-6);
    }
    return at;
}

static void add(blend *sum, geo_sample sample, double weight) {
    sum->height_m += weight * sample.height_m;
    sum->water += weight * sample.water;
    sum->weight += weight;
}

/* Roughly how far a void's pixel is from any data; 0 unless the void is kilometres wide, as is the
 * blank part of a mosaic. Such a void is still one at several coarse levels. */
static bool void_depth(geo_cache *cache, spot at, double valid, double *depth_m, sim_error *error) {
    const int top = geo_raster_top_level(at.raster);
    const int first = (int)sim_clamp(log2(WIDE_VOID_M / at.raster->pixel_m[1]), 0, top);
    for (int level = first; valid < 0.5 && level <= first + 2 && level <= top; level++) {
        geo_sample coarse;
        if (!geo_raster_sample(cache, at.raster, level, at.column, at.row, &coarse, error)) {
            return false;
        }
        valid = fmax(valid, coarse.valid);
    }
    *depth_m = valid < 0.5 ? WIDE_VOID_M * (1 - 2 * valid) : 0;
    return true;
}

static bool contribute_inside(geo_cache *cache, spot at, blend *sum, sim_error *error) {
    sum->nearest_m = fmin(sum->nearest_m, at.outside_m);
    if (at.inset <= 0 || sum->covered > 1 - 1e-9) {
        return true;
    }
    geo_sample sample;
    double depth_m = 0;
    if (!geo_raster_sample(cache, at.raster, 0, at.column, at.row, &sample, error) ||
        !void_depth(cache, at, sample.valid, &depth_m, error)) {
        return false;
    }
    sum->void_depth_m = sum->inside ? fmin(sum->void_depth_m, depth_m) : depth_m;
    const double share = fmin(at.inset / FEATHER_PIXELS, 1) * fmax(sample.valid, VOID_WEIGHT);
    add(sum, sample, (1 - sum->covered) * share);
    sum->covered = sum->weight;
    sum->inside = true;
    return true;
}

/* The edge is carried outwards, blurred along its length by more the farther it has come. Coarser
 * levels fill the space between the taps. */
static bool contribute_outside(geo_cache *cache, spot at, blend *sum, sim_error *error) {
    const double closeness = sum->nearest_m / at.outside_m - 1 / BLEND_RATIO;
    if (sum->inside || closeness <= 0) {
        return true;
    }
    const geo_raster *r = at.raster;
    const double level =
        fmin(log2(1 + TAP_SPACING * at.outside_m / r->pixel_m[1]), geo_raster_top_level(r));
    const double coarse_share = sim_smoothstep(0, 1, level - floor(level));
    for (int tap = -SIDE_TAPS; tap <= SIDE_TAPS; tap++) {
        const double aside = tap * TAP_SPACING;
        const double column =
            sim_clamp(at.column + aside * at.beyond_m[1] / r->pixel_m[0], -1, r->width);
        const double row =
            sim_clamp(at.row - aside * at.beyond_m[0] / r->pixel_m[1], -1, r->height);
        const double weight = closeness * closeness * (SIDE_TAPS + 1 - abs(tap));
        for (int i = 0; i < (coarse_share > 0 ? 2 : 1); i++) {
            geo_sample sample;
            if (!geo_raster_sample(cache, r, (int)level + i, column, row, &sample, error)) {
                return false;
            }
            add(sum, sample, weight * (i == 0 ? 1 - coarse_share : coarse_share));
        }
    }
    return true;
}

static bool visit_rasters(geo_mosaic *mosaic, batch *b, contribute_fn *contribute,
                          sim_error *error) {
    for (size_t r = 0; r < mosaic->terrain->count; r++) {
        const geo_raster *raster = &mosaic->terrain->rasters[r];
        if (sim_distance(raster->centre, b->middle) - raster->radius_m > b->reach_m) {
            continue;
        }
        if (raster->crs != b->crs) {
            transform_batch(mosaic, b, raster->crs);
        }
        for (size_t i = 0; i < b->count; i++) {
            if (b->placed[i] && !contribute(mosaic->cache, find_spot(raster, b->x[i], b->y[i]),
                                            &b->blends[i], error)) {
                return false;
            }
        }
    }
    return true;
}

/* Generous, so that leaving the other rasters out changes no result. */
static double reach_m(const geo_catalog *terrain, const batch *b) {
    const double spread_m =
        fmax(sim_distance(b->middle, geo_globe_point(b->positions[0])),
             sim_distance(b->middle, geo_globe_point(b->positions[b->count - 1])));
    double nearest_m = INFINITY;
    for (size_t i = 0; i < terrain->count; i++) {
        nearest_m = fmin(nearest_m, sim_distance(terrain->rasters[i].centre, b->middle));
    }
    return (BLEND_RATIO + 1) * (nearest_m + 2 * spread_m);
}

bool geo_mosaic_read(geo_mosaic *mosaic, const sim_lon_lat *positions, size_t count,
                     geo_ground *ground, sim_error *error) {
    batch b = {.positions = positions,
               .count = count,
               .middle = geo_globe_point(positions[count / 2]),
               .crs = SIZE_MAX};
    b.reach_m = reach_m(mosaic->terrain, &b);
    for (size_t i = 0; i < count; i++) {
        b.blends[i].nearest_m = INFINITY;
    }
    geo_begin();
    bool ok = visit_rasters(mosaic, &b, contribute_inside, error);
    bool all_inside = true;
    for (size_t i = 0; i < count; i++) {
        all_inside = all_inside && b.blends[i].inside;
    }
    ok = ok && (all_inside || visit_rasters(mosaic, &b, contribute_outside, error));
    geo_end();

    for (size_t i = 0; i < count; i++) {
        const blend *sum = &b.blends[i];
        const double weight = sum->weight > 0 ? sum->weight : 1;
        const double height_m = sum->height_m / weight;
        /* Beyond the data only the sea stays level enough to remain water. */
        const double water =
            sum->inside ? sum->water / weight : sim_smoothstep(0.5, 0, fabs(height_m));
        ground[i] = (geo_ground){(float)height_m, (float)water,
                                 (float)(sum->inside ? sum->void_depth_m : sum->nearest_m)};
    }
    return ok;
}
