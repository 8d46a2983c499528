#include "tools/viewer/game/director.h"

#include <headway/time.h>

static const double shortest_s = 1.5; /* a quicker cut would look like a fault */
static const double foresight_s = 3;
static const double farthest_stand_m = 220;

/* In order. The first is the one that the rig begins with. */
static const struct {
    vw_camera_kind kind;
    vw_aim aim;
    double length_s;
} views[] = {
    {CAMERA_CHASE, {0, 0, 0}, 7},         {CAMERA_TRACKSIDE, {0, 0, 0}, 9},
    {CAMERA_CHASE, {2.55, 0.06, 0.2}, 7}, {CAMERA_CAB, {0, 0, 0}, 6},
    {CAMERA_OVERVIEW, {0, 0, 0.7}, 7},    {CAMERA_TRACKSIDE, {0, 0, 0}, 9},
    {CAMERA_CHASE, {1.2, 0.02, 0.15}, 6},
};

static bool is_in_tunnel(const vw_rig *rig, const hw_frame *frame, double ahead_m) {
    const vw_service *service = rig->service;
    return sim_track_structure(service->track, service_distance_m(service, frame) + ahead_m) ==
           SIM_TUNNEL;
}

/* Whether a take will show the train when that has run on for some time. */
static bool is_clear(const vw_rig *rig, hw_frame *frame, const vw_take *take, double after_s) {
    const double run_m = rig->service->train.speed_mps * after_s;
    if (take->kind == CAMERA_CAB || is_in_tunnel(rig, frame, run_m)) {
        return take->kind == CAMERA_CAB;
    }
    const sim_vec3 train = rig_focus(rig, frame, fabs(run_m) * (double)service_lead(rig->service));
    sim_vec3 eye = rig_try(rig, frame, take).eye;
    if (!take->stand) {
        eye = sim_add(eye, sim_sub(train, rig_focus(rig, frame, 0)));
    }
    const double range_m = sim_distance(eye, train);
    return (!take->stand || range_m < farthest_stand_m) && eye.y - train.y < 0.6 * range_m &&
           world_lift_needed_m(rig->world, frame, eye, train, 0) < 0.05 * range_m;
}

/* Tries the view from either side, and takes the one on which the camera need not climb. */
static bool try_view(const vw_rig *rig, hw_frame *frame, size_t view, const sim_vec3 *stand,
                     vw_take *best) {
    const bool is_trackside = views[view].kind == CAMERA_TRACKSIDE;
    double lowest_m = INFINITY;
    for (int side = 1; side >= -1 && (stand || !is_trackside); side -= 2) {
        vw_take take = {views[view].kind, views[view].aim, side, NAN, is_trackside ? stand : NULL};
        take.aim.yaw_rad *= side;
        const double height_m = rig_try(rig, frame, &take).eye.y;
        if (height_m < lowest_m && is_clear(rig, frame, &take, 0) &&
            is_clear(rig, frame, &take, foresight_s)) {
            lowest_m = height_m;
            *best = take;
        }
    }
    return lowest_m < INFINITY;
}

void director_update(vw_director *self, vw_rig *rig, hw_frame *frame) {
    if (rig->kind != CAMERA_DIRECTOR) {
        return;
    }
    /* Asking each frame keeps the next viewpoint loaded. */
    const vw_service *service = rig->service;
    sim_vec3 stand;
    const bool has_stand = rig->world->viewpoint(rig->world->user, frame,
                                                 service_distance_m(service, frame) +
                                                     service->train.speed_mps * foresight_s,
                                                 service->heading, &stand);

    const hw_time *time = hw_frame_time(frame);
    vw_take *shown = &rig->takes[CAMERA_DIRECTOR];
    self->held_s += time->paused ? 0 : time->real_delta_s;
    const bool is_blocked = (self->held_s > shortest_s || is_in_tunnel(rig, frame, 0)) &&
                            !is_clear(rig, frame, shown, 0.3);
    for (size_t i = 1;
         (is_blocked || self->held_s > views[self->view].length_s) && i < LENGTH_OF(views); i++) {
        const size_t view = (self->view + i) % LENGTH_OF(views);
        vw_take take = {0};
        if (try_view(rig, frame, view, has_stand ? &stand : NULL, &take)) {
            *self = (vw_director){view, 0, take.stand ? stand : self->stand};
            *shown = take;
            shown->stand = take.stand ? &self->stand : NULL;
            return;
        }
    }
}
