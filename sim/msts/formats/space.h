/* Places and turns. The files are left-handed, with +z north; every reader negates z, so its
 * results are in the world's frame (sim/common/vec.h), where a model's front is its -z. */
#pragma once

#include "sim/common/vec.h"
#include "sim/msts/syntax/reader.h"

#define MSTS_TILE_M 2048.0

/** As the files number them: x grows to the east and z to the north. */
typedef struct msts_tile {
    int32_t x, z;
} msts_tile;

/** Where a frame's axes point, and where its origin is. */
typedef struct msts_transform {
    sim_vec3 x, y, z, origin;
} msts_transform;

#define MSTS_IDENTITY ((msts_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

static inline sim_vec3 msts_turn(const msts_transform *by, sim_vec3 v) {
    return sim_add(sim_add(sim_scale(by->x, v.x), sim_scale(by->y, v.y)), sim_scale(by->z, v.z));
}

static inline sim_vec3 msts_place(const msts_transform *by, sim_vec3 point) {
    return sim_add(by->origin, msts_turn(by, point));
}

/** First `inner`, then `outer`. */
msts_transform msts_compose(const msts_transform *outer, const msts_transform *inner);

/** Rolls, then pitches downhill, then heads clockwise from north. */
msts_transform msts_from_angles(double pitch_rad, double heading_rad, double roll_rad);

static inline sim_vec3 msts_tile_centre(msts_tile tile) {
    return (sim_vec3){MSTS_TILE_M * tile.x, 0, -MSTS_TILE_M * tile.z};
}

msts_tile msts_tile_at(sim_vec3 point);

/** Like strcmp. */
int msts_compare_tiles(msts_tile a, msts_tile b);

/** Reads a world file's name. */
bool msts_parse_world_name(const char *name, msts_tile *tile);

/** Reads a terrain file's name: its south-west tile, and how many tiles it has along a side. */
bool msts_parse_terrain_name(const char *name, msts_tile *tile, int32_t *span);

/** Good for the sun and for labels; many routes are not drawn to their projection's scale. */
void msts_locate(sim_vec3 point, double *longitude_deg, double *latitude_deg);

sim_vec3 msts_read_vector(msts_reader *reader);
msts_tile msts_read_tile(msts_reader *reader);

/** Reads a tile, and then a point in it. */
sim_vec3 msts_read_point(msts_reader *reader);

/** Each of these two sets the axes, and leaves the origin. */
void msts_read_quaternion(msts_reader *reader, msts_transform *transform);
void msts_read_axes(msts_reader *reader, msts_transform *transform);
