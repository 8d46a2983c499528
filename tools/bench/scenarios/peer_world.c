#include "tools/bench/scenarios/peer_world.h"

#include <math.h>
#include <string.h>

#define SPEED_M_PER_S 250

const float peer_sky[4] = {0.6f, 0.75f, 0.9f, 1};

void peer_tile_centre(int column, int row, double centre[3]) {
    centre[0] = column * PEER_TILE_M;
    centre[1] = 0;
    centre[2] = (row - (PEER_ROWS - 1) / 2.0) * PEER_TILE_M;
}

/* The point at fractions `u` and `v` across a tile. */
static void place(const double centre[3], double u, double v, float position[3]) {
    const double x = (u - 0.5) * PEER_TILE_M;
    const double z = (v - 0.5) * PEER_TILE_M;
    position[0] = (float)x;
    position[1] = (float)(8 * sin((centre[0] + x) / 70) * cos((centre[2] + z) / 55));
    position[2] = (float)z;
}

static void make_ground(peer_tile *tile, const double centre[3]) {
    enum { SIDE = PEER_GRID + 1 };
    static const uint16_t corners[6] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
    for (int i = 0; i < PEER_GROUND_VERTICES; i++) {
        const int across = i % SIDE;
        const int down = i / SIDE;
        hw_vertex *vertex = &tile->vertices[i];
        *vertex = (hw_vertex){.uv = {(float)across / PEER_GRID, (float)down / PEER_GRID},
                              .color = {255, 255, 255, 255}};
        place(centre, vertex->uv[0], vertex->uv[1], vertex->position);
    }
    for (int i = 0; i < PEER_GROUND_INDICES; i++) {
        const int quad = i / 6;
        tile->indices[i] = (uint16_t)(quad / PEER_GRID * SIDE + quad % PEER_GRID + corners[i % 6]);
    }
}

/* A patchwork of ploughed fields. */
static void make_texture(peer_tile *tile, uint64_t seed) {
    enum { FIELD = 128, FIELDS = PEER_TEXTURE_SIZE / FIELD };
    uint8_t *pixel = tile->rgba;
    for (uint32_t y = 0; y < PEER_TEXTURE_SIZE; y++) {
        for (uint32_t field = 0; field < FIELDS; field++) {
            const double ripeness = random_unit(seed + y / FIELD * FIELDS + field);
            const uint8_t color[4] = {(uint8_t)(70 + 110 * ripeness + (y & 8)),
                                      (uint8_t)(130 + 40 * ripeness + (y & 8)), 60, 255};
            for (int x = 0; x < FIELD; x++, pixel += sizeof color) {
                memcpy(pixel, color, sizeof color);
            }
        }
    }
}

peer_tile *peer_make_tile(int column, int row) {
    peer_tile *tile = allocate(1, sizeof *tile);
    uint64_t seed = (uint64_t)(column * PEER_ROWS + row) << 32;
    double centre[3];
    peer_tile_centre(column, row, centre);
    make_ground(tile, centre);
    make_texture(tile, seed);
    for (uint32_t i = 0; i < PEER_OBJECTS; i++, seed += 4) {
        peer_object *object = &tile->objects[i];
        const float size = (float)(1 + random_unit(seed));
        const hw_pose pose = {.yaw_rad = (float)(6 * random_unit(seed + 1)),
                              .scale = {size, size, size}};
        hw_pose_matrix(&pose, object->transform);
        place(centre, random_unit(seed + 2), random_unit(seed + 3), object->position);
        object->model = i % PEER_MODELS;
    }
    return tile;
}

/* A four-sided spire. */
void peer_make_model(uint32_t model, hw_vertex vertices[PEER_MODEL_VERTICES]) {
    static const float colors[PEER_MODELS][3] = {
        {30, 100, 50}, {60, 130, 40}, {190, 90, 50}, {220, 215, 200}};
    static const float feet[5][2] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}, {1, 0}};
    for (uint32_t side = 0; side < 4; side++) {
        hw_vertex shaded = {.color[3] = 255};
        for (int channel = 0; channel < 3; channel++) {
            shaded.color[channel] = (uint8_t)(colors[model][channel] * (1 - 0.15f * (float)side));
        }
        hw_vertex *triangle = &vertices[3 * side];
        triangle[0] = triangle[1] = triangle[2] = shaded;
        for (uint32_t foot = 0; foot < 2; foot++) {
            triangle[foot].position[0] = feet[side + foot][0];
            triangle[foot].position[2] = feet[side + foot][1];
        }
        triangle[2].position[1] = 4 - 0.7f * (float)model;
    }
}

hw_vertex *peer_merge_objects(const peer_tile *tile) {
    hw_vertex *merged = allocate(PEER_MERGED_VERTICES, sizeof *merged);
    for (uint32_t i = 0; i < PEER_OBJECTS; i++) {
        const peer_object *object = &tile->objects[i];
        hw_vertex *placed = &merged[i * PEER_MODEL_VERTICES];
        peer_make_model(object->model, placed);
        for (hw_vertex *each = placed; each < placed + PEER_MODEL_VERTICES; each++) {
            const float x = each->position[0], y = each->position[1], z = each->position[2];
            for (int axis = 0; axis < 3; axis++) {
                const float *row = &object->transform[axis];
                each->position[axis] =
                    row[0] * x + row[4] * y + row[8] * z + object->position[axis];
            }
        }
    }
    return merged;
}

hw_ns peer_flight_ns(const trial *run) {
    return run->settings->brief ? HW_MS(200) : HW_SECONDS(3);
}

hw_camera peer_camera(hw_ns elapsed_ns) {
    const double elapsed_s = milliseconds(elapsed_ns) / 1000;
    const double heading_rad = 0.5 * sin(2 * elapsed_s);
    return (hw_camera){.position = {SPEED_M_PER_S * elapsed_s, 45, 0},
                       .forward = {(float)cos(heading_rad), -0.4f, (float)sin(heading_rad)},
                       .up = {0, 1, 0},
                       .fov_y_rad = 1,
                       .near_m = 1,
                       .far_m = 2 * PEER_RANGE_M};
}
