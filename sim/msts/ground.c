#include "sim/msts/ground.h"

#include "sim/common/memory.h"

enum { COARSE_CELLS = 32, FINEST_CELLS = 512, LEVEL_SAMPLES = 2000 };

#define TRACK_REACH_M 700.0 /* over which a plain rises or falls to the track */
#define BED_DEPTH_M 0.25

sim_vec3 msts_sample_place(msts_ground_source source, sim_vec3 point) {
    const msts_tile_file *file = source.file;
    const sim_vec3 centre =
        msts_tile_centre((msts_tile){file->tile.x, file->tile.z + file->span - 1});
    const sim_vec3 corner = sim_sub(centre, (sim_vec3){MSTS_TILE_M / 2, 0, MSTS_TILE_M / 2});
    return sim_scale(sim_sub(point, corner), source.terrain->side / (file->span * MSTS_TILE_M));
}

static double height_in(msts_ground_source source, sim_vec3 point) {
    const sim_vec3 at = msts_sample_place(source, point);
    return msts_grid_height_m(source.terrain->heights_m, source.terrain->side, at.x, at.z);
}

static bool is_hole(msts_ground_source source, sim_vec3 point) {
    const sim_vec3 at = msts_sample_place(source, point);
    const size_t side = source.terrain->side, column = (size_t)at.x, row = (size_t)at.z;
    return source.terrain->holes != NULL && column < side && row < side &&
           source.terrain->holes[row * side + column] != 0;
}

static sim_vec3 vertex_at(const msts_ground *ground, size_t index) {
    const double cell_m = MSTS_TILE_M / ground->cells;
    const size_t row = index / (ground->cells + 1), column = index % (ground->cells + 1);
    return sim_add(ground->corner, (sim_vec3){(double)column * cell_m, 0, (double)row * cell_m});
}

static void copy_terrain(const msts_ground_desc *desc, msts_ground *ground) {
    const uint32_t side = ground->cells + 1;
    for (uint32_t i = 0; i < side * side; i++) {
        const msts_ground_source next =
            desc->around[1 + (i / side == ground->cells)][1 + (i % side == ground->cells)];
        const msts_ground_source source = next.terrain != NULL ? next : desc->around[1][1];
        const sim_vec3 point = vertex_at(ground, i);
        ground->heights_m[i] = (float)height_in(source, point);
        if (!desc->coarse && is_hole(source, point)) {
            ground->holes = ground->holes != NULL ? ground->holes : SIM_NEW(bool, side *side);
            ground->holes[i] = true;
        }
    }
}

/* The height of the nearest track, smoothed over the whole route. */
static double level_at(msts_pieces track, sim_vec3 point) {
    double sum = 0, weights = 1e-99;
    for (size_t i = 0; i < track.count; i += 1 + track.count / LEVEL_SAMPLES) {
        const sim_vec3 start = track.items[i].section->start.origin;
        const double x = start.x - point.x, z = start.z - point.z, squared = x * x + z * z + 1e6;
        const double weight = 1 / (squared * squared * squared);
        sum += weight * start.y;
        weights += weight;
    }
    return sum / weights;
}

/* Terrain counts for less the farther it is, and for nothing a tile away. So two plains agree along
 * the edge that they share, although each knows only its own neighbours. */
static double join_terrain(const msts_ground_desc *desc, sim_vec3 point, double plain_m,
                           double *terrain_m) {
    double sum = plain_m, weights = 1;
    for (int i = 0; i < 9; i++) {
        const sim_vec3 centre = msts_tile_centre(msts_tile_beside(desc->tile, i / 3, i % 3));
        const double half_m = MSTS_TILE_M / 2;
        const sim_vec3 edge = {sim_clamp(point.x, centre.x - half_m, centre.x + half_m), 0,
                               sim_clamp(point.z, centre.z - half_m, centre.z + half_m)};
        const double away = sim_distance(edge, point) / MSTS_TILE_M;
        if (desc->around[i / 3][i % 3].terrain != NULL && away < 1) {
            const double weight = pow((1 - away) / (away + 1e-4), 2);
            sum += weight * height_in(desc->around[i / 3][i % 3], edge);
            weights += weight;
            *terrain_m = fmin(*terrain_m, away * MSTS_TILE_M);
        }
    }
    return sum / weights;
}

/* Every corner of a cell with track in it lies under that track. */
static double meet_track(const sim_vec3 *track, size_t count, sim_vec3 point, double height_m,
                         double terrain_m) {
    const double under_m = 2 * MSTS_TILE_M / COARSE_CELLS;
    double nearest_m = TRACK_REACH_M, level_m = height_m, lowest_m = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double x = track[i].x - point.x, z = track[i].z - point.z, squared = x * x + z * z;
        if (squared < nearest_m * nearest_m) {
            nearest_m = sqrt(squared);
            level_m = track[i].y;
        }
        lowest_m = squared < under_m * under_m && track[i].y < lowest_m ? track[i].y : lowest_m;
    }
    const double pull = sim_smoothstep(TRACK_REACH_M, under_m, nearest_m) *
                        sim_smoothstep(0, 2 * under_m, terrain_m);
    return fmin(lowest_m - BED_DEPTH_M, sim_lerp(height_m, level_m - BED_DEPTH_M, pull));
}

static void make_up_terrain(const msts_ground_desc *desc, msts_ground *ground) {
    const uint32_t cells = ground->cells, side = cells + 1;
    double corners_m[4];
    for (uint32_t i = 0; i < 4; i++) {
        corners_m[i] = level_at(desc->track, vertex_at(ground, (i / 2 * side + i % 2) * cells));
    }
    size_t count = 0;
    sim_vec3 *track = msts_track_points(desc->track, desc->tile, TRACK_REACH_M, 50, &count);
    for (uint32_t i = 0; i < side * side; i++) {
        const sim_vec3 point = vertex_at(ground, i);
        const sim_vec3 at = sim_scale(sim_sub(point, ground->corner), 1 / MSTS_TILE_M);
        const double height_m = desc->distant.terrain != NULL
                                    ? height_in(desc->distant, point)
                                    : sim_lerp(sim_lerp(corners_m[0], corners_m[1], at.x),
                                               sim_lerp(corners_m[2], corners_m[3], at.x), at.z);
        double terrain_m = INFINITY;
        const double joined_m = join_terrain(desc, point, height_m, &terrain_m);
        ground->heights_m[i] = (float)meet_track(track, count, point, joined_m, terrain_m);
    }
    free(track);
}

msts_ground msts_build_ground(const msts_ground_desc *desc) {
    const msts_ground_source own = desc->around[1][1];
    msts_ground ground = {
        sim_sub(msts_tile_centre(desc->tile), (sim_vec3){MSTS_TILE_M / 2, 0, MSTS_TILE_M / 2}),
        .cells = COARSE_CELLS};
    while (own.terrain != NULL && !desc->coarse && ground.cells < FINEST_CELLS &&
           ground.cells * (uint32_t)own.file->span < own.terrain->side) {
        ground.cells *= 2;
    }
    ground.heights_m = SIM_NEW(float, (ground.cells + 1) * (ground.cells + 1));
    (own.terrain != NULL ? copy_terrain : make_up_terrain)(desc, &ground);
    return ground;
}

void msts_ground_free(msts_ground *ground) {
    free(ground->heights_m);
    free(ground->holes);
    *ground = (msts_ground){0};
}

double msts_ground_height_m(const msts_ground *ground, double x, double z) {
    const double per_m = ground->cells / MSTS_TILE_M;
    return msts_grid_height_m(ground->heights_m, ground->cells + 1, (x - ground->corner.x) * per_m,
                              (z - ground->corner.z) * per_m);
}
