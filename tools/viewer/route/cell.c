#include "tools/viewer/route/cell.h"

#include "sim/common/memory.h"

#include <string.h>

typedef struct vw_cell_item {
    hw_mesh mesh; /* zero for the cell's own */
    uint32_t first_index, index_count, order;
    vw_coat coat;
    vw_range range;
    sim_vec3 position;
    float matrix[16];
} item;

static void include(vw_cell_builder *self, sim_vec3 low, sim_vec3 high) {
    if (self->item_count + self->vertex_count > 0) {
        low = VEC(fmin(low.x, self->low.x), fmin(low.y, self->low.y), fmin(low.z, self->low.z));
        high =
            VEC(fmax(high.x, self->high.x), fmax(high.y, self->high.y), fmax(high.z, self->high.z));
    }
    self->low = low;
    self->high = high;
}

static sim_vec3 reach_along(sim_vec3 axis, double half_m) {
    return sim_scale(VEC(fabs(axis.x), fabs(axis.y), fabs(axis.z)), half_m);
}

void cell_add_part(vw_cell_builder *self, hw_mesh mesh, const vw_shape_part *part, vw_range range,
                   const msts_transform *place, sim_vec3 low, sim_vec3 high) {
    const sim_vec3 half = sim_scale(sim_sub(high, low), 0.5);
    const sim_vec3 centre = sim_sub(msts_place(place, sim_add(low, half)), self->origin);
    const sim_vec3 reach =
        sim_add(reach_along(place->x, half.x),
                sim_add(reach_along(place->y, half.y), reach_along(place->z, half.z)));
    include(self, sim_sub(centre, reach), sim_add(centre, reach));
    item added = {mesh,
                  part->first_index,
                  part->index_count,
                  (uint32_t)self->item_count,
                  part->coat,
                  range,
                  .position = sim_sub(place->origin, self->origin)};
    shape_matrix(place, added.matrix);
    SIM_APPEND(self->items, self->item_count, added);
}

uint32_t cell_add_vertex(vw_cell_builder *self, sim_vec3 position, sim_vec3 normal, double u,
                         double v) {
    position = sim_sub(position, self->origin);
    include(self, position, position);
    SIM_APPEND(self->vertices, self->vertex_count, textured_vertex(position, normal, u, v));
    return (uint32_t)self->vertex_count - 1;
}

void cell_add_line(vw_cell_builder *self, uint32_t a, uint32_t b) {
    SIM_APPEND(self->indices, self->index_count, a);
    SIM_APPEND(self->indices, self->index_count, b);
}

void cell_add_triangle(vw_cell_builder *self, uint32_t a, uint32_t b, uint32_t c) {
    cell_add_line(self, a, b);
    SIM_APPEND(self->indices, self->index_count, c);
}

void cell_paint(vw_cell_builder *self, size_t first, const vw_coats *coats, vw_range range) {
    for (size_t i = 0; i < coats->count && first < self->index_count && range.near_m < range.far_m;
         i++) {
        item added = {{0},
                      (uint32_t)first,
                      (uint32_t)(self->index_count - first),
                      (uint32_t)self->item_count,
                      coats->items[i],
                      .range = range};
        shape_matrix(&MSTS_IDENTITY, added.matrix);
        SIM_APPEND(self->items, self->item_count, added);
    }
}

static int by_part(const item *a, const item *b) {
    if (a->range.far_m != b->range.far_m) {
        return a->range.far_m > b->range.far_m ? -1 : 1;
    }
    if (a->range.near_m != b->range.near_m) {
        return a->range.near_m < b->range.near_m ? -1 : 1;
    }
    return b->coat.casts_shadow - a->coat.casts_shadow;
}

static int by_part_and_order(const void *left, const void *right) {
    const item *a = left, *b = right;
    const int order = by_part(a, b);
    return order != 0 ? order : (a->order > b->order) - (a->order < b->order);
}

static hw_batch make_batch(vw_cell_builder *self, hw_load *load) {
    const hw_mesh own = self->index_count > 0
                            ? textured_mesh(load, self->vertices, self->vertex_count, self->indices,
                                            self->index_count)
                            : (hw_mesh){0};
    qsort(self->items, self->item_count, sizeof(item), by_part_and_order);
    hw_draw_desc *draws = SIM_NEW(hw_draw_desc, self->item_count);
    hw_batch_part *parts = NULL;
    uint32_t part_count = 0;
    for (size_t i = 0; i < self->item_count; i++) {
        const item *from = &self->items[i];
        hw_draw_desc *draw = &draws[i];
        *draw = coat_draw(&from->coat);
        draw->mesh = from->mesh.id ? from->mesh : own;
        draw->first_index = from->first_index;
        draw->index_count = from->index_count;
        draw->transform = from->matrix;
        memcpy(draw->position, (const double[]){XYZ(from->position)}, sizeof draw->position);
        if (i == 0 || by_part(from - 1, from) != 0) {
            SIM_APPEND(parts, part_count,
                       (hw_batch_part){draw, 0, from->range.near_m, from->range.far_m,
                                       from->coat.casts_shadow ? 0 : SCENE_CASTS_NO_SHADOW});
        }
        parts[part_count - 1].draw_count++;
    }
    const hw_batch batch = hw_load_batch(
        load, &(hw_batch_desc){parts, part_count, {XYZ(self->low)}, {XYZ(self->high)}});
    free(parts);
    free(draws);
    return batch;
}

void cell_finish(vw_cell_builder *self, hw_load *load, vw_cells *cells) {
    if (self->item_count > 0) {
        SIM_APPEND(cells->items, cells->count,
                   (struct vw_cell){make_batch(self, load), self->origin});
    }
    free(self->items);
    free(self->vertices);
    free(self->indices);
    *self = (vw_cell_builder){0};
}
