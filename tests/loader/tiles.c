#include "tests/loader/tiles.h"

#include <stdlib.h>
#include <string.h>

tile_world world;
tile *const tiles = world.tiles;

static _Atomic int successes;
static _Thread_local bool is_frame_thread;

static void add_texture(hw_load *load, int32_t side) {
    const size_t size = (size_t)side * (size_t)side * 4;
    void *pixels = calloc(1, size);
    hw_load_texture(load, &(hw_texture_desc){side, side, .pixels = {pixels, size}});
    free(pixels);
}

static hw_result load_tile(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    const int number = (int)request->key.x;
    tile *self = &tiles[number];
    self->loads++;
    world.load_order[(size_t)world.load_count++ % COUNT_OF(world.load_order)] = number;
    if (atomic_exchange(&self->blocks, false)) {
        hw_load_progress(load, 0.5f);
        gate_open(&self->entered);
        gate_wait(&self->may_finish);
    }
    self->told_to_stop += hw_load_should_stop(load);

    const hw_mesh_desc triangle = rig_triangle();
    tile_data *data = request->data;
    *data = (tile_data){number, request->version, .mesh = hw_load_mesh(load, &triangle)};
    if (request->params.size > 0) {
        memcpy(data->params, request->params.data, request->params.size);
    }
    hw_load_add_bytes(load, TILE_BYTES - sizeof *data - 3 * sizeof(hw_vertex));
    if (self->texture_px != 0) {
        add_texture(load, self->texture_px);
    }
    if (self->fails) {
        return hw_load_fail(load, "tile %d is corrupt", number);
    }
    successes++;
    return HW_OK;
}

static void unload_tile(void *data, void *user) {
    (void)user;
    ck_assert(!is_frame_thread);
    tiles[((tile_data *)data)->tile].unloads++;
}

static void clean_up(void *user) {
    (void)user;
    world.cleanups++;
}

static void draw_tiles(hw_frame *frame, void *user) {
    (void)user;
    is_frame_thread = true;
    for (int number = 0; number < TILES && world.type.id; number++) {
        tile *self = &tiles[number];
        const hw_want_desc want = {
            HW_KEY(number), self->priority, self->version,
            .params = {self->params, self->params ? strlen(self->params) + 1 : 0}};
        self->seen = self->wanted ? hw_want_with(frame, world.type, &want)
                                  : hw_peek(frame, world.type, want.key);
        if (self->seen.state == HW_CONTENT_READY) {
            hw_draw(frame, &(hw_draw_desc){.mesh = tiles_data(number)->mesh});
        }
    }
}

hw_content_type_desc tiles_type(void) {
    return (hw_content_type_desc){"tiles",     sizeof(tile_data), load_tile,
                                  unload_tile, clean_up,          .user = NULL};
}

void tiles_create(int mode, hw_engine_desc desc) {
    const hw_content_type_desc type = tiles_type();
    desc.draw = draw_tiles;
    desc.time.skip_start_hold = true;
    is_frame_thread = true;
    world.engine = rig_create(mode, desc);
    world.type = hw_content_type_add(world.engine, &type);
}

void tiles_destroy(void) {
    rig_destroy(world.engine);
    int unloads = 0;
    for (int number = 0; number < TILES; number++) {
        unloads += tiles[number].unloads;
    }
    ck_assert_int_eq(unloads, successes);
}

void tiles_want_only(int first, int last) {
    for (int number = 0; number < TILES; number++) {
        tiles[number].wanted = number >= first && number <= last;
        tiles[number].priority = (float)(first - number);
    }
}

void tiles_block_a_loader(int number) {
    tiles[number].blocks = true;
    tiles[number].wanted = true;
    RIG_RUN_UNTIL(world.engine, gate_try(&tiles[number].entered));
}

const tile_data *tiles_data(int number) {
    ck_assert_int_eq(tiles[number].seen.state, HW_CONTENT_READY);
    return tiles[number].seen.data;
}
