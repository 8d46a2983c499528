#include "tools/viewer/game/rig.h"

#include "tools/viewer/models/rolling_stock.h"

#include <headway/engine.h>

const char *const camera_names[CAMERA_COUNT] = {"cab",      "chase", "trackside",
                                                "overview", "free",  "director"};

static const double normal_fov_rad = 52 * SIM_RADIANS_PER_DEGREE;
static const double max_pitch_rad = 85 * SIM_RADIANS_PER_DEGREE;
static const double clearance_m = 2.5;
static const double elbow_room_m = 14; /* between a camera and a slope beside it */
static const double transition_s = 1.2;

/* A camera that circles the train: from what angle, how far off, and how far above it to aim. */
typedef struct orbit {
    double yaw_rad, pitch_rad, range_m, aim_up_rad;
} orbit;

static const orbit chase = {0.33, 0.17, 100, 0.06};
static const orbit overview = {0.7, 0.33, 520, 0.14};

static bool orbits(const vw_take *take) {
    return take->kind == CAMERA_CHASE || take->kind == CAMERA_OVERVIEW;
}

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
sim_vec3 rig_focus(const vw_rig *self, const hw_frame *frame, double ahead_m) {
    const vw_service *service = self->service;
    const double middle_m = service_distance_m(service, frame);
    const sim_leg leg = sim_track_leg_at(service->track, middle_m);
    const double after_m = leg.index > 0 ? middle_m - leg.start_m : INFINITY;
    const double before_m =
        leg.index + 1 < sim_track_leg_count(service->track) ? leg.end_m - middle_m : INFINITY;
    const double reach_m = fmin(after_m, before_m);
    const double distance_m = middle_m + sim_clamp(ahead_m, -reach_m, reach_m) *
                                             (double)sim_train_facing(service->track, middle_m);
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
    return view;
}

/* The place of a camera that circles the train, before it is lifted. */
typedef struct station {
    sim_vec3 eye, focus;
    double lift_m; /* that it needs */
} station;

static station orbit_station(const vw_rig *self, hw_frame *frame, const vw_take *take,
                             double side) {
    const orbit *path = take->kind == CAMERA_CHASE ? &chase : &overview;
    const double range_m = path->range_m * exp2(-0.8 * take->aim.zoom);
    const double chord_m = path->range_m * 0.7;
    const double yaw_rad =
        yaw_of(sim_sub(rig_focus(self, frame, chord_m), rig_focus(self, frame, -chord_m))) +
        SIM_PI * sim_smoothstep(1, -1, self->facing) + side * path->yaw_rad + take->aim.yaw_rad;
    const double pitch_rad = sim_clamp(path->pitch_rad - take->aim.pitch_rad, -0.1, max_pitch_rad);

    /* Over a tunnel, the camera follows the hill above the train. */
    station at = {.focus = rig_focus(self, frame, 0)};
    at.focus.y =
        fmax(at.focus.y, world_ground(self->world, frame, at.focus.x, at.focus.z).height_m);
    at.eye = sim_sub(at.focus, sim_scale(direction_of(yaw_rad, -pitch_rad), range_m));
    at.lift_m = world_lift_needed_m(self->world, frame, at.eye, at.focus, 2 * clearance_m);
    for (int i = 0; i < 4; i++) {
        const sim_vec3 beside =
            sim_add(at.eye, sim_scale(direction_of(yaw_rad + i * SIM_PI / 2, 0), elbow_room_m));
        const vw_ground ground = world_ground(self->world, frame, beside.x, beside.z);
        at.lift_m = fmax(at.lift_m, ground.height_m + ground.canopy_m + clearance_m - at.eye.y);
    }
    return at;
}

/* The side on which the view is more open, such as the valley's on a mountainside. It is left only
 * for a much better one, and never once the user has chosen an angle. */
static double open_side(const vw_rig *self, hw_frame *frame, const vw_take *take) {
    const double side = take->side < 0 ? -1 : 1;
    const double lift_m = orbit_station(self, frame, take, side).lift_m;
    const bool swaps =
        take->aim.yaw_rad == 0 && orbit_station(self, frame, take, -side).lift_m < 0.6 * lift_m - 5;
    return swaps ? -side : side;
}

/* The first frame is held until the ground is known, so it cannot have been eased. */
static vw_shot orbit_shot(const vw_rig *self, hw_frame *frame, const vw_take *take) {
    const bool is_first = hw_frame_time(frame)->frame == 0;
    const station at =
        orbit_station(self, frame, take, is_first ? open_side(self, frame, take) : take->side);
    vw_shot view = look_at(
        sim_add(at.eye, VEC(0, is_first || isnan(take->lift_m) ? at.lift_m : take->lift_m, 0)),
        at.focus);
    view.pitch_rad += (take->kind == CAMERA_CHASE ? &chase : &overview)->aim_up_rad;
    return view;
}

static void ease_orbit(const vw_rig *self, hw_frame *frame, vw_take *take) {
    const hw_time *time = hw_frame_time(frame);
    const double elapsed_s = fmax(time->real_delta_s, time->sim_delta_s);
    const bool is_new = time->frame <= 1 || isnan(take->lift_m);
    take->side =
        sim_lerp(open_side(self, frame, take), take->side, is_new ? 0 : exp(-elapsed_s / 3));
    const double needed_m = orbit_station(self, frame, take, take->side).lift_m;
    const double lag_s = needed_m > take->lift_m ? 0.7 : 3;
    take->lift_m = is_new ? needed_m : sim_lerp(needed_m, take->lift_m, exp(-elapsed_s / lag_s));
}

static vw_shot trackside_shot(const vw_rig *self, hw_frame *frame, const vw_take *take) {
    const vw_world *world = self->world;
    sim_vec3 eye;
    if (take->stand) {
        eye = *take->stand;
    } else if (!world->viewpoint(world->user, frame, service_distance_m(self->service, frame),
                                 self->service->heading, &eye)) {
        return orbit_shot(self, frame, &self->takes[CAMERA_CHASE]);
    }
    const sim_vec3 train = rig_focus(self, frame, self->facing * 20);
    vw_shot view = look_at(eye, train);
    view.fov_rad = sim_clamp(2 * atan(38 / sim_distance(eye, train)), 0.4, normal_fov_rad);
    view.pitch_rad += 0.1 * view.fov_rad;
    return with_aim(view, take->aim);
}

vw_shot rig_try(const vw_rig *self, hw_frame *frame, const vw_take *take) {
    switch (take->kind) {
    case CAMERA_CAB:
        return with_aim(cab_shot(self, frame), take->aim);
    case CAMERA_TRACKSIDE:
        return trackside_shot(self, frame, take);
    case CAMERA_FREE:
        return with_aim((vw_shot){self->free_eye, .fov_rad = normal_fov_rad}, take->aim);
    default:
        return orbit_shot(self, frame, take);
    }
}

vw_shot rig_shot(const vw_rig *self, hw_frame *frame) {
    vw_shot view = rig_try(self, frame, &self->takes[self->kind]);
    if (self->blend < 1) {
        const vw_shot from = rig_try(self, frame, &self->takes[self->leaving]);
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
            const sim_vec3 train = rig_focus(self, frame, 0);
            view.eye.y +=
                fmin(world_lift_needed_m(self->world, frame, view.eye, train, 2 * clearance_m),
                     2 * start_m);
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
    self->takes[CAMERA_FREE].aim = (vw_aim){view.yaw_rad, view.pitch_rad,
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
        self->takes[kind].aim = kind == CAMERA_FREE ? self->takes[kind].aim : (vw_aim){0};
        return;
    }
    if (kind == CAMERA_FREE) {
        free_from(self, rig_shot(self, frame));
        self->free_eye.y += 10;
        self->takes[CAMERA_FREE].aim.zoom = 0;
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
    vw_aim *aim = &self->takes[self->kind].aim;
    aim->yaw_rad += yaw_rad;
    aim->pitch_rad = sim_clamp(aim->pitch_rad + pitch_rad, -max_pitch_rad, max_pitch_rad);
}

void rig_zoom(vw_rig *self, double doublings) {
    vw_aim *aim = &self->takes[self->kind].aim;
    const bool is_orbit = orbits(&self->takes[self->kind]);
    aim->zoom = sim_clamp(aim->zoom + doublings, is_orbit ? -4 : -0.8, 3);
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
    for (vw_take *take = self->takes; take < self->takes + CAMERA_COUNT; take++) {
        if (orbits(take)) {
            ease_orbit(self, frame, take);
        }
    }
}

bool rig_start(vw_rig *self, hw_engine *engine, const vw_world *world, const vw_service *service,
               vw_camera_kind kind) {
    *self = (vw_rig){.world = world,
                     .service = service,
                     .kind = world->track ? kind : CAMERA_FREE,
                     .blend = 1,
                     .facing = 1};
    for (vw_camera_kind each = 0; each < CAMERA_COUNT; each++) {
        self->takes[each] = (vw_take){each == CAMERA_DIRECTOR ? CAMERA_CHASE : each, .side = 1};
    }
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
