/* Mapped buildings, roads and tracks, by the cell. The far form stands in until the near one is
 * ready. Most cells are blank, and districts say which, so that those are never wanted. */
#include "tools/viewer/landscape/map_cell.h"

#include "embedded/mapped_frag_glsl.h"
#include "embedded/mapped_vert_glsl.h"

static const double want_margin_m = 150;

static double range_of(const vw_map_drawer *self) {
    return fmin(self->land->quality->map_range_m, self->scene->current.visibility_m);
}

static void visit_cell(const vw_map_drawer *self, hw_frame *frame, hw_key key, double away_m,
                       double priority) {
    const vw_scene_frame *current = &self->scene->current;
    const hw_content far = hw_want(frame, self->cells, key, (float)priority);
    const vw_map_cell *cell = far.data;
    if (far.state != HW_CONTENT_READY) {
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

/* Where a square lies for the camera. */
typedef struct bearing {
    bool is_in_range;
    double away_m, priority;
} bearing;

/* Cells are left out a little way behind the camera, and a district only if all of its cells are.
 */
static bearing bearing_of(const vw_map_drawer *self, hw_key key, int64_t cells, sim_vec3 ahead) {
    const vw_scene_frame *current = &self->scene->current;
    const double range_m = range_of(self);
    const double half_m = (double)cells * MAP_CELL_SIZE_M / 2;
    const sim_vec3 offset = {(double)(2 * key.x + 1) * half_m - current->shot.eye.x, 0,
                             (double)(2 * key.y + 1) * half_m - current->shot.eye.z};
    const double away_m = sim_length(VEC(sim_clamp(fabs(offset.x) - half_m, 0, range_m), 0,
                                         sim_clamp(fabs(offset.z) - half_m, 0, range_m)));
    const double behind_m = -sim_dot(offset, ahead) - 1.5 * (half_m - MAP_CELL_SIZE_M / 2);
    return (bearing){away_m < range_m && behind_m < 0.25 * range_m, away_m,
                     -1.5 * away_m - behind_m - 300};
}

static void visit_district(const vw_map_drawer *self, hw_frame *frame, hw_key key, sim_vec3 ahead) {
    const bearing whole = bearing_of(self, key, MAP_DISTRICT_CELLS, ahead);
    if (!whole.is_in_range) {
        return;
    }
    const vw_map_district *district =
        hw_want(frame, self->districts, key, (float)whole.priority).data;
    for (int64_t row = 0; district && row < MAP_DISTRICT_CELLS; row++) {
        for (int64_t column = 0; column < MAP_DISTRICT_CELLS; column++) {
            if (!district->is_filled[row][column]) {
                continue;
            }
            const hw_key cell = HW_KEY(key.x * MAP_DISTRICT_CELLS + column,
                                       key.y * MAP_DISTRICT_CELLS + row, CELL_FAR);
            const bearing own = bearing_of(self, cell, 1, ahead);
            if (own.is_in_range) {
                visit_cell(self, frame, cell, own.away_m, own.priority);
            }
        }
    }
}

static void draw_map(hw_frame *frame, void *user) {
    const vw_map_drawer *self = user;
    const vw_shot *shot = &self->scene->current.shot;
    const sim_vec3 ahead = direction_of(shot->yaw_rad, 0);
    const double size_m = MAP_DISTRICT_CELLS * MAP_CELL_SIZE_M;
    const int64_t reach = (int64_t)ceil(range_of(self) / size_m);
    const hw_key home = HW_KEY(floor(shot->eye.x / size_m), floor(shot->eye.z / size_m));
    for (int64_t row = home.y - reach; row <= home.y + reach; row++) {
        for (int64_t column = home.x - reach; column <= home.x + reach; column++) {
            visit_district(self, frame, HW_KEY(column, row), ahead);
        }
    }
}

bool map_add_drawer(vw_map_drawer *self, const vw_scene *scene, const vw_land *land) {
    const hw_shader_desc shader = {
        .name = "mapped", .vertex = mapped_vert_glsl, .fragment = mapped_frag_glsl};
    const hw_material_desc material = {.order = ORDER_MODELS};
    const hw_content_type_desc cells = {"map", sizeof(vw_map_cell), .load = map_cell_load,
                                        .user = self};
    const hw_content_type_desc districts = {"map district", sizeof(vw_map_district),
                                            .load = map_district_load, .user = self};
    *self = (vw_map_drawer){.scene = scene, .land = land};
    self->cells = hw_content_type_add(scene->engine, &cells);
    self->districts = hw_content_type_add(scene->engine, &districts);
    self->buildings = scene_material(scene, shader, false, material);
    self->roads = scene_material(scene, shader, true, material);
    return self->cells.id && self->districts.id && self->buildings.id && self->roads.id &&
           scene_add_drawer(scene, "map", draw_map, self);
}
