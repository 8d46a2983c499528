/* A part of a tile that is culled, and chooses its detail, as a whole: one batch. */
#pragma once

#include "tools/viewer/shapes/shape.h"

typedef struct vw_range {
    float near_m, far_m;
} vw_range;

/** What a tile's ground or scenery comes to. The content's data begins with one. */
typedef struct vw_cells {
    struct vw_cell {
        hw_batch batch;
        sim_vec3 origin;
    } * items;
    size_t count;
} vw_cells;

/** All zero but for its origin is empty. */
typedef struct vw_cell_builder {
    sim_vec3 origin, low, high;
    struct vw_cell_item *items;
    vw_textured_vertex *vertices; /* of its own mesh */
    uint32_t *indices;
    size_t item_count, vertex_count, index_count;
} vw_cell_builder;

/** Adds a part of a mesh that lies between `low` and `high` in the frame of `place`. */
void cell_add_part(vw_cell_builder *self, hw_mesh mesh, const vw_shape_part *part, vw_range range,
                   const msts_transform *place, sim_vec3 low, sim_vec3 high);

/** `position` is in the world. Returns the vertex's index. */
uint32_t cell_add_vertex(vw_cell_builder *self, sim_vec3 position, sim_vec3 normal, double u,
                         double v);

/** Its front is the side from which these run anticlockwise. */
void cell_add_triangle(vw_cell_builder *self, uint32_t a, uint32_t b, uint32_t c);

void cell_add_line(vw_cell_builder *self, uint32_t a, uint32_t b);

/** Draws the indices from `first` to the last one added with each coat. */
void cell_paint(vw_cell_builder *self, size_t first, const vw_coats *coats, vw_range range);

/** Adds its batch to `cells`, unless it is empty, and frees the builder. */
void cell_finish(vw_cell_builder *self, hw_load *load, vw_cells *cells);
