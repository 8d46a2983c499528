#include "sim/geo/imagery.h"

#include "sim/geo/access.h"
#include "sim/geo/pixels.h"

#define OVERSAMPLING 1.5
#define SLOW_PIXELS 6.4e7 /* without overviews */

enum {
    FEATHER = 4,       /* samples, over which a picture's edge fades */
    CONTROL_STEP = 16, /* samples between the points that are projected exactly */
    MOST_ACROSS = 2048,
};

struct geo_imagery {
    const geo_catalog *pictures;
    const geo_frame *frame;
    geo_access *access;
};

/* The grid, with a margin for feathering. */
typedef struct sheet {
    double x, z, spacing_m;
    size_t size, controls; /* along a side */
    double *column, *row;  /* of each control point, in the raster being read */
    int *placed;
    sim_color *sums; /* each weighted by its cover */
} sheet;

static bool accept(void *user, void *dataset, bool named, geo_raster *raster, sim_error *error) {
    (void)named;
    sim_notices **notices = user;
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    if (GDALGetRasterCount(dataset) == 1 && GDALDataTypeIsSigned(GDALGetRasterDataType(band))) {
        return SIM_FAIL(error, "%s: it is not a picture; if it holds heights, give it to --terrain",
                        raster->path);
    }
    if (*notices != NULL && (double)raster->width * raster->height > SLOW_PIXELS &&
        GDALGetOverviewCount(band) == 0) {
        SIM_NOTE(
            *notices,
            "%s has no overviews, so distant ground is slow to load; add them with gdaladdo -r "
            "average",
            raster->path);
        *notices = NULL;
    }
    return geo_choose_colors(dataset, raster, error);
}

bool geo_imagery_find(geo_catalog *pictures, const char *const *paths, size_t count,
                      sim_notices *notices, sim_error *error) {
    sim_notices *first_notice = notices;
    const geo_raster_kind kind = {
        .name = "imagery",
        .none_found = "it holds no georeferenced picture; add GeoTIFF, JPEG 2000 or VRT files",
        .unreadable = "",
        .endings = (const char *[]){"tif", "tiff", "jp2", "vrt", "jpg", "png", NULL},
        .accept = accept,
        .user = &first_notice};
    const bool ok = geo_catalog_find(pictures, &kind, paths, count, notices, error);
    geo_match_colors(pictures);
    return ok;
}

geo_imagery *geo_imagery_open(const geo_catalog *pictures, const geo_frame *frame) {
    geo_imagery *self = SIM_NEW(geo_imagery, 1);
    *self = (geo_imagery){pictures, frame, geo_access_open(pictures)};
    return self;
}

void geo_imagery_close(geo_imagery *self) {
    if (self != NULL) {
        geo_begin();
        geo_access_close(self->access);
        geo_end();
        free(self);
    }
}

/* Finds the part of the raster that the sheet needs, and how many values to make of it. */
static bool find_window(const geo_imagery *self, const geo_raster *raster, const sheet *s,
                        geo_window *window) {
    const size_t count = s->controls * s->controls;
    for (size_t i = 0; i < count; i++) {
        const size_t across = i % s->controls * CONTROL_STEP, down = i / s->controls * CONTROL_STEP;
        const sim_lon_lat at = geo_frame_position(self->frame, s->x + (double)across * s->spacing_m,
                                                  s->z + (double)down * s->spacing_m);
        s->column[i] = at.longitude;
        s->row[i] = at.latitude;
    }
    geo_access_transform(self->access, raster->crs, GEO_FROM_WGS84, count, s->column, s->row,
                         s->placed);
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        double pixel[2];
        geo_raster_pixel(raster, s->column[i], s->row[i], pixel);
        s->column[i] = s->placed[i] ? pixel[0] : NAN;
        s->row[i] = pixel[1];
        for (int axis = 0; s->placed[i] && axis < 2; axis++) {
            low[axis] = fmin(low[axis], pixel[axis]);
            high[axis] = fmax(high[axis], pixel[axis]);
        }
    }
    int first[2], length[2], values[2];
    for (int axis = 0; axis < 2; axis++) {
        const double size = axis == 0 ? raster->width : raster->height;
        const double stride = fmax(s->spacing_m / raster->pixel_m[axis] / OVERSAMPLING, 1);
        first[axis] = (int)sim_clamp(low[axis] - 1, 0, size);
        length[axis] = (int)sim_clamp(high[axis] + 2, 0, size) - first[axis];
        values[axis] = (int)sim_clamp(ceil(length[axis] / stride), 1, MOST_ACROSS);
    }
    *window = (geo_window){first[0], first[1], length[0], length[1], values[0], values[1]};
    return length[0] > 0 && length[1] > 0;
}

static double between_controls(const sheet *s, const double *values, size_t column, size_t row) {
    const double *corner = &values[row / CONTROL_STEP * s->controls + column / CONTROL_STEP];
    const double u = (double)(column % CONTROL_STEP) / CONTROL_STEP;
    return sim_lerp(sim_lerp(corner[0], corner[1], u),
                    sim_lerp(corner[s->controls], corner[s->controls + 1], u),
                    (double)(row % CONTROL_STEP) / CONTROL_STEP);
}

/* Puts the four pixels about a place, in values from the window's corner, behind what is there. */
static void add_behind(sim_color *sum, const geo_pixel *pixels, geo_window w, double x, double y,
                       float sharpness) {
    x = sim_clamp(x - 0.5, 0, w.across - 1);
    y = sim_clamp(y - 0.5, 0, w.down - 1);
    const int left = (int)x, top = (int)y;
    const float u = (float)(x - left), v = (float)(y - top), room = 1 - sum->cover;
    for (int i = 0; i < 4; i++) {
        const float share = (i % 2 ? u : 1 - u) * (i / 2 ? v : 1 - v);
        if (share > 0) {
            const geo_pixel *p = &pixels[(top + i / 2) * w.across + left + i % 2];
            const float weight = room * share * p->opacity;
            for (int k = 0; k < 3; k++) {
                sum->rgb[k] += weight * p->rgb[k];
            }
            sum->sharpness += weight * sharpness;
            sum->cover += weight;
        }
    }
}

static bool add_raster(const geo_imagery *self, const geo_raster *raster, const sheet *s,
                       sim_error *error) {
    geo_window w;
    if (!find_window(self, raster, s, &w)) {
        return true;
    }
    geo_pixel *pixels = SIM_NEW(geo_pixel, (size_t)(w.across * w.down));
    GDALDatasetH dataset = geo_access_dataset(self->access, raster);
    const bool ok = dataset != NULL && geo_read_pixels(dataset, &raster->colors, w, pixels);
    const float sharpness = (float)sim_smoothstep(6, 1.5, log2(raster->pixel_m[1] / s->spacing_m));
    for (size_t i = 0; ok && i < s->size * s->size; i++) {
        const double x =
            (between_controls(s, s->column, i % s->size, i / s->size) - w.column) / w.width;
        const double y = (between_controls(s, s->row, i % s->size, i / s->size) - w.row) / w.height;
        if (x >= 0 && x < 1 && y >= 0 && y < 1) {
            add_behind(&s->sums[i], pixels, w, x * w.across, y * w.down, sharpness);
        }
    }
    free(pixels);
    return ok || geo_access_fail(self->access, error);
}

static bool is_covered(const sheet *s) {
    for (size_t i = 0; i < s->size * s->size; i++) {
        if (s->sums[i].cover < 0.999f) {
            return false;
        }
    }
    return true;
}

/* The cover is that of the least covered place nearby, more or less as it is nearer. */
static sim_color finish(const sheet *s, size_t column, size_t row) {
    const sim_color *sum = &s->sums[row * s->size + column];
    float cover = sum->cover;
    if (cover <= 0) {
        return (sim_color){0};
    }
    for (ptrdiff_t away = 1; away <= FEATHER; away++) {
        const ptrdiff_t down = away * (ptrdiff_t)s->size;
        const float beside[] = {sum[away].cover, sum[-away].cover, sum[down].cover,
                                sum[-down].cover};
        for (int i = 0; i < 4; i++) {
            const float most = beside[i] + (float)away / (FEATHER + 1);
            cover = most < cover ? most : cover;
        }
    }
    return (sim_color){
        {sum->rgb[0] / sum->cover, sum->rgb[1] / sum->cover, sum->rgb[2] / sum->cover},
        cover,
        sum->sharpness / sum->cover};
}

bool geo_imagery_read(geo_imagery *self, const sim_grid *grid, sim_color *colors,
                      sim_error *error) {
    const size_t size = grid->size + 2 * FEATHER, controls = (size - 1) / CONTROL_STEP + 2;
    const sheet s = {grid->origin_x - FEATHER * grid->spacing_m,
                     grid->origin_z - FEATHER * grid->spacing_m,
                     grid->spacing_m,
                     size,
                     controls,
                     SIM_NEW(double, controls *controls),
                     SIM_NEW(double, controls *controls),
                     SIM_NEW(int, controls *controls),
                     SIM_NEW(sim_color, size * size)};
    const double half_m = s.spacing_m * (double)size / 2;
    const sim_vec3 middle =
        geo_globe_point(geo_frame_position(self->frame, s.x + half_m, s.z + half_m));
    bool ok = true;
    geo_begin();
    for (size_t i = 0; ok && i < self->pictures->count; i++) {
        const geo_raster *raster = &self->pictures->rasters[i];
        if (sim_distance(raster->centre, middle) < 1.2 * raster->radius_m + 1.5 * half_m &&
            !is_covered(&s)) {
            ok = add_raster(self, raster, &s, error);
        }
    }
    geo_end();
    for (size_t i = 0; i < (size_t)grid->size * grid->size; i++) {
        colors[i] = finish(&s, i % grid->size + FEATHER, i / grid->size + FEATHER);
    }
    free(s.sums);
    free(s.placed);
    free(s.row);
    free(s.column);
    return ok;
}
