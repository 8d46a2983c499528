#include "sim/ground.h"

#include "sim/fit/earthworks.h"
#include "sim/fit/valley.h"
#include "sim/world_data.h"

#include <string.h>

struct sim_ground {
    const sim_world *world;
    geo_mosaic *mosaic; /* NULL if the world has no rasters */
};

sim_ground *sim_ground_open(const sim_world *world) {
    sim_ground *ground = SIM_NEW(sim_ground, 1);
    *ground =
        (sim_ground){world, world->terrain.count > 0 ? geo_mosaic_open(&world->terrain) : NULL};
    return ground;
}

void sim_ground_close(sim_ground *ground) {
    if (ground != NULL) {
        geo_mosaic_close(ground->mosaic);
        free(ground);
    }
}

bool sim_ground_read_natural(sim_ground *ground, const sim_vec3 *points, size_t count,
                             geo_ground *results, sim_error *error) {
    if (ground->mosaic == NULL) {
        for (size_t i = 0; i < count; i++) {
            results[i] = ground->world->generated ? sim_valley_ground(points[i].x, points[i].z)
                                                  : (geo_ground){0};
        }
        return true;
    }
    geo_position positions[GEO_BATCH];
    for (size_t i = 0; i < count; i++) {
        positions[i] = geo_frame_position(&ground->world->frame, points[i].x, points[i].z);
    }
    return geo_mosaic_read(ground->mosaic, positions, count, results, error);
}

static bool read_natural_row(sim_ground *ground, const sim_grid *grid, uint32_t row,
                             sim_error *error) {
    const sim_track *track = ground->world->track;
    for (uint32_t first = 0; first < grid->size; first += GEO_BATCH) {
        const uint32_t count = grid->size - first < GEO_BATCH ? grid->size - first : GEO_BATCH;
        sim_vec3 points[GEO_BATCH];
        for (uint32_t i = 0; i < count; i++) {
            points[i] = (sim_vec3){grid->origin_x + (first + i) * grid->spacing_m, 0,
                                   grid->origin_z + row * grid->spacing_m};
        }
        geo_ground results[GEO_BATCH];
        if (!sim_ground_read_natural(ground, points, count, results, error)) {
            return false;
        }
        for (uint32_t i = 0; i < count; i++) {
            const size_t index = (size_t)row * grid->size + first + i;
            const geo_ground g =
                track != NULL ? sim_yield_to_track(track, points[i], results[i]) : results[i];
            grid->height_m[index] = g.height_m;
            grid->water[index] = g.water;
            grid->track_distance_m[index] = SIM_GROUND_TRACK_REACH_M;
        }
    }
    return true;
}

static void copy_without_rim(float *to, const float *from, size_t size) {
    for (size_t row = 0; to != NULL && row < size; row++) {
        memcpy(&to[row * size], &from[(row + 1) * (size + 2) + 1], size * sizeof *to);
    }
}

bool sim_ground_read(sim_ground *ground, const sim_grid *grid, sim_error *error) {
    if (grid->size < 1 || grid->size > SIM_GRID_MAX_SIZE || !(grid->spacing_m > 0) ||
        !isfinite(grid->origin_x + grid->origin_z + grid->spacing_m)) {
        return SIM_FAIL(error,
                        "a grid needs a size from 1 to %d, a positive spacing and a finite "
                        "origin",
                        SIM_GRID_MAX_SIZE);
    }
    const size_t count = (size_t)(grid->size + 2) * (grid->size + 2);
    float *arrays = SIM_NEW(float, 3 * count);
    const sim_grid wider = {
        .origin_x = grid->origin_x - grid->spacing_m,
        .origin_z = grid->origin_z - grid->spacing_m,
        .spacing_m = grid->spacing_m,
        .size = grid->size + 2,
        .height_m = arrays,
        .water = arrays + count,
        .track_distance_m = arrays + 2 * count,
    };
    bool ok = true;
    for (uint32_t row = 0; ok && row < wider.size; row++) {
        ok = read_natural_row(ground, &wider, row, error);
    }
    if (ok && ground->world->track != NULL) {
        sim_apply_earthworks(ground->world->track, &wider);
    }
    copy_without_rim(grid->height_m, wider.height_m, grid->size);
    copy_without_rim(grid->water, wider.water, grid->size);
    copy_without_rim(grid->track_distance_m, wider.track_distance_m, grid->size);
    free(arrays);
    return ok;
}
