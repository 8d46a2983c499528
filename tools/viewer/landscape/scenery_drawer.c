/* The scenery: forests and villages by the cell, and the line by the section. */
#include "tools/viewer/landscape/drawers.h"

#include "tools/viewer/landscape/scenery_cell.h"
#include "tools/viewer/landscape/section.h"

/* Content is wanted from a little beyond where it is drawn, so that it is there in time. */
static const double want_margin_m = 150;

static vw_prop_detail detail_at(const vw_quality *quality, double away_m) {
    if (away_m < quality->detail_range_m && quality->level == QUALITY_HIGH) {
        return PROP_NEAR;
    }
    return away_m < 2.2 * quality->detail_range_m ? PROP_MIDDLE : PROP_FAR;
}

static void draw_cell(const vw_scenery_drawer *self, hw_frame *frame, const vw_scenery_cell *cell,
                      sim_vec3 centre, double range_m) {
    const vw_quality *quality = self->land->quality;
    if (cell->low_m > cell->high_m) {
        return;
    }
    centre.y = (cell->low_m + cell->high_m) / 2;
    const double radius_m = hypot(0.75 * SCENERY_CELL_SIZE_M, cell->high_m - centre.y);
    const double away_m = sim_distance(centre, self->scene->current.shot.eye);
    /* Above 1, even the last tree has its full size. */
    const double share = 1.1 * sim_smoothstep(range_m, 0.3 * range_m, away_m);
    for (vw_prop_kind kind = 0; kind < (vw_prop_kind)SCENERY_CELL_KINDS; kind++) {
        const uint32_t count = (uint32_t)ceil(fmin(share, 1) * cell->counts[kind]);
        const bool is_low = kind == PROP_BOULDER || kind == PROP_VINES;
        if (count > 0 && (!is_low || away_m < 3 * quality->detail_range_m)) {
            const hw_draw_desc draw = {
                .mesh = self->props[kind][detail_at(quality, scene_zoom(self->scene) * away_m)],
                .instances = cell->instances[kind],
                .instance_count = count,
                .position = {centre.x - SCENERY_CELL_SIZE_M / 2, 0,
                             centre.z - SCENERY_CELL_SIZE_M / 2},
                .params = {(float)share}};
            scene_draw(self->scene, frame, self->scene->prop, draw, centre, radius_m);
        }
    }
}

static void draw_cells(const vw_scenery_drawer *self, hw_frame *frame) {
    const vw_shot *shot = &self->scene->current.shot;
    const sim_vec3 ahead = direction_of(shot->yaw_rad, 0);
    const double range_m =
        fmin(self->land->quality->forest_range_m, self->scene->current.visibility_m);
    const int64_t reach = (int64_t)ceil((range_m + want_margin_m) / SCENERY_CELL_SIZE_M);
    const hw_key home =
        HW_KEY(floor(shot->eye.x / SCENERY_CELL_SIZE_M), floor(shot->eye.z / SCENERY_CELL_SIZE_M));
    for (int64_t row = home.y - reach; row <= home.y + reach; row++) {
        for (int64_t column = home.x - reach; column <= home.x + reach; column++) {
            const sim_vec3 centre = {((double)column + 0.5) * SCENERY_CELL_SIZE_M, shot->eye.y,
                                     ((double)row + 0.5) * SCENERY_CELL_SIZE_M};
            const sim_vec3 offset = sim_sub(centre, shot->eye);
            const double away_m = sim_length(offset);
            const double behind_m = -sim_dot(offset, ahead);
            if (away_m > range_m + want_margin_m || behind_m > 0.4 * range_m) {
                continue;
            }
            const hw_content cell = hw_want(frame, self->land->scenery_cells, HW_KEY(column, row),
                                            (float)(-2 * away_m - behind_m - 500));
            if (cell.state == HW_CONTENT_READY) {
                draw_cell(self, frame, cell.data, centre, range_m);
            }
        }
    }
}

static void draw_row(const vw_scenery_drawer *self, hw_frame *frame, const vw_section *section,
                     vw_prop_kind kind) {
    const hw_draw_desc draw = {.mesh = self->props[kind][PROP_NEAR],
                               .instances = kind == PROP_MAST ? section->masts : section->sleepers,
                               .position = {XYZ(section->origin)},
                               .params = {1}};
    if (draw.instances.id) {
        const vw_surface surface =
            kind == PROP_MAST ? self->scene->prop : (vw_surface){self->scene->prop.lit, {0}};
        scene_draw(self->scene, frame, surface, draw, section->origin, SECTION_LENGTH_M / 2 + 10);
    }
}

static void draw_section(const vw_scenery_drawer *self, hw_frame *frame,
                         const vw_section *section) {
    const double detail_m = self->land->quality->detail_range_m;
    const double away_m =
        scene_zoom(self->scene) * sim_distance(section->origin, self->scene->current.shot.eye) -
        SECTION_LENGTH_M / 2;
    hw_draw_desc draw = {.mesh = section->mesh,
                         .position = {XYZ(section->origin)},
                         .params = {1, 1},
                         .index_count =
                             away_m < 4 * detail_m ? section->solid_indices : section->bed_indices};
    scene_draw(self->scene, frame, self->scene->model, draw, section->origin, SECTION_RADIUS_M);
    if (away_m < detail_m) {
        draw_row(self, frame, section, PROP_SLEEPER);
    }
    if (away_m < 4 * detail_m) {
        draw_row(self, frame, section, PROP_MAST);
    }
    /* A line is a pixel wide however far off it is, so it fades instead of thinning. */
    const float color[] = {1, 1, 1, (float)(0.7 / (1 + fmax(away_m, 0) / 25))};
    if (color[3] > 0.06 && section->wire_indices > 0) {
        draw.first_index = section->solid_indices;
        draw.index_count = section->wire_indices;
        draw.color = color;
        scene_draw(self->scene, frame, (vw_surface){.lit = self->scene->wires}, draw,
                   section->origin, SECTION_RADIUS_M);
    }
}

static void draw_line(const vw_scenery_drawer *self, hw_frame *frame) {
    const sim_track *track = self->land->track;
    const sim_vec3 eye = self->scene->current.shot.eye;
    const double range_m =
        fmin(self->land->quality->track_range_m, self->scene->current.visibility_m);
    const sim_box near = sim_box_grow(sim_box_around(eye), range_m);
    int64_t index = 0;
    for (sim_stretch s = {0}; sim_track_next_in_box(track, near, s.end_m, &s);) {
        index = (int64_t)fmax((double)index, s.start_m / SECTION_LENGTH_M);
        for (; (double)index * SECTION_LENGTH_M < s.end_m; index++) {
            const sim_pose start = sim_track_pose(track, (double)index * SECTION_LENGTH_M);
            const hw_content section = hw_want(frame, self->land->sections, HW_KEY(index),
                                               (float)-sim_distance(start.position, eye));
            const vw_section *built = section.data;
            if (section.state == HW_CONTENT_READY && built->mesh.id) {
                draw_section(self, frame, built);
            }
        }
    }
}

static void draw_scenery(hw_frame *frame, void *user) {
    const vw_scenery_drawer *self = user;
    draw_cells(self, frame);
    if (self->land->track) {
        draw_line(self, frame);
    }
}

bool scenery_add_drawer(vw_scenery_drawer *self, const vw_scene *scene, const vw_land *land) {
    *self = (vw_scenery_drawer){.scene = scene, .land = land};
    for (vw_prop_kind kind = 0; kind < PROP_KIND_COUNT; kind++) {
        for (vw_prop_detail detail = 0; detail < PROP_DETAIL_COUNT; detail++) {
            self->props[kind][detail] = props_create(scene->engine, kind, detail, &land->climate);
            if (!self->props[kind][detail].id) {
                return false;
            }
        }
    }
    return scene_add_drawer(scene, "scenery", draw_scenery, self);
}
