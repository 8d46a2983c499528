/* The first drawer: places the camera, and begins the passes that the others fill. */
#include "tools/viewer/draw/drawers.h"

#include "tools/viewer/models/trackwork.h"

#include <string.h>

static const double pattern_period_m = 16384; /* every pattern in the shaders repeats within it */
static const double look_ahead_s = 6;
static const double mouth_range_m = 700;

static void store(float *to, sim_vec3 v) {
    memcpy(to, (const float[]){XYZ_FLOAT(v)}, sizeof(float[3]));
}

/* Keeps the nearest few tunnel mouths, in order. */
static void add_mouth(vw_scene *self, vw_scene_uniforms *uniforms, double portal_m,
                      double inwards) {
    vw_scene_frame *current = &self->current;
    const sim_track *track = self->world->track;
    const sim_vec3 mouth =
        sim_track_pose(track, portal_m - inwards * TRACKWORK_PORTAL_OUT_M).position;
    const double away_m = sim_distance(mouth, current->shot.eye);
    size_t slot = current->mouth_count;
    for (; slot > 0 && sim_distance(current->mouths[slot - 1], current->shot.eye) > away_m;
         slot--) {
        if (slot < SCENE_TUNNEL_MOUTHS) {
            current->mouths[slot] = current->mouths[slot - 1];
            memcpy(uniforms->mouths[slot], uniforms->mouths[slot - 1], sizeof uniforms->mouths[0]);
        }
    }
    if (slot < SCENE_TUNNEL_MOUTHS) {
        const sim_vec3 end =
            sim_track_pose(track, portal_m + inwards * TRACKWORK_PORTAL_IN_M).position;
        current->mouths[slot] = mouth;
        store(uniforms->mouths[slot][0], sim_sub(mouth, current->shot.eye));
        store(uniforms->mouths[slot][1], sim_sub(end, mouth));
        current->mouth_count += current->mouth_count < SCENE_TUNNEL_MOUTHS;
    }
}

static void find_mouths(vw_scene *self, vw_scene_uniforms *uniforms) {
    const sim_track *track = self->world->track;
    const sim_box near = sim_box_grow(sim_box_around(self->current.shot.eye), mouth_range_m);
    size_t count;
    const sim_span *spans = sim_track_spans(track, &count);
    for (sim_stretch s = {0}; sim_track_next_in_box(track, near, s.end_m, &s);) {
        for (const sim_span *span = trackwork_span_at(track, s.start_m);
             span < spans + count && span->start_m <= s.end_m; span++) {
            if (span->structure == SIM_TUNNEL && span->start_m >= s.start_m) {
                add_mouth(self, uniforms, span->start_m, 1);
            }
            if (span->structure == SIM_TUNNEL && span->end_m <= s.end_m) {
                add_mouth(self, uniforms, span->end_m, -1);
            }
        }
    }
}

static void follow_train(vw_scene *self, hw_frame *frame, vw_scene_uniforms *uniforms) {
    vw_scene_frame *current = &self->current;
    const vw_service *service = &self->game->service;
    /* The very end of a leg would count as the start of the next, which faces the other way. */
    const sim_leg leg = sim_track_leg_at(service->track, service->train.distance_m);
    const double head_m = fmin(service_head_m(service, frame), leg.end_m - 1e-6);
    const sim_pose head = sim_track_pose(service->track, head_m);
    const double darkness =
        fmax(uniforms->air.lamps,
             1 - trackwork_openness(service->track, head_m + service->heading * 10));
    store(uniforms->headlight_position,
          sim_sub(sim_add(head.position, VEC(0, 2.2, 0)), current->shot.eye));
    store(uniforms->headlight_beam, sim_scale(head.tangent, (double)service->heading * darkness));
    current->underground =
        current->shot.in_cab && sim_track_structure(service->track, head_m) == SIM_TUNNEL;
    if (self->game->rig.kind != CAMERA_FREE) {
        const double run_m = service->train.speed_mps * hw_frame_time(frame)->scale * look_ahead_s;
        const sim_pose soon = sim_track_pose(service->track, head_m + sim_clamp(run_m, -2e3, 2e3));
        current->ahead = sim_add(current->shot.eye, sim_sub(soon.position, head.position));
    }
    find_mouths(self, uniforms);
}

/* Covers the ground ahead of the eye. It moves by whole texels, so that shadows do not crawl. */
static hw_camera shadow_camera(const vw_scene *self, const vw_atmosphere *air) {
    const vw_shot *shot = &self->current.shot;
    const double side_m = rig_shown(&self->game->rig) == CAMERA_OVERVIEW ? 2000 : 520;
    const double texel_m = side_m / self->world->quality->shadow_map_px;
    const sim_vec3 to_light = {air->light_direction[0], air->light_direction[1],
                               air->light_direction[2]};
    /* Turning the map every frame would make it crawl too, so it follows the sun in steps. */
    const double step_rad = 0.002;
    const vw_basis light = basis_facing(
        VEC(0, 0, 0),
        direction_of(round(yaw_of(to_light) / step_rad) * step_rad + SIM_PI,
                     -fmin(round(pitch_of(to_light) / step_rad) * step_rad, SIM_PI / 2 - 0.01)));
    const sim_vec3 centre =
        sim_add(shot->eye, sim_scale(direction_of(shot->yaw_rad, shot->pitch_rad), 0.35 * side_m));
    const sim_vec3 eye =
        basis_point(&light, VEC(round(sim_dot(centre, light.right) / texel_m) * texel_m,
                                round(sim_dot(centre, light.up) / texel_m) * texel_m,
                                sim_dot(centre, light.back) + side_m));
    return (hw_camera){.position = {XYZ(eye)},
                       .forward = {XYZ_FLOAT(sim_scale(light.back, -1))},
                       .ortho_height_m = (float)side_m,
                       .far_m = (float)(2 * side_m)};
}

static void begin_shadow_pass(vw_scene *self, hw_frame *frame, vw_scene_uniforms *uniforms) {
    vw_scene_frame *current = &self->current;
    current->shadow_pass =
        hw_pass_begin(frame, &(hw_pass_desc){.camera = shadow_camera(self, &uniforms->air),
                                             .depth_target = self->shadow_map,
                                             .uniforms = HW_BYTES(*uniforms)});
    current->shadow_view = hw_frame_view(frame);

    /* The main pass's positions are relative to its own camera, not to the light's. */
    const double *light = current->shadow_view->camera.position;
    const sim_vec3 shift = sim_sub(current->shot.eye, VEC(light[0], light[1], light[2]));
    float *matrix = uniforms->shadow_matrix;
    memcpy(matrix, current->shadow_view->view_projection, sizeof uniforms->shadow_matrix);
    for (int row = 0; row < 3; row++) {
        matrix[12 + row] +=
            (float)sim_dot(VEC(matrix[row], matrix[4 + row], matrix[8 + row]), shift);
    }
}

static void draw_camera(hw_frame *frame, void *user) {
    vw_scene *self = user;
    const vw_game *game = self->game;
    const hw_time *time = hw_frame_time(frame);
    const vw_shot shot = rig_shot(&game->rig, frame);
    const double horizon_m = self->world->quality->horizon_m;
    vw_scene_uniforms uniforms = {
        .air =
            atmosphere_at(game->hour, self->world->info->latitude_deg, &game->weather, horizon_m),
        .eye = {(float)fmod(shot.eye.x, pattern_period_m), (float)shot.eye.y,
                (float)fmod(shot.eye.z, pattern_period_m)},
        .drift = (float)game->drift,
        .wetness = (float)game->weather.rain,
        .snow_cover = (float)game->weather.snow_cover};
    vw_scene_frame *current = &self->current;
    *current = (vw_scene_frame){.shot = shot,
                                .loading = time->holding && (time->frame == 0 || self->headless),
                                .visibility_m = fmin(horizon_m, 6 / uniforms.air.haze_per_m),
                                .ahead = shot.eye};
    if (self->world->track) {
        follow_train(self, frame, &uniforms);
    }
    current->air = uniforms.air;
    if (self->shadow_map.id && !current->loading) {
        begin_shadow_pass(self, frame, &uniforms);
    }
    current->main_pass =
        hw_pass_begin(frame, &(hw_pass_desc){.camera = rig_camera(&game->rig, &shot),
                                             .clear_color = {0.05f, 0.07f, 0.1f, 1},
                                             .uniforms = HW_BYTES(uniforms)});
    current->view = hw_frame_view(frame);
}

bool camera_add_drawer(vw_scene *scene) {
    return scene_add_drawer(scene, "camera", draw_camera, scene);
}
