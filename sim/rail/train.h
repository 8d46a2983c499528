/* A train's make-up and its motion along a track, as plain data advanced in fixed steps. */
#pragma once

#include "sim/rail/track.h"

#include <stdint.h>

#define SIM_GRAVITY_MPS2 9.80665

enum { SIM_TRAIN_MAX_CARS = 1024 };

typedef struct sim_car {
    double length_m;        /* over the couplers */
    double bogie_spacing_m; /* between the two pivots */
    double mass_kg;
} sim_car;

typedef struct sim_train_spec {
    sim_car cars[SIM_TRAIN_MAX_CARS]; /* from the front; see sim_train_facing */
    uint32_t car_count;
    double max_effort_n;       /* the pull from rest, until power limits it */
    double power_w;            /* at the wheels */
    double max_brake_n;        /* for the whole train */
    double rolling_resistance; /* as a fraction of the weight */
    double drag_n_per_mps2;    /* air resistance over the square of the speed */
} sim_train_spec;

typedef enum sim_direction { SIM_BACKWARD = -1, SIM_FORWARD = 1 } sim_direction;

typedef struct sim_controls {
    double throttle, brake;  /* 0 to 1 */
    sim_direction direction; /* of the pull: forward is towards greater distances */
} sim_controls;

typedef struct sim_train {
    double distance_m; /* of the train's middle */
    double speed_mps;  /* negative when moving backward */
} sim_train;

/** Where to draw a car: each bogie on the track, and the body on the chord between them. */
typedef struct sim_car_pose {
    sim_vec3 position;                /* the middle of the car, level with the tops of the rails */
    sim_vec3 forward;                 /* unit, from the rear bogie to the front one */
    sim_pose front_bogie, rear_bogie; /* their tangents point forward too */
    double distance_m;                /* of the middle of the car */
} sim_car_pose;

/** A mountain-railway locomotive and five coaches, with enough pull and brakes for the track's
 *  steepest grade and highest limit. A very short track gets fewer coaches. */
sim_train_spec sim_train_spec_for(const sim_track *track);

double sim_train_length_m(const sim_train_spec *spec);
double sim_train_mass_kg(const sim_train_spec *spec);

/** The pull at full throttle. */
double sim_train_effort_n(const sim_train_spec *spec, double speed_mps);

/** Gravity, summed over the cars, along the track: positive pulls towards greater distances. */
double sim_train_gravity_n(const sim_train_spec *spec, const sim_track *track, double distance_m);

/** Rolling and air resistance, as a magnitude. */
double sim_train_resistance_n(const sim_train_spec *spec, double speed_mps);

/** The distances that the train's middle can reach with every car on the leg at `distance_m`. */
sim_stretch sim_train_range(const sim_train_spec *spec, const sim_track *track, double distance_m);

/** Which way the front of the train points: forward on the first leg, and then each way in turn. */
sim_direction sim_train_facing(const sim_track *track, double distance_m);

/** Moves a train that stands at a reversal onto the next leg in `direction`, so that its other end
 *  leads. No car moves. False if it is not on the rails that the two legs share. */
bool sim_train_change_legs(sim_train *train, const sim_train_spec *spec, const sim_track *track,
                           sim_direction direction);

/** A train at rest, as near to `distance_m` as it fits. */
sim_train sim_train_place(const sim_train_spec *spec, const sim_track *track, double distance_m);

/** Advances by one step, of 0.1 s at most. The buffers at each end of a leg stop the train dead. */
void sim_train_step(sim_train *train, const sim_train_spec *spec, const sim_track *track,
                    sim_controls controls, double step_s);

/** The pose of car `index` when the train's middle is at `distance_m`. */
sim_car_pose sim_train_car_pose(const sim_train_spec *spec, const sim_track *track,
                                double distance_m, uint32_t index);
