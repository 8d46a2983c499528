#include "tools/viewer/route/ground.h"

#include "sim/common/memory.h"
#include "tools/viewer/route/cell.h"
#include "tools/viewer/route/heights.h"

#include <float.h>

enum { CHUNK_CELLS = 64, COARSEST_STEP = 4 };
static const double skirt_m = 60;
static const double plain_repeat_m = 128;
static const double least_range_m = 120; /* for each cell of a level's step */

typedef struct ground {
    vw_cells cells;
    uint32_t heights, file, water[MSTS_WATER_LAYERS]; /* needs */
    uint32_t (*covers)[2]; /* for each cover, or the plain: the needs of its texture and detail */
} ground;

/* A square of cells that lies in one patch, with vertices of its own. */
typedef struct block {
    uint32_t column, row, first_vertex;
    uint32_t patch_column, patch_row;
    msts_patch patch;
} block;

typedef struct builder {
    const vw_stream *stream;
    const hw_load_request *request;
    const ground *self;
    const msts_ground *grid;
    msts_ground_source source; /* all zero for a plain */
    uint32_t chunk_cells, block_cells;
    bool skirts[4]; /* north, east, south, west */
    vw_cell_builder cell;
    block *blocks;
    size_t block_count;
} builder;

static double height_m(const msts_ground *grid, uint32_t column, uint32_t row) {
    return grid->heights_m[row * (grid->cells + 1) + column];
}

static bool is_hole(const msts_ground *grid, uint32_t column, uint32_t row) {
    return grid->holes && grid->holes[row * (grid->cells + 1) + column];
}

static sim_vec3 point_at(const msts_ground *grid, uint32_t column, uint32_t row) {
    const double cell_m = MSTS_TILE_M / grid->cells;
    return sim_add(grid->corner, VEC(column * cell_m, height_m(grid, column, row), row * cell_m));
}

static sim_vec3 normal_at(const msts_ground *grid, uint32_t column, uint32_t row) {
    const uint32_t west = column - (column > 0), east = column + (column < grid->cells);
    const uint32_t north = row - (row > 0), south = row + (row < grid->cells);
    return VEC((height_m(grid, west, row) - height_m(grid, east, row)) / (east - west),
               MSTS_TILE_M / grid->cells,
               (height_m(grid, column, north) - height_m(grid, column, south)) / (south - north));
}

static block block_at(msts_ground_source source, const msts_ground *grid, uint32_t column,
                      uint32_t row) {
    block found = {.column = column, .row = row};
    if (source.terrain) {
        const msts_terrain *t = source.terrain;
        const sim_vec3 at =
            sim_scale(msts_sample_place(source, sim_add(point_at(grid, column, row), VEC(1, 0, 1))),
                      (double)t->patch_side / t->side);
        found.patch_column = (uint32_t)sim_clamp(at.x, 0, t->patch_side - 1);
        found.patch_row = (uint32_t)sim_clamp(at.z, 0, t->patch_side - 1);
        found.patch = t->patches[found.patch_row * t->patch_side + found.patch_column];
    }
    return found;
}

static uint32_t block_cells_of(msts_ground_source source, const msts_ground *grid) {
    uint32_t cells = grid->cells < CHUNK_CELLS ? grid->cells : CHUNK_CELLS;
    while (source.terrain && cells > 1 &&
           cells * source.terrain->patch_side > grid->cells * (uint32_t)source.file->span) {
        cells /= 2;
    }
    return cells;
}

static uint32_t add_vertex(builder *b, const block *in, uint32_t column, uint32_t row,
                           double drop_m) {
    const sim_vec3 point = sim_sub(point_at(b->grid, column, row), VEC(0, drop_m, 0));
    const sim_vec3 normal = normal_at(b->grid, column, row);
    if (!b->source.terrain) {
        const sim_vec3 at = sim_scale(sim_sub(point, b->grid->corner), 1 / plain_repeat_m);
        return cell_add_vertex(&b->cell, point, normal, at.x, at.z);
    }
    const uint32_t patch_cells = b->source.terrain->side / b->source.terrain->patch_side;
    const sim_vec3 at = msts_sample_place(b->source, point);
    const double i = at.x - in->patch_column * patch_cells, j = at.z - in->patch_row * patch_cells;
    const float *u = in->patch.u, *v = in->patch.v;
    return cell_add_vertex(&b->cell, point, normal, u[0] + i * u[1] + j * u[2],
                           v[0] + i * v[1] + j * v[2]);
}

static uint32_t vertex_of(const builder *b, const block *in, const uint32_t at[2]) {
    return in->first_vertex + (at[1] - in->row) * (b->block_cells + 1) + at[0] - in->column;
}

static void add_triangle(builder *b, const block *in, const uint32_t p[2], const uint32_t q[2],
                         const uint32_t r[2]) {
    if (!is_hole(b->grid, p[0], p[1]) && !is_hole(b->grid, q[0], q[1]) &&
        !is_hole(b->grid, r[0], r[1])) {
        cell_add_triangle(&b->cell, vertex_of(b, in, p), vertex_of(b, in, q), vertex_of(b, in, r));
    }
}

/* At the edge of a chunk every sample is kept, so that no level leaves a crack beside another. */
static void add_square(builder *b, const block *in, uint32_t column, uint32_t row, uint32_t step) {
    const uint32_t corners[5][2] = {{column, row},
                                    {column, row + step},
                                    {column + step, row + step},
                                    {column + step, row},
                                    {column, row}};
    const uint32_t mask = b->chunk_cells - 1;
    const bool edges[4] = {!(column & mask), !((row + step) & mask), !((column + step) & mask),
                           !(row & mask)};
    if (step == 1 || !(edges[0] || edges[1] || edges[2] || edges[3])) {
        const uint32_t first = !msts_splits_from_north_west(column / step, row / step);
        add_triangle(b, in, corners[first], corners[first + 1], corners[first + 2]);
        add_triangle(b, in, corners[first + 2], corners[first + 3], corners[first]);
        return;
    }
    const uint32_t middle[2] = {column + step / 2, row + step / 2};
    for (int side = 0; side < 4; side++) {
        const uint32_t parts = edges[side] ? step : 1, *from = corners[side],
                       *to = corners[side + 1];
        for (uint32_t i = 0; i < parts; i++) {
            uint32_t ends[2][2];
            for (uint32_t k = 0; k < 4; k++) {
                ends[k / 2][k % 2] =
                    (from[k % 2] * (parts - i - k / 2) + to[k % 2] * (i + k / 2)) / parts;
            }
            add_triangle(b, in, ends[0], ends[1], middle);
        }
    }
}

/* Hides the crack where a coarser tile meets this one. */
static void add_skirts(builder *b, const block *in) {
    const uint32_t size = b->block_cells, last = b->grid->cells;
    const bool outer[4] = {in->row == 0, in->column + size == last, in->row + size == last,
                           in->column == 0};
    for (uint32_t i = 0; size > 0 && i < 4 * size; i++) {
        const uint32_t side = i / size;
        uint32_t top[2], bottom[2];
        for (uint32_t k = 0; k < 2 && outer[side] && b->skirts[side]; k++) {
            const uint32_t along = side < 2 ? i % size + k : size - i % size - k,
                           across = side == 1 || side == 2 ? size : 0;
            const uint32_t at[2] = {in->column + (side % 2 ? across : along),
                                    in->row + (side % 2 ? along : across)};
            top[k] = vertex_of(b, in, at);
            bottom[k] = add_vertex(b, in, at[0], at[1], skirt_m);
            if (k == 1) {
                cell_add_triangle(&b->cell, top[0], top[1], bottom[1]);
                cell_add_triangle(&b->cell, top[0], bottom[1], bottom[0]);
            }
        }
    }
}

static vw_coats cover_coats(const builder *b, uint32_t cover) {
    const vw_image *image = need_data(b->request, b->self->covers[cover][0]);
    const vw_image *detail = need_data(b->request, b->self->covers[cover][1]);
    vw_coats coats =
        image_coats(&b->stream->library, image || b->source.terrain ? image : &b->stream->grass,
                    (msts_surface){0});
    vw_coat *coat = coats.items;
    coat->material = b->stream->ground;
    coat->casts_shadow = false;
    if (detail && detail->texture.id) {
        coat->textures[1] = detail->texture;
        coat->params[0] = b->source.terrain ? b->source.terrain->covers[cover].detail_repeats
                                            : b->stream->usual_cover.detail_repeats;
    }
    return coats;
}

static void add_level(builder *b, uint32_t step, vw_range range) {
    size_t first = b->cell.index_count;
    for (const block *in = b->blocks, *end = in + b->block_count; in < end; in++) {
        for (uint32_t row = 0; row < b->block_cells && !in->patch.hidden; row += step) {
            for (uint32_t column = 0; column < b->block_cells; column += step) {
                add_square(b, in, in->column + column, in->row + row, step);
            }
        }
        if (!in->patch.hidden) {
            add_skirts(b, in);
        }
        if (in + 1 == end || in[1].patch.cover != in->patch.cover) {
            const vw_coats coats = cover_coats(b, in->patch.cover);
            cell_paint(&b->cell, first, &coats, range);
            first = b->cell.index_count;
        }
    }
}

/* How far from a chunk a level with this step is off by no more than a pixel or so. */
static float range_of(const builder *b, uint32_t left, uint32_t top, uint32_t step) {
    double error_m = 0;
    for (uint32_t row = top; row < top + b->chunk_cells; row++) {
        for (uint32_t column = left; column < left + b->chunk_cells; column++) {
            const uint32_t c = column & -step, r = row & -step;
            const double east = (double)(column - c) / step, south = (double)(row - r) / step;
            const double coarse_m =
                sim_lerp(sim_lerp(height_m(b->grid, c, r), height_m(b->grid, c + step, r), east),
                         sim_lerp(height_m(b->grid, c, r + step),
                                  height_m(b->grid, c + step, r + step), east),
                         south);
            const double off_m = is_hole(b->grid, column, row)
                                     ? 4.0 * step
                                     : fabs(coarse_m - height_m(b->grid, column, row));
            error_m = off_m > error_m ? off_m : error_m;
        }
    }
    return (float)fmax(least_range_m * step, error_m * b->stream->px_per_rad / 2);
}

static vw_coats water_coats(const builder *b, size_t layer) {
    const vw_image *image = need_data(b->request, b->self->water[layer]);
    vw_coats coats = image_coats(&b->stream->library, image, (msts_surface){0});
    vw_coat *coat = coats.items;
    coat->material = layer > 0 ? b->stream->decal : coat->material;
    coat->casts_shadow = false;
    coat->params[3] = 1;
    if (!image || !image->texture.id) {
        coat->color[0] = 0.12f;
        coat->color[1] = 0.24f;
        coat->color[2] = 0.28f;
        coats.count = layer == 0;
    }
    return coats;
}

static void add_water(builder *b) {
    const size_t first = b->cell.index_count;
    for (const block *in = b->blocks; in != SIM_END(b->blocks, b->block_count); in++) {
        const uint32_t base = (uint32_t)b->cell.vertex_count;
        for (uint32_t i = 0; i < 4 && in->patch.water; i++) {
            sim_vec3 point = point_at(b->grid, in->column + i % 2 * b->block_cells,
                                      in->row + i / 2 * b->block_cells);
            const sim_vec3 at =
                sim_scale(msts_sample_place(b->source, point), 1.0 / b->source.terrain->side);
            const float(*level_m)[2] = b->source.terrain->water_m;
            point.y = sim_lerp(sim_lerp(level_m[0][0], level_m[0][1], at.x),
                               sim_lerp(level_m[1][0], level_m[1][1], at.x), at.z);
            const sim_vec3 uv = sim_scale(sim_sub(point, b->grid->corner), 4 / plain_repeat_m);
            cell_add_vertex(&b->cell, point, VEC(0, 1, 0), uv.x, uv.z);
        }
        if (in->patch.water) {
            cell_add_triangle(&b->cell, base, base + 2, base + 3);
            cell_add_triangle(&b->cell, base, base + 3, base + 1);
        }
    }
    for (size_t layer = 0; layer < MSTS_WATER_LAYERS; layer++) {
        const vw_coats coats = water_coats(b, layer);
        cell_paint(&b->cell, first, &coats,
                   (vw_range){0, layer > 0 ? (float)b->stream->range_m : FLT_MAX});
    }
}

static int by_cover(const void *left, const void *right) {
    const block *a = left, *b = right;
    if (a->patch.cover != b->patch.cover) {
        return a->patch.cover < b->patch.cover ? -1 : 1;
    }
    return a->first_vertex < b->first_vertex ? -1 : 1;
}

static void build_chunk(builder *b, uint32_t left, uint32_t top) {
    const uint32_t across = b->chunk_cells / b->block_cells, side = b->block_cells + 1;
    b->cell = (vw_cell_builder){.origin = point_at(b->grid, left, top)};
    for (uint32_t i = 0; i < b->block_count; i++) {
        block *in = &b->blocks[i];
        *in = block_at(b->source, b->grid, left + i % across * b->block_cells,
                       top + i / across * b->block_cells);
        in->first_vertex = (uint32_t)b->cell.vertex_count;
        for (uint32_t k = 0; k < side * side; k++) {
            add_vertex(b, in, in->column + k % side, in->row + k / side, 0);
        }
    }
    qsort(b->blocks, b->block_count, sizeof(block), by_cover);
    vw_range range = {0};
    for (uint32_t step = 1; range.far_m < FLT_MAX; step *= 2) {
        const bool last =
            step == COARSEST_STEP || step == b->block_cells || b->grid->cells < CHUNK_CELLS;
        range = (vw_range){range.far_m,
                           last ? FLT_MAX : fmaxf(range.far_m, range_of(b, left, top, 2 * step))};
        add_level(b, step, range);
    }
    add_water(b);
}

static hw_result load_ground(hw_load *load, const hw_load_request *request, void *user) {
    const vw_stream *stream = user;
    const msts_tile tile = tile_of_key(request->key);
    const msts_tile_file *file = msts_file_over(&stream->route->terrain_files, tile);
    ground *self = request->data;
    self->heights = heights_need(stream, load, tile, request->key.z);
    self->file = terrain_file_need(
        stream, load, file ? file : msts_file_over(&stream->route->distant_files, tile));
    return HW_OK;
}

/* Names the textures that the tile's patches use. */
static void need_covers(const builder *b, hw_load *load, ground *self) {
    const msts_route *route = b->stream->route;
    const vw_library *library = &b->stream->library;
    const msts_terrain *terrain = b->source.terrain;
    const msts_texture_search search =
        msts_terrain_search(route, terrain ? b->source.file->file : NULL,
                            *(const msts_climate *)b->request->params.data);
    const size_t count = terrain ? terrain->cover_count : 1;
    self->covers = sim_allocate(count, sizeof *self->covers);
    bool *used = SIM_NEW(bool, count), wet = false;
    for (uint32_t row = 0; row < b->grid->cells; row += b->block_cells) {
        for (uint32_t column = 0; column < b->grid->cells; column += b->block_cells) {
            const msts_patch patch = block_at(b->source, b->grid, column, row).patch;
            used[patch.cover] |= !patch.hidden;
            wet |= patch.water;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const msts_ground_cover *cover = terrain ? &terrain->covers[i] : &b->stream->usual_cover;
        for (int k = 0; k < 2; k++) {
            self->covers[i][k] =
                used[i] ? image_need(library, load,
                                     msts_find_texture(&search, k ? cover->detail : cover->texture),
                                     MSTS_REPEAT)
                        : NO_NEED;
        }
    }
    for (size_t i = 0; i < MSTS_WATER_LAYERS; i++) {
        self->water[i] =
            image_need(library, load, wet ? route->water_textures[i] : NULL, MSTS_REPEAT);
    }
    free(used);
}

static bool has_needs(const ground *self, size_t cover_count) {
    bool any = self->water[0] != NO_NEED;
    for (size_t i = 0; i < cover_count; i++) {
        any |= self->covers[i][0] != NO_NEED || self->covers[i][1] != NO_NEED;
    }
    return any;
}

/* Runs twice: the textures are known only once the terrain file has been read. */
static hw_result finish_ground(hw_load *load, const hw_load_request *request, void *user) {
    ground *self = request->data;
    builder b = {user, request, self, request->needs[self->heights].data,
                 .source = terrain_file_of(request, self->file)};
    b.chunk_cells = b.grid->cells < CHUNK_CELLS ? b.grid->cells : CHUNK_CELLS;
    b.block_cells = block_cells_of(b.source, b.grid);
    if (!self->covers) {
        need_covers(&b, load, self);
        if (has_needs(self, b.source.terrain ? b.source.terrain->cover_count : 1)) {
            return HW_OK;
        }
    }
    for (int side = 0; side < 4; side++) {
        const msts_tile next =
            msts_tile_beside(tile_of_key(request->key), 1 + (side == 2) - (side == 0),
                             1 + (side == 1) - (side == 3));
        b.skirts[side] =
            b.grid->cells < CHUNK_CELLS || !msts_file_over(&b.stream->route->terrain_files, next);
    }
    b.block_count = (size_t)(b.chunk_cells / b.block_cells) * (b.chunk_cells / b.block_cells);
    b.blocks = SIM_NEW(block, b.block_count);
    for (uint32_t top = 0; top < b.grid->cells && !hw_load_should_stop(load);
         top += b.chunk_cells) {
        for (uint32_t left = 0; left < b.grid->cells; left += b.chunk_cells) {
            build_chunk(&b, left, top);
            cell_finish(&b.cell, load, &self->cells);
        }
    }
    free(b.blocks);
    return HW_OK;
}

static void unload_ground(void *data, void *user) {
    (void)user;
    ground *self = data;
    free(self->cells.items);
    free(self->covers);
}

hw_content_type ground_add_type(vw_stream *stream) {
    return hw_content_type_add(stream->library.scene->engine,
                               &(hw_content_type_desc){"ground", sizeof(ground),
                                                       .load = load_ground, .finish = finish_ground,
                                                       .unload = unload_ground, .user = stream});
}
