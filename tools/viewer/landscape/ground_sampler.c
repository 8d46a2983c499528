#include "tools/viewer/landscape/ground_sampler.h"

#include "sim/common/memory.h"
#include "sim/common/weather.h"
#include "tools/viewer/common/noise.h"

#include <string.h>

enum {
    SAMPLES = (GROUND_SAMPLER_MAX_SIZE + 2) * (GROUND_SAMPLER_MAX_SIZE + 2),
    BLOCK_CELLS = 16,
    BLOCK_SIZE = BLOCK_CELLS + 1,
    BLOCK_SLOTS = 2048,
    SUN_STEPS = 18, /* between midnight and noon */
};
static const double finest_relief_m = 64;
static const double shadow_reach_m = 9000;

/* A square of coarse heights, kept because the horizons of nearby points cross the same hills. */
typedef struct block {
    int64_t column, row;
    double spacing_m; /* zero in an empty slot */
    float height_m[BLOCK_SIZE * BLOCK_SIZE];
} block;

typedef struct samples {
    float height_m[SAMPLES], water[SAMPLES], track_distance_m[SAMPLES];
} samples;

struct vw_ground_sampler {
    sim_ground *ground;
    double tree_line_m;
    bool is_inhabited; /* below the tree line, where crags would bury what is mapped or pictured */
    bool failed;
    sim_error error;
    sim_vec3 morning_sun[SUN_STEPS + 1];

    sim_grid grid;
    samples smooth, rough;
    block blocks[BLOCK_SLOTS];
};

vw_ground_sampler *ground_sampler_create(const sim_world *world, double tree_line_m) {
    vw_ground_sampler *self = SIM_NEW(vw_ground_sampler, 1);
    self->ground = sim_ground_open(world);
    self->tree_line_m = tree_line_m;
    const sim_world_info *info = sim_world_describe(world);
    self->is_inhabited =
        info->has_imagery ||
        (info->map && info->map->counts[MAP_BUILDINGS] + info->map->counts[MAP_ROADS] > 0);
    for (int i = 0; i <= SUN_STEPS; i++) {
        self->morning_sun[i] = sim_sun_direction(12.0 * i / SUN_STEPS, info->latitude_deg);
    }
    return self;
}

void ground_sampler_destroy(vw_ground_sampler *self) {
    if (self) {
        sim_ground_close(self->ground);
        free(self);
    }
}

vw_ground_sampler *ground_sampler_begin(const vw_land *land, const hw_load_request *request) {
    vw_ground_sampler *self = land->samplers[request->loader];
    self->failed = false;
    return self;
}

hw_result ground_sampler_end(const vw_ground_sampler *self, hw_load *load) {
    return self->failed ? hw_load_fail(load, "%s", self->error.message) : HW_OK;
}

static bool read_grid(vw_ground_sampler *self, const sim_grid *grid) {
    self->failed = self->failed || !sim_ground_read(self->ground, grid, &self->error);
    if (self->failed) {
        memset(grid->height_m, 0, sizeof(float) * grid->size * grid->size);
    }
    return !self->failed;
}

static sim_grid grid_in(samples *store, double x, double z, double spacing_m, uint32_t size) {
    return (sim_grid){
        x, z, spacing_m, size, store->height_m, store->water, store->track_distance_m};
}

/* Elevation data is smooth between its samples, so steep and high ground is given crags. They only
 * ever add height, which keeps tunnels covered, and they keep away from the track and the water. */
static double roughness_m(const vw_ground_sampler *self, const vw_site *at, double spacing_m) {
    const double slope = sqrt(at->slope_x * at->slope_x + at->slope_z * at->slope_z);
    const double barren = sim_smoothstep(-400, 600, at->position.y - self->tree_line_m);
    const double amount =
        (self->is_inhabited ? sim_smoothstep(-900, -300, at->position.y - self->tree_line_m) : 1) *
        (0.3 * sim_smoothstep(0, 0.15, slope) + 0.7 * sim_smoothstep(0.1, 0.9, slope)) *
        (0.45 + 0.75 * barren) * sim_smoothstep(0.4, 0, at->water) *
        sim_smoothstep(8, SIM_GROUND_TRACK_REACH_M, at->track_distance_m);
    return amount > 0 ? amount * noise_crags_m(at->position.x, at->position.z, 2 * spacing_m) : 0;
}

const sim_grid *ground_sampler_read(vw_ground_sampler *self, double x, double z, double spacing_m,
                                    uint32_t size) {
    const sim_grid smooth =
        grid_in(&self->smooth, x - spacing_m, z - spacing_m, spacing_m, size + 2);
    read_grid(self, &smooth);
    self->grid = grid_in(&self->rough, x, z, spacing_m, size);
    for (uint32_t i = 0; i < size * size; i++) {
        const vw_site at = site_at_sample(&smooth, i % size + 1, i / size + 1);
        self->rough.height_m[i] = (float)(at.position.y + roughness_m(self, &at, spacing_m));
        self->rough.water[i] = (float)at.water;
        self->rough.track_distance_m[i] = (float)at.track_distance_m;
    }
    return &self->grid;
}

void ground_sampler_read_colors(vw_ground_sampler *self, const sim_grid *grid, sim_color *colors) {
    self->failed =
        self->failed || !sim_ground_read_colors(self->ground, grid, colors, &self->error);
}

vw_site site_at_sample(const sim_grid *grid, uint32_t column, uint32_t row) {
    const size_t at = (size_t)row * grid->size + column;
    const float *height = grid->height_m;
    const double per_m = 0.5 / grid->spacing_m;
    return (vw_site){
        .position = {grid->origin_x + column * grid->spacing_m, height[at],
                     grid->origin_z + row * grid->spacing_m},
        .slope_x = (height[at + 1] - height[at - 1]) * per_m,
        .slope_z = (height[at + grid->size] - height[at - grid->size]) * per_m,
        .water = grid->water[at],
        .track_distance_m = grid->track_distance_m[at],
    };
}

static double bilinear(const float *values, size_t size, double column, double row) {
    const size_t left = (size_t)column;
    const size_t top = (size_t)row;
    const float *corner = &values[top * size + left];
    const double across = column - (double)left;
    return sim_lerp(sim_lerp(corner[0], corner[1], across),
                    sim_lerp(corner[size], corner[size + 1], across), row - (double)top);
}

vw_site site_at_point(const sim_grid *grid, double x, double z) {
    const double column = sim_clamp((x - grid->origin_x) / grid->spacing_m, 1, grid->size - 2);
    const double row = sim_clamp((z - grid->origin_z) / grid->spacing_m, 1, grid->size - 2);
    vw_site point = site_at_sample(grid, (uint32_t)(column + 0.5), (uint32_t)(row + 0.5));
    point.position = VEC(x, bilinear(grid->height_m, grid->size, column, row), z);
    point.track_distance_m = bilinear(grid->track_distance_m, grid->size, column, row);
    return point;
}

static double relief_m(vw_ground_sampler *self, double x, double z, double spacing_m) {
    const double side_m = spacing_m * BLOCK_CELLS;
    const double u = x / side_m;
    const double v = z / side_m;
    const int64_t column = (int64_t)floor(u);
    const int64_t row = (int64_t)floor(v);
    block *slot = &self->blocks[noise_hash(column, row, (uint32_t)spacing_m) % BLOCK_SLOTS];
    if (slot->column != column || slot->row != row || slot->spacing_m != spacing_m) {
        const sim_grid grid = {(double)column * side_m, (double)row * side_m, spacing_m, BLOCK_SIZE,
                               .height_m = slot->height_m};
        slot->column = column;
        slot->row = row;
        slot->spacing_m = read_grid(self, &grid) ? spacing_m : 0;
    }
    const double cells = BLOCK_CELLS - 1e-9; /* rounding must not reach the next block */
    return bilinear(slot->height_m, BLOCK_SIZE, (u - (double)column) * cells,
                    (v - (double)row) * cells);
}

/* The angle by which the sun clears the skyline, negative while it is hidden. */
static double sun_clearance_rad(vw_ground_sampler *self, sim_vec3 point, sim_vec3 sun,
                                double detail_m) {
    const sim_vec3 towards = sim_normalize(VEC(sun.x, 0, sun.z));
    double spacing_m = finest_relief_m;
    double skyline = 0;
    double away_m = fmax(2 * finest_relief_m, detail_m);
    while (away_m < shadow_reach_m && sun.y > 0) {
        while (spacing_m * 12 < away_m || spacing_m * 2 < detail_m) {
            spacing_m *= 2;
        }
        const sim_vec3 hill = sim_add(point, sim_scale(towards, away_m));
        skyline = fmax(skyline, (relief_m(self, hill.x, hill.z, spacing_m) - point.y) / away_m);
        away_m *= 1.35;
    }
    return asin(sun.y) - atan(skyline);
}

/* How far from midnight (0) to noon (255) the sun first shows. The evening mirrors the morning. */
static uint8_t first_light(vw_ground_sampler *self, sim_vec3 point, double east, double detail_m) {
    double before = 0;
    for (int i = 0; i <= SUN_STEPS; i++) {
        sim_vec3 sun = self->morning_sun[i];
        if (i < SUN_STEPS && self->morning_sun[i + 1].y <= 0) {
            continue;
        }
        sun.x *= east;
        const double clearance = sun_clearance_rad(self, point, sun, detail_m);
        if (clearance > 0) {
            return unorm8((i - clearance / (clearance - before)) / SUN_STEPS);
        }
        before = clearance;
    }
    return UINT8_MAX;
}

vw_daylight ground_sampler_daylight(vw_ground_sampler *self, sim_vec3 point, double detail_m) {
    return (vw_daylight){first_light(self, point, 1, detail_m),
                         first_light(self, point, -1, detail_m)};
}
