/* A world of numbered tiles for the tests of streaming. A test says what the drawer wants and how
 * each load behaves, runs frames, and looks at what happened. */
#pragma once

#include "tests/support/rig.h"

enum { TILES = 64, TILE_BYTES = 1000 };

typedef struct tile_data {
    int tile;
    uint64_t version;
    char params[16];
    hw_mesh mesh;
} tile_data;

typedef struct tile {
    /* Set by the test, between frames. */
    bool wanted;
    float priority;
    uint64_t version;
    const char *params;

    /* Set by the test, for the next load. */
    _Atomic bool blocks; /* it opens `entered`, and waits for `may_finish` */
    _Atomic bool fails;
    _Atomic int32_t texture_px; /* it also makes a square texture */
    gate entered, may_finish;

    /* What happened. */
    hw_content seen;
    _Atomic int loads, unloads, told_to_stop;
} tile;

typedef struct tile_world {
    hw_engine *engine;
    hw_content_type type;
    tile tiles[TILES];
    _Atomic int load_count;
    _Atomic int load_order[1024];
    int cleanups;
} tile_world;

extern tile_world world;
extern tile *const tiles;

/** Makes `world.engine`, with no starting hold. A tile's size is TILE_BYTES without a texture. */
void tiles_create(int mode, hw_engine_desc desc);

/** Another type with the same loads, which a test may change before it adds it. */
hw_content_type_desc tiles_type(void);

/** Destroys the engine, and checks that each load which succeeded was unloaded once. */
void tiles_destroy(void);

/** Wants the tiles from `first` to `last`, the first most urgently, and no others. */
void tiles_want_only(int first, int last);

/** Wants a tile whose load blocks, and runs frames until a loader is inside it. */
void tiles_block_a_loader(int number);

const tile_data *tiles_data(int number);
