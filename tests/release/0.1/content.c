/* Streaming as 0.1 has it. Frozen. */
#include "program.h"

#include <stdatomic.h>

enum { TILE_BYTES = 1000, CORRUPT = 13 };

typedef struct world {
    hw_content_type tiles;
    uint64_t version;
    atomic_int loads, unloads, cleanups;
    hw_content near, versioned, corrupt, unwanted;
    int64_t near_value, versioned_value;
} world;

typedef struct tile {
    int64_t value;
    hw_mesh mesh;
    hw_texture texture;
} tile;

static hw_result load_tile(hw_load *load, const hw_load_request *request, void *user) {
    if (request->key.x == CORRUPT) {
        return hw_load_fail(load, "tile %d is corrupt", CORRUPT);
    }
    EXPECT(!hw_load_should_stop(load) && request->loader == 0);
    tile *made = request->data;
    made->value = request->params.size ? *(const int64_t *)request->params.data
                                       : request->key.x + request->key.w;
    const hw_vertex triangle[3] = {0};
    made->mesh = hw_load_mesh(load, &(hw_mesh_desc){.vertices = triangle, .vertex_count = 3});
    const uint8_t texel[4] = {0};
    made->texture = hw_load_texture(
        load, &(hw_texture_desc){.width = 1, .height = 1, .pixels = HW_BYTES(texel)});
    hw_load_add_bytes(load, TILE_BYTES);
    hw_load_progress(load, 1);
    ((world *)user)->loads++;
    return HW_OK;
}

static void unload_tile(void *data, void *user) {
    ((world *)user)->unloads += ((tile *)data)->mesh.id != 0;
}

static void clean_up(void *user) {
    ((world *)user)->cleanups++;
}

static void draw(hw_frame *frame, void *user) {
    world *self = user;
    const int64_t param = 100 * (int64_t)self->version;
    self->near = hw_want(frame, self->tiles, HW_KEY(1, 2, 3, 4), 1);
    self->versioned = hw_want_with(
        frame, self->tiles,
        &(hw_want_desc){hw_key_from_text("a/tile"), 0, self->version, .params = HW_BYTES(param)});
    self->corrupt = hw_want(frame, self->tiles, HW_KEY(CORRUPT), -1);
    self->unwanted = hw_peek(frame, self->tiles, HW_KEY(5, 6));
    if (self->near.state == HW_CONTENT_READY && self->versioned.state == HW_CONTENT_READY) {
        const tile *near = self->near.data;
        hw_draw(frame, &(hw_draw_desc){.mesh = near->mesh, .textures = {near->texture}});
        self->near_value = near->value;
        self->versioned_value = ((const tile *)self->versioned.data)->value;
    }
    if (self->corrupt.state == HW_CONTENT_FAILED) {
        EXPECT(strstr(self->corrupt.error, "tile 13 is corrupt") != NULL);
    }
    EXPECT(hw_frame_progress(frame).pending <= 3);
}

static void ignore(hw_log_level level, const char *message, void *user) {
    (void)level, (void)message, (void)user;
}

void check_content(void) {
    static world self = {.version = 1};
    hw_engine *engine = create((hw_engine_desc){
        .draw = draw, .user = &self, .backend = HW_BACKEND_NULL, .logger.write = ignore});
    self.tiles = hw_content_type_add(engine, &(hw_content_type_desc){.name = "tiles",
                                                                     .data_size = sizeof(tile),
                                                                     .load = load_tile,
                                                                     .unload = unload_tile,
                                                                     .cleanup = clean_up,
                                                                     .user = &self});
    EXPECT_OK(hw_content_set_budget(engine, 1 << 20));
    EXPECT_OK(hw_engine_run_frames(engine, 1));
    EXPECT(self.near_value == 5 && self.versioned_value == 100 && self.loads == 2);
    EXPECT(self.corrupt.state == HW_CONTENT_FAILED && self.unwanted.state == HW_CONTENT_ABSENT);
    const hw_content_stats stats = hw_engine_stats(engine).content;
    EXPECT(stats.loaded == 2 && stats.failed == 1 && stats.resident_bytes > 2 * TILE_BYTES);

    self.version = 2;
    EXPECT_OK(hw_time_hold(engine));
    EXPECT_OK(hw_engine_run_frames(engine, 2));
    EXPECT(self.versioned.version == 2 && self.versioned_value == 200 && self.loads == 3);
    EXPECT_OK(hw_content_invalidate(engine, self.tiles, HW_KEY(1, 2, 3, 4)));
    EXPECT_OK(hw_engine_run_frames(engine, 2));
    EXPECT(self.loads == 4);
    EXPECT_OK(hw_content_invalidate_all(engine, self.tiles));
    EXPECT_OK(hw_engine_run_frames(engine, 2));
    EXPECT(self.loads == 6 && !self.near.outdated);

    EXPECT_OK(hw_content_type_set_enabled(engine, self.tiles, false));
    EXPECT_OK(hw_engine_run_frames(engine, 2));
    EXPECT(self.near.state == HW_CONTENT_READY);
    EXPECT(hw_engine_stats(engine).skipped_primitives == 0);
    EXPECT_OK(hw_content_type_remove(engine, self.tiles));
    EXPECT(hw_content_type_remove(engine, self.tiles) == HW_ERROR_STALE);
    hw_engine_destroy(engine);
    EXPECT(self.unloads == self.loads && self.cleanups == 1);
}
