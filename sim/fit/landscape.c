#include "sim/fit/landscape.h"

#include "sim/fit/earthworks.h"
#include "sim/fit/shores.h"
#include "sim/fit/valley.h"

#include <string.h>

struct sim_landscape_reader {
    const sim_landscape *landscape;
    geo_mosaic *mosaic; /* NULL if there are no rasters */
};

sim_landscape_reader *sim_landscape_open(const sim_landscape *landscape) {
    sim_landscape_reader *reader = SIM_NEW(sim_landscape_reader, 1);
    reader->landscape = landscape;
    reader->mosaic = landscape->terrain.count > 0 ? geo_mosaic_open(&landscape->terrain) : NULL;
    return reader;
}

void sim_landscape_close(sim_landscape_reader *reader) {
    geo_mosaic_close(reader->mosaic);
    free(reader);
}

bool sim_landscape_read_natural(sim_landscape_reader *reader, const sim_vec3 *points, size_t count,
                                geo_ground *results, sim_error *error) {
    const sim_landscape *landscape = reader->landscape;
    sim_lon_lat positions[GEO_BATCH] = {0};
    for (size_t i = 0; i < count; i++) {
        if (reader->mosaic != NULL) {
            positions[i] = geo_frame_position(&landscape->frame, points[i].x, points[i].z);
        } else {
            results[i] = landscape->generated ? sim_valley_ground(points[i].x, points[i].z)
                                              : (geo_ground){0};
        }
    }
    if (reader->mosaic != NULL &&
        !geo_mosaic_read(reader->mosaic, positions, count, results, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        results[i] = sim_apply_water(&landscape->water, results[i]);
    }
    return true;
}

static bool read_natural_row(sim_landscape_reader *reader, const sim_track *track,
                             const sim_grid *grid, uint32_t row, sim_error *error) {
    for (uint32_t first = 0; first < grid->size; first += GEO_BATCH) {
        const uint32_t count = grid->size - first < GEO_BATCH ? grid->size - first : GEO_BATCH;
        sim_vec3 points[GEO_BATCH];
        for (uint32_t i = 0; i < count; i++) {
            points[i] = (sim_vec3){grid->origin_x + (first + i) * grid->spacing_m, 0,
                                   grid->origin_z + row * grid->spacing_m};
        }
        geo_ground results[GEO_BATCH];
        if (!sim_landscape_read_natural(reader, points, count, results, error)) {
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

bool sim_landscape_read_grid(sim_landscape_reader *reader, const sim_track *track,
                             const sim_grid *grid, sim_error *error) {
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
        ok = read_natural_row(reader, track, &wider, row, error);
    }
    if (ok && reader->landscape->map.counts[MAP_WATER] > 0) {
        sim_shape_shores(&reader->landscape->map, &wider);
    }
    if (ok && track != NULL) {
        sim_apply_earthworks(track, &wider);
    }
    copy_without_rim(grid->height_m, wider.height_m, grid->size);
    copy_without_rim(grid->water, wider.water, grid->size);
    copy_without_rim(grid->track_distance_m, wider.track_distance_m, grid->size);
    free(arrays);
    return ok;
}
