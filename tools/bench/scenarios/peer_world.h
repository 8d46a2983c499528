/* The world and the flight that both engines of the scenario "peer" draw. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include <headway/camera.h>
#include <headway/resource.h>

#include "tools/bench/scenario.h"

enum {
    PEER_COLUMNS = 16, /* along x, the way of the flight */
    PEER_ROWS = 9,
    PEER_TILE_M = 100,
    PEER_TILE_RADIUS_M = 80,
    PEER_REACH_M = PEER_TILE_M / 2 + 2, /* these three bound a tile with its objects */
    PEER_LOW_M = -8,
    PEER_HIGH_M = 16,
    PEER_RANGE_M = 400, /* a tile is wanted while it is in view and its centre is this near */
    PEER_TEXTURE_SIZE = 512,
    PEER_GRID = 8, /* quads along a tile's side */
    PEER_GROUND_VERTICES = (PEER_GRID + 1) * (PEER_GRID + 1),
    PEER_GROUND_INDICES = 6 * PEER_GRID * PEER_GRID,
    PEER_OBJECTS = 200, /* on each tile, each placed by itself */
    PEER_MODELS = 4,
    PEER_MODEL_VERTICES = 12,
    PEER_MERGED_VERTICES = PEER_OBJECTS * PEER_MODEL_VERTICES,
};

/** How an engine is given a tile's objects. */
typedef enum peer_way {
    PEER_ONE_BY_ONE,
    PEER_INSTANCED, /* a draw for each model; in Headway, a batch */
    PEER_MERGED,    /* as one mesh, made while loading */
} peer_way;

typedef struct peer_object {
    float position[3];
    float transform[16]; /* a turn and a scale */
    uint32_t model;
} peer_object;

/** Positions are relative to the tile's centre. */
typedef struct peer_tile {
    hw_vertex vertices[PEER_GROUND_VERTICES];
    uint16_t indices[PEER_GROUND_INDICES];
    peer_object objects[PEER_OBJECTS];
    uint8_t rgba[PEER_TEXTURE_SIZE * PEER_TEXTURE_SIZE * 4];
} peer_tile;

extern const float peer_sky[4];

/** Stands in for reading and decoding a tile. The caller frees it. */
peer_tile *peer_make_tile(int column, int row);
void peer_tile_centre(int column, int row, double centre[3]);

/** Triangles, with their shading in their colours. */
void peer_make_model(uint32_t model, hw_vertex vertices[PEER_MODEL_VERTICES]);

/** A tile's objects as one list of PEER_MERGED_VERTICES. The caller frees it. */
hw_vertex *peer_merge_objects(const peer_tile *tile);

/** How long the flight lasts. Each engine loads what it sees before it starts, untimed, and again
 *  at its end, for the picture. */
hw_ns peer_flight_ns(const trial *run);

/** Every field is filled in. */
hw_camera peer_camera(hw_ns elapsed_ns);

/** Flies with OpenSceneGraph, filling the trial's cost, recording, picture and TILES_LOADED. */
void peer_fly_with_osg(trial *run, peer_way way, bool draw_thread);

#ifdef __cplusplus
}
#endif
