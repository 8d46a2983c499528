#include "tools/viewer/game/rig.h"

#include "tools/viewer/models/rolling_stock.h"

#include <headway/engine.h>

const char *const camera_names[CAMERA_COUNT] = {"cab", "chase", "trackside", "overview", "free"};

enum { SIGHT_SAMPLES = 10 };
static const double normal_fov_rad = 52 * SIM_RADIANS_PER_DEGREE;
static const double max_pitch_rad = 85 * SIM_RADIANS_PER_DEGREE;
static const double clearance_m = 2.5;
static const double transition_s = 1.2;

/* A camera that circles the train: from what angle, how far off, and how far above it to aim. */
typedef struct orbit {
    double yaw_rad, pitch_rad, range_m, aim_up_rad;
} orbit;

static const orbit chase = {0.33, 0.17, 100, 0.06};
static const orbit overview = {0.7, 0.33, 520, 0.14};

static vw_shot look_at(sim_vec3 eye, sim_vec3 target) {
    const sim_vec3 towards = sim_sub(target, eye);
    return (vw_shot){eye, yaw_of(towards), pitch_of(towards), normal_fov_rad, false};
}

static vw_shot with_aim(vw_shot view, vw_aim aim) {
    view.yaw_rad += aim.yaw_rad;
    view.pitch_rad = sim_clamp(view.pitch_rad + aim.pitch_rad, -max_pitch_rad, max_pitch_rad);
    view.fov_rad = 2 * atan(tan(view.fov_rad / 2) * exp2(-fmax(aim.zoom, -0.8)));
    return view;
}

/* Ahead is towards the front of the train. Near a reversal it looks only as far as both legs share
 * their rails, so that the cameras stay put when the train changes legs. */
static sim_vec3 beside_train(const vw_rig *self, const hw_frame *frame, double ahead_m) {
    const vw_service *service = self->service;
    const double middle_m = service_distance_m(service, frame);
    const sim_leg leg = sim_track_leg_at(service->track, middle_m);
    const double after_m = leg.index > 0 ? middle_m - leg.start_m : INFINITY;
    const double before_m =
        leg.index + 1 < sim_track_leg_count(service->track) ? leg.end_m - middle_m : INFINITY;
    const double reach_m = fmin(after_m, before_m);
    const double distance_m = middle_m + sim_clamp(ahead_m, -reach_m, reach_m) *
                                             sim_train_facing(service->track, middle_m);
    return sim_add(sim_track_pose(self->world->track, distance_m).position, VEC(0, 2.5, 0));
}

static vw_shot cab_shot(const vw_rig *self, const hw_frame *frame) {
    const vw_service *service = self->service;
    const uint32_t index = service_leading_car(service);
    const sim_car_pose pose = sim_train_car_pose(&service->spec, service->track,
                                                 service_distance_m(service, frame), index);
    const vw_basis car =
        basis_facing(pose.position, sim_scale(pose.forward, service_lead(service)));
    const double nose_m = service->spec.cars[index].length_m / 2 - CAB_EYE_SETBACK_M;
    const sim_vec3 eye = basis_point(&car, VEC(0, CAB_EYE_HEIGHT_M, -nose_m));
    vw_shot view = look_at(eye, sim_sub(eye, car.back));
    view.fov_rad *= 1.12;
    view.in_cab = true;
    return with_aim(view, self->aims[CAMERA_CAB]);
}

/* How far the eye must rise to clear the trees, and to see `focus` over the ground between. */
static double lift_needed_m(const vw_rig *self, hw_frame *frame, sim_vec3 eye, sim_vec3 focus) {
    double lift_m = 0;
    for (int i = 3; i <= SIGHT_SAMPLES; i++) {
        const double t = (double)i / SIGHT_SAMPLES;
        const sim_vec3 point = sim_mix(focus, eye, t);
        const vw_ground ground = world_ground(self->world, frame, point.x, point.z);
        const double top_m = ground.height_m + (1.25 * ground.canopy_m + 2 * clearance_m) * t;
        lift_m = fmax(lift_m, (top_m - point.y) / t);
    }
    return lift_m;
}

/* Sets the lift that the camera needs now; the shot has the eased one, once there is one. */
static vw_shot orbit_shot(const vw_rig *self, hw_frame *frame, vw_camera_kind kind,
                          double *lift_m) {
    const orbit *path = kind == CAMERA_CHASE ? &chase : &overview;
    const vw_aim aim = self->aims[kind];
    const double range_m = path->range_m * exp2(-0.8 * aim.zoom);
    const double chord_m = path->range_m * 0.7;
    const double yaw_rad =
        yaw_of(sim_sub(beside_train(self, frame, chord_m), beside_train(self, frame, -chord_m))) +
        SIM_PI * sim_smoothstep(1, -1, self->facing) + path->yaw_rad + aim.yaw_rad;
    const double pitch_rad = sim_clamp(path->pitch_rad - aim.pitch_rad, -0.1, max_pitch_rad);

    /* Over a tunnel, the camera follows the hill above the train. */
    sim_vec3 focus = beside_train(self, frame, 0);
    focus.y = fmax(focus.y, world_ground(self->world, frame, focus.x, focus.z).height_m);
    sim_vec3 eye = sim_sub(focus, sim_scale(direction_of(yaw_rad, -pitch_rad), range_m));
    *lift_m = lift_needed_m(self, frame, eye, focus);
    eye.y += hw_frame_time(frame)->frame == 0 ? *lift_m : self->lift_m[kind];
    vw_shot view = look_at(eye, focus);
    view.pitch_rad += path->aim_up_rad;
    return view;
}

static vw_shot trackside_shot(const vw_rig *self, hw_frame *frame) {
    const vw_world *world = self->world;
    sim_vec3 eye;
    if (!world->viewpoint(world->user, frame, service_distance_m(self->service, frame),
                          self->service->heading, &eye)) {
        double lift_m;
        return orbit_shot(self, frame, CAMERA_CHASE, &lift_m);
    }
    const sim_vec3 train = beside_train(self, frame, self->facing * 20);
    vw_shot view = look_at(eye, train);
    view.fov_rad = sim_clamp(2 * atan(38 / sim_distance(eye, train)), 0.4, normal_fov_rad);
    view.pitch_rad += 0.1 * view.fov_rad;
    return with_aim(view, self->aims[CAMERA_TRACKSIDE]);
}

static vw_shot shot_of(const vw_rig *self, hw_frame *frame, vw_camera_kind kind) {
    double lift_m;
    switch (kind) {
    case CAMERA_CAB:
        return cab_shot(self, frame);
    case CAMERA_TRACKSIDE:
        return trackside_shot(self, frame);
    case CAMERA_FREE:
        return with_aim((vw_shot){self->free_eye, .fov_rad = normal_fov_rad}, self->aims[kind]);
    default:
        return orbit_shot(self, frame, kind, &lift_m);
    }
}

vw_shot rig_shot(const vw_rig *self, hw_frame *frame) {
    vw_shot view = shot_of(self, frame, self->kind);
    if (self->blend < 1) {
        const vw_shot from = shot_of(self, frame, self->leaving);
        const double t = sim_smoothstep(0, 1, self->blend);
        view = (vw_shot){sim_mix(from.eye, view.eye, t), mix_angles(from.yaw_rad, view.yaw_rad, t),
                         sim_lerp(from.pitch_rad, view.pitch_rad, t),
                         sim_lerp(from.fov_rad, view.fov_rad, t), false};
    }
    if (!view.in_cab) {
        const vw_ground ground = world_ground(self->world, frame, view.eye.x, view.eye.z);
        /* The free camera's starting place was chosen before any ground was known. */
        const bool unplaced = self->kind == CAMERA_FREE && hw_frame_time(frame)->frame == 0;
        const double start_m = self->world->track ? 35 : 300;
        view.eye.y = fmax(view.eye.y, ground.height_m + (unplaced ? start_m : clearance_m));
        if (unplaced && self->world->track) {
            const sim_vec3 train = beside_train(self, frame, 0);
            view.eye.y += fmin(lift_needed_m(self, frame, view.eye, train), 2 * start_m);
        }
    }
    return view;
}

hw_camera rig_camera(const vw_rig *self, const vw_shot *view) {
    const sim_vec3 forward = direction_of(view->yaw_rad, view->pitch_rad);
    return (hw_camera){.position = {XYZ(view->eye)},
                       .forward = {XYZ_FLOAT(forward)},
                       .fov_y_rad = (float)view->fov_rad,
                       .near_m = view->in_cab ? 0.45f : 1,
                       .far_m = (float)(2 * self->world->quality->horizon_m)};
}

static void free_from(vw_rig *self, vw_shot view) {
    self->free_eye = view.eye;
    self->aims[CAMERA_FREE] = (vw_aim){view.yaw_rad, view.pitch_rad,
                                       log2(tan(normal_fov_rad / 2) / tan(view.fov_rad / 2))};
}

void rig_take_off(vw_rig *self, hw_frame *frame) {
    free_from(self, rig_shot(self, frame));
    hw_event_stop_lane(hw_frame_engine(frame), self->change, 0);
    self->kind = CAMERA_FREE;
    self->blend = 1;
}

/* Asking for the camera that is in use undoes what the mouse did to it. */
static void begin_transition(vw_rig *self, hw_frame *frame, vw_camera_kind kind) {
    if (kind == self->kind) {
        self->aims[kind] = kind == CAMERA_FREE ? self->aims[kind] : (vw_aim){0};
        return;
    }
    if (kind == CAMERA_FREE) {
        free_from(self, rig_shot(self, frame));
        self->free_eye.y += 10;
        self->aims[CAMERA_FREE].zoom = 0;
    }
    self->leaving = self->kind;
    self->kind = kind;
    self->blend = 0;
}

static HW_TASK(change_camera, vw_camera_kind, kind) {
    vw_rig *self = hw_task_user(task);
    HW_BEGIN;
    begin_transition(self, hw_task_frame(task), *kind);
    while (self->blend < 1) {
        HW_YIELD;
        self->blend = fmin(1, self->blend + hw_task_delta_s(task) / transition_s);
    }
    HW_END;
}

void rig_request(const vw_rig *self, hw_engine *engine, vw_camera_kind kind) {
    if (self->world->track) {
        hw_event_fire(
            engine,
            &(hw_event){.type = self->change, .policy = HW_POLICY_CANCEL, .data = HW_BYTES(kind)});
    }
}

void rig_turn(vw_rig *self, double yaw_rad, double pitch_rad) {
    vw_aim *aim = &self->aims[self->kind];
    aim->yaw_rad += yaw_rad;
    aim->pitch_rad = sim_clamp(aim->pitch_rad + pitch_rad, -max_pitch_rad, max_pitch_rad);
}

void rig_zoom(vw_rig *self, double doublings) {
    vw_aim *aim = &self->aims[self->kind];
    const bool orbits = self->kind == CAMERA_CHASE || self->kind == CAMERA_OVERVIEW;
    aim->zoom = sim_clamp(aim->zoom + doublings, orbits ? -4 : -0.8, 3);
}

void rig_update(vw_rig *self, hw_frame *frame) {
    if (self->kind == CAMERA_FREE && self->blend == 1) {
        self->free_eye = rig_shot(self, frame).eye;
    }
    if (!self->world->track) {
        return;
    }
    const hw_time *time = hw_frame_time(frame);
    self->facing = sim_clamp(
        self->facing + (double)service_lead(self->service) * time->real_delta_s / 2, -1, 1);
    const double elapsed_s = fmax(time->real_delta_s, time->sim_delta_s);
    const vw_camera_kind orbits[] = {CAMERA_CHASE, CAMERA_OVERVIEW};
    for (size_t i = 0; i < LENGTH_OF(orbits); i++) {
        double needed_m;
        orbit_shot(self, frame, orbits[i], &needed_m);
        double *lift_m = &self->lift_m[orbits[i]];
        const double lag_s = needed_m > *lift_m ? 0.7 : 3;
        *lift_m = sim_lerp(needed_m, *lift_m, time->frame == 0 ? 0 : exp(-elapsed_s / lag_s));
    }
}

bool rig_start(vw_rig *self, hw_engine *engine, const vw_world *world, const vw_service *service,
               vw_camera_kind kind) {
    *self = (vw_rig){.world = world,
                     .service = service,
                     .kind = world->track ? kind : CAMERA_FREE,
                     .blend = 1,
                     .facing = 1};
    if (world->track) {
        self->facing = service_lead(service);
        const sim_pose pose = sim_track_pose(world->track, service->train.distance_m);
        const vw_basis train = basis_upright(pose.position, pose.tangent);
        free_from(self, look_at(basis_point(&train, VEC(-32, 32, -135)),
                                basis_point(&train, VEC(0, 12, 0))));
    } else {
        const sim_world_info *info = world->info;
        const double back_m = sim_clamp(0.7 * (info->bounds.max_z - info->bounds.min_z), 300, 4000);
        free_from(self, look_at(sim_add(info->centre, VEC(0, 0.35 * back_m, back_m)),
                                sim_add(info->centre, VEC(0, 0.1 * back_m, 0))));
    }
    self->change = hw_event_type_add(
        engine, &(hw_event_type_desc){.name = "camera change",
                                      .handler = {.task = change_camera, .user = self}});
    return self->change.id != 0;
}
