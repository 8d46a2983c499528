/* Mapped buildings, roads and tracks, by the cell. The far form stands in until the near one is
 * ready. */
#include "tools/viewer/landscape/map_cell.h"

#include "embedded/mapped_frag_glsl.h"
#include "embedded/mapped_vert_glsl.h"

static const double want_margin_m = 150;

static void visit_cell(const vw_map_drawer *self, hw_frame *frame, hw_key key, double away_m,
                       double priority) {
    const vw_scene_frame *current = &self->scene->current;
    const hw_content far = hw_want(frame, self->cells, key, (float)priority);
    const vw_map_cell *cell = far.data;
    if (far.state != HW_CONTENT_READY || cell->is_blank) {
        return;
    }
    const double range_m = self->land->quality->street_range_m;
    const double apparent_m =
        scene_zoom(self->scene) * hypot(away_m, 0.7 * (current->shot.eye.y - cell->ground_m));
    if (apparent_m < range_m + want_margin_m) {
        key.z = CELL_NEAR;
        const hw_content near = hw_want(frame, self->cells, key, (float)(priority - 1));
        cell = near.state == HW_CONTENT_READY && apparent_m < range_m ? near.data : cell;
    }
    if (cell->batch.id) {
        scene_draw_batch(self->scene, frame, cell->batch,
                         VEC((double)key.x * MAP_CELL_SIZE_M, 0, (double)key.y * MAP_CELL_SIZE_M),
                         self->scene->model.caster);
    }
}

static void draw_map(hw_frame *frame, void *user) {
    const vw_map_drawer *self = user;
    const vw_shot *shot = &self->scene->current.shot;
    const sim_vec3 ahead = direction_of(shot->yaw_rad, 0);
    const double range_m =
        fmin(self->land->quality->map_range_m, self->scene->current.visibility_m);
    const int64_t reach = (int64_t)ceil(range_m / MAP_CELL_SIZE_M);
    const hw_key home =
        HW_KEY(floor(shot->eye.x / MAP_CELL_SIZE_M), floor(shot->eye.z / MAP_CELL_SIZE_M));
    for (int64_t row = home.y - reach; row <= home.y + reach; row++) {
        for (int64_t column = home.x - reach; column <= home.x + reach; column++) {
            const sim_vec3 offset = {((double)column + 0.5) * MAP_CELL_SIZE_M - shot->eye.x, 0,
                                     ((double)row + 0.5) * MAP_CELL_SIZE_M - shot->eye.z};
            const double away_m =
                sim_length(VEC(sim_clamp(fabs(offset.x) - MAP_CELL_SIZE_M / 2, 0, range_m), 0,
                               sim_clamp(fabs(offset.z) - MAP_CELL_SIZE_M / 2, 0, range_m)));
            const double behind_m = -sim_dot(offset, ahead);
            if (away_m < range_m && behind_m < 0.25 * range_m) {
                visit_cell(self, frame, HW_KEY(column, row, CELL_FAR), away_m,
                           -1.5 * away_m - behind_m - 300);
            }
        }
    }
}

bool map_add_drawer(vw_map_drawer *self, const vw_scene *scene, const vw_land *land) {
    const hw_shader_desc shader = {
        .name = "mapped", .vertex = mapped_vert_glsl, .fragment = mapped_frag_glsl};
    const hw_material_desc material = {.order = ORDER_MODELS};
    const hw_content_type_desc cells = {"map", sizeof(vw_map_cell), .load = map_cell_load,
                                        .user = self};
    *self = (vw_map_drawer){.scene = scene, .land = land};
    self->cells = hw_content_type_add(scene->engine, &cells);
    self->buildings = scene_material(scene, shader, false, material);
    self->roads = scene_material(scene, shader, true, material);
    return self->cells.id && self->buildings.id && self->roads.id &&
           scene_add_drawer(scene, "map", draw_map, self);
}
