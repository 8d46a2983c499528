#include "tools/viewer/game/service.h"

#include <headway/time.h>

static const double dwell_s = 20;
static const double notice_s = 1; /* the driver is ready this long before the train may leave */
static const double first_platform_m = 250;

/* At a reversal the journey goes on, by its next leg. Anywhere else the train turns back. */
static void change_ends(vw_service *self) {
    if (sim_train_change_legs(&self->train, &self->spec, self->track, self->heading)) {
        self->previous_m = self->train.distance_m;
    } else {
        self->heading = self->heading == SIM_FORWARD ? SIM_BACKWARD : SIM_FORWARD;
    }
}

/* The driver decides where to go; each fixed step works the controls to get there. The steps also
 * time the departure, so that it does not depend on when the frames fall. */
static HW_TASK_PLAIN(driver) {
    vw_service *self = hw_task_user(task);
    HW_BEGIN;
    for (;;) {
        self->stop = sim_next_stop(&self->spec, self->track, self->train, self->heading);
        self->mode = SERVICE_RUNNING;
        HW_AWAIT(sim_has_arrived(self->train, self->stop.distance_m));
        self->mode = SERVICE_WAITING;
        HW_SLEEP(HW_SECONDS(self->dwell_left_s - notice_s));
        if (self->stop.terminus || self->stop.reverses) {
            change_ends(self);
        }
    }
    HW_ON_STOP {
        self->mode = SERVICE_MANUAL;
        self->dwell_left_s = 0;
        self->lever = self->controls.throttle - self->controls.brake;
    }
    HW_END;
}

void service_resume(vw_service *self, hw_engine *engine) {
    if (self->track && hw_task_get_state(engine, self->driver) == HW_TASK_ENDED) {
        self->driver = hw_task_start(
            engine, &(hw_task_desc){.task = driver, .clock = HW_TASK_SIM_TIME, .user = self});
    }
}

bool service_start(vw_service *self, hw_engine *engine, const sim_track *track,
                   const sim_train_spec *spec, double start_m, bool rolling) {
    *self = (vw_service){
        .track = track, .spec = spec ? *spec : sim_train_spec_for(track), .heading = SIM_FORWARD};
    self->train = sim_train_place(&self->spec, track, start_m);
    /* Rather than creep up to a platform and wait there, start from it. */
    const sim_stop first = sim_next_stop(&self->spec, track, self->train, SIM_FORWARD);
    if (rolling) {
        self->train.speed_mps =
            sim_line_speed_mps(&self->spec, track, self->train, first.distance_m);
    } else if (start_m == 0 && !first.terminus && !first.reverses &&
               first.distance_m < first_platform_m) {
        self->train.distance_m = first.distance_m;
    }
    self->previous_m = self->train.distance_m;
    service_resume(self, engine);
    return self->driver.id != 0;
}

void service_step(vw_service *self, double step_s) {
    if (self->mode == SERVICE_MANUAL) {
        self->controls = (sim_controls){fmax(self->lever, 0), fmax(-self->lever, 0), self->heading};
    } else if (self->dwell_left_s > 0) {
        self->dwell_left_s -= step_s;
        self->controls = (sim_controls){.brake = 1, .direction = self->controls.direction};
    } else {
        self->controls = sim_drive_to(&self->spec, self->track, self->train, self->stop.distance_m);
    }
    const bool under_way =
        self->mode == SERVICE_RUNNING && !sim_has_arrived(self->train, self->stop.distance_m);
    self->previous_m = self->train.distance_m;
    sim_train_step(&self->train, &self->spec, self->track, self->controls, step_s);
    if (under_way && sim_has_arrived(self->train, self->stop.distance_m)) {
        self->dwell_left_s = dwell_s;
    }
}

double service_waited_s(const vw_service *self) {
    return self->dwell_left_s > 0 ? dwell_s - self->dwell_left_s : 0;
}

void service_move_lever(vw_service *self, hw_engine *engine, double change) {
    hw_task_stop(engine, self->driver);
    self->lever = sim_clamp(self->lever + change, -1, 1);
}

void service_reverse(vw_service *self) {
    if (self->mode == SERVICE_MANUAL && fabs(self->train.speed_mps) < 0.1) {
        change_ends(self);
    }
}

double service_distance_m(const vw_service *self, const hw_frame *frame) {
    return sim_lerp(self->previous_m, self->train.distance_m, hw_frame_time(frame)->step_fraction);
}

sim_direction service_lead(const vw_service *self) {
    return self->heading * sim_train_facing(self->track, self->train.distance_m);
}

uint32_t service_leading_car(const vw_service *self) {
    return service_lead(self) == SIM_FORWARD ? 0 : self->spec.car_count - 1;
}

double service_head_m(const vw_service *self, const hw_frame *frame) {
    return service_distance_m(self, frame) +
           (double)self->heading * sim_train_length_m(&self->spec) / 2;
}
