#include "tools/viewer/game/flight.h"

#include <headway/engine.h>
#include <string.h>

static const double stand_off_m = 160;
static const double hover_m = 70;
static const double slow_down_s = 0.4;

struct flight_vars {
    sim_vec3 target; /* the event's data */
    sim_vec3 from, to, velocity_mps;
    vw_aim from_aim;
    double elapsed_s, duration_s;
};

static void plan(struct flight_vars *v, const vw_rig *rig, hw_frame *frame) {
    v->from = rig->free_eye;
    v->from_aim = rig->takes[CAMERA_FREE].aim;
    const sim_vec3 approach = direction_of(yaw_of(sim_sub(v->target, v->from)), 0);
    v->to = sim_sub(v->target, sim_scale(approach, stand_off_m));
    v->to.y = hover_m + fmax(v->to.y, world_ground(rig->world, frame, v->to.x, v->to.z).height_m);
    v->duration_s = 1.5 + sqrt(sim_distance(v->from, v->to)) / 20;
}

static void advance(struct flight_vars *v, vw_rig *rig, double delta_s) {
    v->elapsed_s += delta_s;
    const double t = sim_smoothstep(0, v->duration_s, v->elapsed_s);
    sim_vec3 eye = sim_mix(v->from, v->to, t);
    eye.y += 0.4 * t * (1 - t) * sim_distance(v->from, v->to);
    if (delta_s > 0) {
        v->velocity_mps = sim_scale(sim_sub(eye, rig->free_eye), 1 / delta_s);
    }
    rig->free_eye = eye;

    const sim_vec3 sight = sim_sub(v->target, v->to);
    const double turned = sim_smoothstep(0, 0.7 * v->duration_s, v->elapsed_s);
    vw_aim *aim = &rig->takes[CAMERA_FREE].aim;
    aim->yaw_rad = mix_angles(v->from_aim.yaw_rad, yaw_of(sight), turned);
    aim->pitch_rad = sim_lerp(v->from_aim.pitch_rad, 0.5 * pitch_of(sight), turned);
}

static void coast(struct flight_vars *v, vw_rig *rig, double delta_s) {
    const double share = 1 - v->elapsed_s / slow_down_s;
    rig->free_eye = sim_add(rig->free_eye, sim_scale(v->velocity_mps, share * delta_s));
    v->elapsed_s += delta_s;
}

static HW_TASK(fly, struct flight_vars, v) {
    vw_rig *rig = hw_task_user(task);
    HW_BEGIN;
    plan(v, rig, hw_task_frame(task));
    while (v->elapsed_s < v->duration_s) {
        HW_YIELD;
        advance(v, rig, hw_task_delta_s(task));
    }
    HW_ON_STOP {
        for (v->elapsed_s = 0; v->elapsed_s < slow_down_s;) {
            HW_YIELD;
            coast(v, rig, hw_task_delta_s(task));
        }
    }
    HW_END;
}

bool flight_start(vw_flight *self, hw_engine *engine, vw_rig *rig) {
    const hw_event_type_desc desc = {.name = "flight",
                                     .handler = {.task = fly, .user = rig},
                                     .data_size = sizeof(sim_vec3),
                                     .max_events = FLIGHT_MAX_EVENTS};
    *self = (vw_flight){rig, hw_event_type_add(engine, &desc)};
    return self->type.id != 0;
}

void flight_request(const vw_flight *self, hw_frame *frame, sim_vec3 target, bool queued) {
    hw_engine *engine = hw_frame_engine(frame);
    /* A full queue still leaves room for the click that would clear it. */
    if (queued && hw_event_type_stats(engine, self->type).waiting >= FLIGHT_MAX_EVENTS / 2) {
        return;
    }
    rig_take_off(self->rig, frame);
    hw_event_fire(engine, &(hw_event){.type = self->type,
                                      .policy = queued ? HW_POLICY_BLOCK : HW_POLICY_OVERRIDE,
                                      .data = HW_BYTES(target)});
}

void flight_cancel(const vw_flight *self, hw_engine *engine) {
    hw_event_stop_lane(engine, self->type, 0);
}

size_t flight_waypoints(const vw_flight *self, hw_engine *engine,
                        sim_vec3 waypoints[FLIGHT_MAX_EVENTS]) {
    hw_event_info events[FLIGHT_MAX_EVENTS];
    const uint32_t listed = hw_event_list(engine, events, FLIGHT_MAX_EVENTS);
    size_t count = 0;
    for (uint32_t i = 0; i < listed && i < FLIGHT_MAX_EVENTS; i++) {
        if (events[i].event.type.id == self->type.id &&
            hw_task_get_state(engine, events[i].handler) != HW_TASK_STOPPING) {
            memcpy(&waypoints[count++], events[i].event.data.data, sizeof(sim_vec3));
        }
    }
    return count;
}
