/* The train, and who drives it: a task, or the user. */
#pragma once

#include "sim/rail/driving.h"

#include <headway/task.h>

typedef enum vw_service_mode { SERVICE_RUNNING, SERVICE_WAITING, SERVICE_MANUAL } vw_service_mode;

typedef struct vw_service {
    const sim_track *track; /* NULL: there is no train */
    sim_train_spec spec;
    sim_train train;
    double previous_m;     /* its distance a step ago */
    sim_direction heading; /* along the journey */
    sim_controls controls; /* of the last step */

    vw_service_mode mode;
    sim_stop stop; /* that the driver runs to, or waits at */
    double dwell_left_s;
    double lever; /* the user's, from -1 (full brake) to 1 (full power) */
    hw_task_id driver;
} vw_service;

/** Puts a train (NULL: one that suits the track) on it, at rest or rolling, and starts its driver.
 */
bool service_start(vw_service *self, hw_engine *engine, const sim_track *track,
                   const sim_train_spec *spec, double start_m, bool rolling);

void service_step(vw_service *self, double step_s);

/** How long it has stood at its stop, or zero. */
double service_waited_s(const vw_service *self);

/** Moves the lever, taking over from the driver if need be. */
void service_move_lever(vw_service *self, hw_engine *engine, double change);

/** Changes ends, if the user is driving and the train is at rest. */
void service_reverse(vw_service *self);

/** Hands the train back to the driver. */
void service_resume(vw_service *self, hw_engine *engine);

/** Where the middle of the train is in this frame, between two steps. */
double service_distance_m(const vw_service *self, const hw_frame *frame);

/** Forward if the front of the train leads, and backward if its rear does. */
sim_direction service_lead(const vw_service *self);

uint32_t service_leading_car(const vw_service *self);

/** The distance of the leading end in this frame. */
double service_head_m(const vw_service *self, const hw_frame *frame);
