#include "tools/viewer/landscape/tile.h"

#include "sim/common/memory.h"
#include "tools/viewer/landscape/cover.h"
#include "tools/viewer/landscape/tile_textures.h"

enum {
    MAX_CELLS = QUALITY_MAX_TILE_CELLS,
    MAX_VERTICES = TILE_MAX_POINTS + 4 * (MAX_CELLS + 1),
    MAX_INDICES = 6 * (MAX_CELLS * MAX_CELLS + 4 * MAX_CELLS),
};

/* With the values that the parent tile has at the same place, for the shader to blend towards. */
typedef struct tile_vertex {
    float x, height_m, z, parent_height_m;
    vw_daylight daylight, parent_daylight;
} tile_vertex;

static const hw_vertex_layout layout = {sizeof(tile_vertex),
                                        {{HW_ATTRIBUTE_FLOAT4, offsetof(tile_vertex, x)},
                                         {HW_ATTRIBUTE_UNORM8X4, offsetof(tile_vertex, daylight)}}};

/* A tile being made. */
typedef struct tile_builder {
    const vw_land *land;
    vw_ground_sampler *sampler;
    vw_tile *tile;
    double x, z, size_m;
    uint32_t cells;

    tile_vertex vertices[MAX_VERTICES];
    uint16_t indices[MAX_INDICES];
    uint32_t vertex_count, index_count;
} tile_builder;

static void add_points(tile_builder *self) {
    const double cell_m = self->size_m / self->cells;
    const sim_grid *grid = ground_sampler_read(self->sampler, self->x - cell_m, self->z - cell_m,
                                               cell_m, self->cells + 3);
    const vw_region area =
        cover_region(self->land, grid, land_use_find(self->land, self->sampler, grid));
    vw_tile *made = self->tile;
    made->low_m = INFINITY;
    made->high_m = -INFINITY;
    for (uint32_t row = 0; row <= self->cells; row++) {
        for (uint32_t column = 0; column <= self->cells; column++) {
            const vw_site at = site_at_sample(grid, column + 1, row + 1);
            const float height_m = (float)at.position.y;
            made->points[self->vertex_count] = (vw_tile_point){
                .height_m = height_m, .canopy_dm = (uint16_t)(10 * cover_canopy_m(&area, &at))};
            self->vertices[self->vertex_count++] = (tile_vertex){
                .x = (float)(column * cell_m), .height_m = height_m, .z = (float)(row * cell_m)};
            made->low_m = fminf(made->low_m, height_m);
            made->high_m = fmaxf(made->high_m, height_m);
            made->has_track |= at.track_distance_m < SIM_GROUND_TRACK_REACH_M / 2;
        }
    }
    free(area.uses.samples);
}

/* A vertex that the parent lacks lies midway along one of its edges or diagonals. */
static void add_parent_heights(tile_builder *self) {
    const uint32_t size = self->cells / 2 + 1;
    const float *parent =
        ground_sampler_read(self->sampler, self->x, self->z, self->size_m / (size - 1), size)
            ->height_m;
    for (uint32_t i = 0; i < self->vertex_count; i++) {
        const uint32_t column = i % (self->cells + 1);
        const uint32_t row = i / (self->cells + 1);
        self->vertices[i].parent_height_m = (parent[row / 2 * size + column / 2] +
                                             parent[(row + 1) / 2 * size + (column + 1) / 2]) /
                                            2;
    }
}

/* The daylight at a vertex, as seen by a mesh that has only every `step`th one. */
static vw_daylight coarse_daylight(const tile_builder *self, uint32_t row, uint32_t column,
                                   uint32_t step) {
    const uint32_t size = self->cells + 1;
    const uint32_t across = column % step;
    const uint32_t down = row % step;
    const tile_vertex *top = &self->vertices[(row - down) * size + column - across];
    const tile_vertex *bottom = down ? top + step * size : top;
    const uint32_t right = across ? step : 0;
    const double t = (double)across / step;
    return daylight_mix(daylight_mix(top->daylight, top[right].daylight, t),
                        daylight_mix(bottom->daylight, bottom[right].daylight, t),
                        (double)down / step);
}

/* A mountain's shadow has a soft edge, so small tiles need trace it at few of their vertices. */
static void add_daylight(tile_builder *self) {
    const double cell_m = self->size_m / self->cells;
    const uint32_t widest = (uint32_t)fmin(32 * self->cells / self->size_m, self->cells / 2.0);
    const uint32_t step = widest > 1 ? widest : 1;
    const uint32_t size = self->cells + 1;
    for (uint32_t row = 0; row < size; row += step) {
        for (uint32_t column = 0; column < size; column += step) {
            tile_vertex *vertex = &self->vertices[row * size + column];
            const sim_vec3 point = {self->x + vertex->x, vertex->height_m, self->z + vertex->z};
            vertex->daylight = ground_sampler_daylight(self->sampler, point, cell_m);
        }
    }
    for (uint32_t row = 0; row < size; row++) {
        for (uint32_t column = 0; column < size; column++) {
            tile_vertex *vertex = &self->vertices[row * size + column];
            vertex->daylight = coarse_daylight(self, row, column, step);
            vertex->parent_daylight = coarse_daylight(self, row, column, step > 1 ? step : 2);
            self->tile->points[row * size + column].daylight = vertex->daylight;
        }
    }
}

static void add_quad(tile_builder *self, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < LENGTH_OF(corners); i++) {
        self->indices[self->index_count++] = (uint16_t)corners[i];
    }
}

/* Hangs a strip below the edge that runs anticlockwise from vertex `first`, `stride` at a time. */
static void add_skirt(tile_builder *self, int32_t first, int32_t stride) {
    const float drop_m = (float)(self->size_m / self->cells);
    for (int32_t i = 0; i <= (int32_t)self->cells; i++) {
        const int32_t top = first + i * stride;
        const uint32_t bottom = self->vertex_count++;
        self->vertices[bottom] = self->vertices[top];
        self->vertices[bottom].height_m -= drop_m;
        self->vertices[bottom].parent_height_m -= drop_m;
        if (i > 0) {
            add_quad(self, (uint32_t)(top - stride), bottom - 1, bottom, (uint32_t)top);
        }
    }
}

static void make_mesh(tile_builder *self, hw_load *load) {
    add_points(self);
    add_parent_heights(self);
    add_daylight(self);
    const uint32_t size = self->cells + 1;
    for (uint32_t row = 0; row < self->cells; row++) {
        for (uint32_t at = row * size; at < row * size + self->cells; at++) {
            add_quad(self, at, at + size, at + size + 1, at + 1);
        }
    }
    self->tile->surface_indices = self->index_count;
    const int32_t side = (int32_t)size;
    add_skirt(self, 0, side);
    add_skirt(self, side * (side - 1), 1);
    add_skirt(self, side * side - 1, -side);
    add_skirt(self, side - 1, -1);
    self->tile->mesh = hw_load_mesh(load, &(hw_mesh_desc){.vertices = self->vertices,
                                                          .vertex_count = self->vertex_count,
                                                          .indices = self->indices,
                                                          .index_count = self->index_count,
                                                          .index_type = HW_INDEX_UINT16,
                                                          .layout = &layout});
}

hw_result tile_load(hw_load *load, const hw_load_request *request, void *user) {
    tile_builder *self = SIM_NEW(tile_builder, 1);
    self->land = user;
    self->sampler = ground_sampler_begin(self->land, request);
    self->tile = request->data;
    self->size_m = tile_size_m(request->key.z);
    self->x = (double)request->key.x * self->size_m;
    self->z = (double)request->key.y * self->size_m;
    self->cells = self->land->quality->tile_cells;
    make_mesh(self, load);
    tile_textures_load(load, self->land, self->sampler, request->key, self->tile);
    const hw_result result = ground_sampler_end(self->sampler, load);
    free(self);
    return result;
}
