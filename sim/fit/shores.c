#include "sim/fit/shores.h"

#include "sim/common/memory.h"
#include "sim/common/series.h"
#include "sim/map/canvas.h"

#define BANK_M 1.2 /* the least height of one */
#define WIDEST_BANK_M 70.0
#define RIVER_REACH_M 400.0 /* from its middle line, within which that gives an area its level */
#define DEEPEST_BED_M 15.0
#define LOWEST_LAND_M 0.4

/* Off a mapped coast, elevation data still shows some of the land. Beyond the map the side of the
 * coast is only a guess, which must not flood any. */
#define COAST_ERROR_M 60.0
#define BEYOND_COAST_M 300.0

enum { LAKE_SAMPLES = 33 };

static int by_value(const void *left, const void *right) {
    const double *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* Errors along a shore are mostly upwards, from the slopes and trees behind it. */
static void level_lake(map_feature *lake, map_line shore, sim_height_fn *height, void *user) {
    double heights_m[LAKE_SAMPLES];
    const size_t count = shore.count < LAKE_SAMPLES ? shore.count : LAKE_SAMPLES;
    for (size_t i = 0; i < count; i++) {
        heights_m[i] = height(user, map_place(shore.points[i * shore.count / count]));
    }
    qsort(heights_m, count, sizeof *heights_m, by_value);
    const double level_m = heights_m[count / 4];
    lake->height_m = (float)(fabs(level_m) < BANK_M ? 0 : level_m - BANK_M / 2);
}

static void level_river(map_line river, sim_height_fn *height, void *user) {
    double *levels_m = SIM_NEW(double, river.count);
    for (uint32_t i = 0; i < river.count; i++) {
        river.points[i].height_m = (float)height(user, map_place(river.points[i]));
    }
    /* It keeps under all the ground upstream, and over all that is downstream, as far as it can. */
    const bool is_reversed = river.points[0].height_m < river.points[river.count - 1].height_m;
    double lowest_m = INFINITY, highest_m = -INFINITY;
    for (uint32_t i = 0; i < river.count; i++) {
        const uint32_t down = is_reversed ? river.count - 1 - i : i, up = river.count - 1 - down;
        lowest_m = fmin(lowest_m, river.points[down].height_m);
        highest_m = fmax(highest_m, river.points[up].height_m);
        levels_m[down] += 0.75 * lowest_m;
        levels_m[up] += 0.25 * highest_m;
    }
    sim_series_blur(levels_m, river.count, 1.5);
    for (uint32_t i = 0; i < river.count; i++) {
        river.points[i].height_m =
            (float)(levels_m[i] - BANK_M * sim_smoothstep(0, 2 * BANK_M, fabs(levels_m[i])));
    }
    free(levels_m);
}

void sim_level_waters(sim_map *map, sim_height_fn *height, void *user) {
    for (map_feature *f = map->features; f != SIM_END(map->features, map->feature_count); f++) {
        if (f->kind == MAP_LAKE) {
            level_lake(f, map_part_of(map, f, 0), height, user);
        } else if (f->kind == MAP_RIVER) {
            level_river(map_part_of(map, f, 0), height, user);
        }
    }
}

/* What the water asks of one sample. */
typedef struct demand {
    float wet;
    float river_sum_m, river_weight;
    /* The water with the strongest claim, and how far this is from it: up to 1 across its bank, and
     * negative in it. */
    const map_feature *water;
    float across;
    bool is_sea;
} demand;

typedef struct site {
    map_canvas canvas;
    const sim_grid *grid;
    demand *demands;
    const map_feature *water; /* being painted */
    double bank_m;            /* its width */
} site;

static void claim(const site *s, size_t sample, double across) {
    demand *d = &s->demands[sample];
    if (d->water == NULL || across < d->across) {
        d->water = s->water;
        d->across = (float)across;
    }
}

/* Where waters overlap, the sea wins over a lake, and a lake over a river. */
static void claim_inside(const site *s, size_t sample) {
    claim(s, sample, -(double)s->water->kind);
}

static bool is_near_coast(const site *s, size_t sample) {
    const size_t column = sample % s->grid->size, row = sample / s->grid->size;
    const sim_vec3 point = {s->canvas.x + (double)column * s->canvas.spacing_m, 0,
                            s->canvas.z + (double)row * s->canvas.spacing_m};
    return sim_boxes_meet(sim_box_grow(s->canvas.map->coast, BEYOND_COAST_M),
                          sim_box_around(point));
}

static void flood(void *user, size_t sample, double share) {
    const site *s = user;
    const bool is_sea = s->water->kind == MAP_SEA;
    if (is_sea && s->grid->height_m[sample] > (is_near_coast(s, sample) ? COAST_ERROR_M : 0.5)) {
        return;
    }
    s->demands[sample].wet += (float)share;
    s->demands[sample].is_sea |= is_sea;
    if (share > 0.5) {
        claim_inside(s, sample);
    }
}

/* The nearest samples on land are level with the water too, or it would climb towards them. */
static void claim_bank(void *user, size_t sample, double distance_m, double height_m) {
    (void)height_m;
    const site *s = user;
    const double level_m = fmin(0.6 * s->canvas.spacing_m, s->bank_m / 2);
    if (distance_m < s->bank_m) {
        claim(s, sample, fmax(distance_m - level_m, 0) / (s->bank_m - level_m));
    }
}

static void follow_river(void *user, size_t sample, double distance_m, double height_m) {
    const site *s = user;
    demand *d = &s->demands[sample];
    const double nearness = (RIVER_REACH_M + s->water->width_m - distance_m) / (distance_m + 20);
    const float weight = (float)(nearness * nearness * nearness * nearness);
    d->river_sum_m += weight * (float)height_m;
    d->river_weight += weight;
    d->wet = fmaxf(d->wet, (float)map_band_share(&s->canvas, s->water->width_m, distance_m));
    claim_bank(user, sample, distance_m - s->water->width_m / 2, height_m);
}

static void reshape(const site *s, size_t sample) {
    const demand *d = &s->demands[sample];
    double natural_m = s->grid->height_m[sample];
    float *water = &s->grid->water[sample];
    if (s->canvas.map->has_coast && !d->is_sea && natural_m < LOWEST_LAND_M && natural_m > -0.5 &&
        is_near_coast(s, sample)) {
        natural_m = s->grid->height_m[sample] = (float)LOWEST_LAND_M;
        *water = 0;
    }
    if (d->water != NULL) {
        double level_m = d->water->height_m;
        if (d->water->kind == MAP_RIVER || d->water->kind == MAP_RIVER_AREA) {
            level_m = d->river_weight > 0 ? d->river_sum_m / d->river_weight : natural_m - BANK_M;
            level_m = sim_clamp(level_m, natural_m - DEEPEST_BED_M, natural_m + DEEPEST_BED_M / 3);
        }
        const double bank_m = level_m + BANK_M * sim_clamp(10 * d->across, 0, 1);
        s->grid->height_m[sample] =
            (float)sim_lerp(bank_m, natural_m, sim_smoothstep(0, 1, d->across));
        *water *= (float)sim_smoothstep(0.8, 1, d->across);
    }
    *water = fmaxf(*water, fminf(d->wet, 1));
}

void sim_shape_shores(const sim_map *map, const sim_grid *grid) {
    const size_t count = (size_t)grid->size * grid->size;
    site s = {
        {map, grid->origin_x, grid->origin_z, grid->spacing_m, grid->size}, grid, NULL, NULL, 0};
    const sim_box box = sim_box_grow(map_canvas_box(&s.canvas), RIVER_REACH_M + WIDEST_BANK_M);
    const map_found found = map_find(map, MAP_WATER, box, grid->spacing_m);
    s.demands = SIM_NEW(demand, found.count > 0 ? count : 0);
    for (size_t i = 0; i < found.count; i++) {
        s.water = found.items[i];
        s.bank_m = sim_clamp(sqrt(s.water->area_m2 + 100.0 * s.water->width_m), 12, WIDEST_BANK_M);
        if (s.water->kind == MAP_RIVER) {
            map_trace(&s.canvas, s.water, RIVER_REACH_M + s.water->width_m, follow_river, &s);
        } else if (s.water->kind == MAP_COAST) {
            s.bank_m = WIDEST_BANK_M;
            map_trace(&s.canvas, s.water, s.bank_m, claim_bank, &s);
        } else if (s.water->kind != MAP_STREAM) {
            map_fill(&s.canvas, s.water, flood, &s);
            map_trace(&s.canvas, s.water, s.water->kind == MAP_SEA ? 0 : s.bank_m, claim_bank, &s);
        }
    }
    for (size_t i = 0; found.count > 0 && i < count; i++) {
        reshape(&s, i);
    }
    free(s.demands);
    free(found.items);
}
