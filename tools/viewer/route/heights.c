#include "tools/viewer/route/heights.h"

typedef struct terrain_file {
    const msts_tile_file *file; /* NULL if it is damaged */
    msts_terrain terrain;
} terrain_file;

typedef struct heights {
    msts_ground ground;
    uint32_t around[3][3], distant; /* needs */
} heights;

static hw_result load_file(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    const msts_tile_file *file = *(const msts_tile_file *const *)request->params.data;
    terrain_file *self = request->data;
    sim_error error;
    if (msts_read_terrain(file->file, &self->terrain, &error)) {
        self->file = file;
        hw_load_add_bytes(load, (sizeof(float) + 1) * self->terrain.side * self->terrain.side);
    } else {
        msts_warn_damaged(file->file, &error);
    }
    return HW_OK;
}

static void unload_file(void *data, void *user) {
    (void)user;
    msts_terrain_free(&((terrain_file *)data)->terrain);
}

uint32_t terrain_file_need(const vw_stream *stream, hw_load *load, const msts_tile_file *file) {
    return file ? hw_load_need(load, &(hw_need_desc){.type = stream->terrain_files,
                                                     .key = hw_key_from_text(file->file->label),
                                                     .params = {&file, sizeof(void *)},
                                                     .label = file->file->label,
                                                     .optional = true})
                : NO_NEED;
}

msts_ground_source terrain_file_of(const hw_load_request *request, uint32_t need) {
    const terrain_file *read = need_data(request, need);
    return read && read->file ? (msts_ground_source){read->file, &read->terrain}
                              : (msts_ground_source){0};
}

/* Terrain ends on the samples of its neighbours to the east and south. A plain joins them all. */
static hw_result load_heights(hw_load *load, const hw_load_request *request, void *user) {
    const vw_stream *stream = user;
    const msts_route *route = stream->route;
    const msts_tile tile = tile_of_key(request->key);
    const bool plain = !msts_file_over(&route->terrain_files, tile);
    heights *self = request->data;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            const msts_tile_file *file =
                msts_file_over(&route->terrain_files, msts_tile_beside(tile, row, column));
            self->around[row][column] =
                terrain_file_need(stream, load, plain || (row > 0 && column > 0) ? file : NULL);
        }
    }
    self->distant =
        terrain_file_need(stream, load, plain ? msts_file_over(&route->distant_files, tile) : NULL);
    return HW_OK;
}

static hw_result finish_heights(hw_load *load, const hw_load_request *request, void *user) {
    const vw_stream *stream = user;
    heights *self = request->data;
    msts_ground_desc desc = {.tile = tile_of_key(request->key),
                             .distant = terrain_file_of(request, self->distant),
                             .track = stream->track,
                             .coarse = request->key.z};
    for (int i = 0; i < 9; i++) {
        desc.around[i / 3][i % 3] = terrain_file_of(request, self->around[i / 3][i % 3]);
    }
    self->ground = msts_build_ground(&desc);
    hw_load_add_bytes(load, sizeof(float) * self->ground.cells * self->ground.cells);
    return HW_OK;
}

static void unload_heights(void *data, void *user) {
    (void)user;
    msts_ground_free(data);
}

bool heights_add_types(vw_stream *stream) {
    hw_engine *engine = stream->library.scene->engine;
    stream->terrain_files = hw_content_type_add(
        engine, &(hw_content_type_desc){"terrain file", sizeof(terrain_file), .load = load_file,
                                        .unload = unload_file});
    stream->heights = hw_content_type_add(
        engine, &(hw_content_type_desc){"heights", sizeof(heights), .load = load_heights,
                                        .finish = finish_heights, .unload = unload_heights,
                                        .user = stream});
    return stream->terrain_files.id && stream->heights.id;
}

uint32_t heights_need(const vw_stream *stream, hw_load *load, msts_tile tile, bool coarse) {
    return hw_load_need(load,
                        &(hw_need_desc){.type = stream->heights, .key = tile_key(tile, coarse)});
}

bool heights_at(const vw_stream *stream, hw_frame *frame, double x, double z, double *height_m) {
    for (int coarse = 0; coarse < 2; coarse++) {
        const hw_content found =
            hw_peek(frame, stream->heights, tile_key(msts_tile_at(VEC(x, 0, z)), coarse));
        if (found.state == HW_CONTENT_READY) {
            *height_m = msts_ground_height_m(found.data, x, z);
            return true;
        }
    }
    return false;
}
