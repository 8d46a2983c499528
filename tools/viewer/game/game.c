#include "tools/viewer/game/game.h"

#include "tools/viewer/game/controls.h"

#include <headway/engine.h>
#include <string.h>

static const double kmh_per_mps = 3.6;
static const double last_wait_s = 2;
static const double drift_period_s = 2400;

static void read_train(vw_readout *figures, const vw_service *service) {
    const sim_pose pose = sim_track_pose(service->track, service->train.distance_m);
    figures->speed_kmh = fabs(service->train.speed_mps) * kmh_per_mps;
    figures->limit_kmh =
        sim_current_limit_mps(&service->spec, service->track, service->train) * kmh_per_mps;
    figures->throttle = service->controls.throttle;
    figures->brake = service->controls.brake;
    figures->grade_percent = 100 * pose.grade * (double)service->heading;
    figures->height_m = pose.position.y;
    figures->km = service->train.distance_m / 1000;
}

/* When the frame rate was last worked out. */
struct readout_vars {
    uint64_t frame;
    double real_s;
};

static void read_engine(vw_readout *figures, hw_frame *frame, struct readout_vars *since) {
    const hw_time *time = hw_frame_time(frame);
    figures->handler_count =
        hw_event_list(hw_frame_engine(frame), figures->handlers, READOUT_MAX_HANDLERS);
    if (time->real_s - since->real_s >= 0.5) {
        figures->fps = (double)(time->frame - since->frame) / (time->real_s - since->real_s);
        *since = (struct readout_vars){time->frame, time->real_s};
    }
}

static HW_TASK(refresh_readout, struct readout_vars, since) {
    vw_game *self = hw_task_user(task);
    HW_BEGIN;
    for (;;) {
        if (self->service.track) {
            read_train(&self->readout, &self->service);
        }
        read_engine(&self->readout, hw_task_frame(task), since);
        HW_YIELD;
    }
    HW_END;
}

bool game_start(vw_game *self, hw_engine *engine, const vw_world *world, const vw_game_desc *desc) {
    *self = (vw_game){.world = world,
                      .end = desc->end,
                      .weather = sim_weather_settled(desc->weather),
                      .hour = desc->hour,
                      .hud = desc->hud,
                      .fullscreen = desc->fullscreen};
    const hw_task_desc readout = {
        .task = refresh_readout, .period_ns = HW_HZ(8), .max_catch_up = 1, .user = self};
    return (!world->track || service_start(&self->service, engine, world->track, world->train,
                                           1000 * desc->start_km, desc->rolling)) &&
           rig_start(&self->rig, engine, world, &self->service, desc->camera) &&
           flight_start(&self->flight, engine, &self->rig) &&
           hw_time_set_scale(engine, desc->speed) == HW_OK &&
           hw_task_start(engine, &readout).id != 0;
}

/* A station that the train does not call at, or a place beyond its last stop, must end it too. */
static bool has_reached(const vw_service *service, vw_goal end) {
    const double passing_m = end.station ? 300 : 0;
    const bool is_last_stop =
        service->stop.terminus || (end.station && service->stop.station == end.station);
    return service->train.distance_m >= end.distance_m + passing_m ||
           (is_last_stop && service_waited_s(service) > last_wait_s);
}

void game_step(vw_game *self, hw_frame *frame) {
    const double step_s = hw_frame_time(frame)->step_s;
    if (self->service.track) {
        service_step(&self->service, step_s);
        self->has_ended |= self->end.distance_m > 0 && has_reached(&self->service, self->end);
    }
    sim_weather_step(&self->weather, step_s);
    self->hour = fmod(self->hour + step_s / 3600, 24);
    self->drift = fmod(self->drift + step_s / drift_period_s, 1);
}

static void update_title(vw_game *self, hw_frame *frame) {
    char title[sizeof self->title];
    snprintf(title, sizeof title, "Headway - %s camera, %s%s", camera_names[self->rig.kind],
             sim_weather_name(self->weather.kind), hw_frame_time(frame)->paused ? ", paused" : "");
    if (strcmp(title, self->title) != 0) {
        memcpy(self->title, title, sizeof title);
        hw_window_send(hw_frame_engine(frame),
                       &(hw_window_request){.type = HW_WINDOW_SET_TITLE, .text = title});
    }
}

void game_update(vw_game *self, hw_frame *frame) {
    controls_apply(self, frame);
    director_update(&self->director, &self->rig, frame);
    rig_update(&self->rig, frame);
    update_title(self, frame);
}
