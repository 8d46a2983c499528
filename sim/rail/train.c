#include "sim/rail/train.h"

#define SPARE_MPS2 0.3 /* left over at the highest limit, on the level */

enum { COACH_COUNT = 5 };

static const sim_car LOCOMOTIVE = {.length_m = 16, .bogie_spacing_m = 9, .mass_kg = 62e3};
static const sim_car COACH = {.length_m = 17, .bogie_spacing_m = 11.5, .mass_kg = 20e3};

static double steepest_slope(const sim_track *track) {
    const double interval_m = 25;
    const size_t count = (size_t)(sim_track_length_m(track) / interval_m);
    double steepest = 0;
    for (size_t i = 0; i <= count; i++) {
        steepest = fmax(steepest, fabs(sim_track_pose(track, (double)i * interval_m).tangent.y));
    }
    return steepest;
}

static double highest_limit_mps(const sim_track *track) {
    const double interval_m = 100;
    const size_t count = (size_t)(sim_track_length_m(track) / interval_m);
    double highest_mps = 0;
    for (size_t i = 0; i <= count; i++) {
        const double at_m = (double)i * interval_m;
        highest_mps = fmax(highest_mps, sim_track_limit_mps(track, at_m, at_m));
    }
    return highest_mps;
}

/* A train has room to move, and fits on the rails that two legs share. */
static double longest_train_m(const sim_track *track) {
    double longest_m = sim_track_length_m(track) / 2;
    for (size_t i = 1; i < sim_track_leg_count(track); i++) {
        longest_m = fmin(longest_m, sim_track_leg(track, i).retraced_m);
    }
    return longest_m;
}

sim_train_spec sim_train_spec_for(const sim_track *track) {
    sim_train_spec spec = {
        .cars = {LOCOMOTIVE}, .car_count = 1, .rolling_resistance = 0.002, .drag_n_per_mps2 = 6};
    while (spec.car_count <= COACH_COUNT &&
           sim_train_length_m(&spec) + COACH.length_m < longest_train_m(track)) {
        spec.cars[spec.car_count++] = COACH;
    }
    const double mass_kg = sim_train_mass_kg(&spec);
    const double climb_mps2 = SIM_GRAVITY_MPS2 * fmax(steepest_slope(track), 0.07);
    const double full_effort_until_mps = 12;
    spec.max_effort_n = mass_kg * (climb_mps2 + 0.55);
    const double top_mps = highest_limit_mps(track);
    const double at_top_n = sim_train_resistance_n(&spec, top_mps) + mass_kg * SPARE_MPS2;
    spec.power_w = fmax(spec.max_effort_n * full_effort_until_mps, at_top_n * top_mps);
    spec.max_brake_n = mass_kg * (climb_mps2 + 0.9);
    return spec;
}

double sim_train_length_m(const sim_train_spec *spec) {
    double length_m = 0;
    for (uint32_t i = 0; i < spec->car_count; i++) {
        length_m += spec->cars[i].length_m;
    }
    return length_m;
}

double sim_train_mass_kg(const sim_train_spec *spec) {
    double mass_kg = 0;
    for (uint32_t i = 0; i < spec->car_count; i++) {
        mass_kg += spec->cars[i].mass_kg;
    }
    return mass_kg;
}

double sim_train_effort_n(const sim_train_spec *spec, double speed_mps) {
    const bool power_limited = spec->max_effort_n * fabs(speed_mps) > spec->power_w;
    return power_limited ? spec->power_w / fabs(speed_mps) : spec->max_effort_n;
}

double sim_train_gravity_n(const sim_train_spec *spec, const sim_track *track, double distance_m) {
    const double facing = sim_train_facing(track, distance_m);
    double front_m = sim_train_length_m(spec) / 2; /* of a car, from the middle of the train */
    double force_n = 0;
    for (uint32_t i = 0; i < spec->car_count; i++) {
        const double offset_m = front_m - spec->cars[i].length_m / 2;
        const sim_pose pose = sim_track_pose(track, distance_m + facing * offset_m);
        front_m -= spec->cars[i].length_m;
        force_n -= spec->cars[i].mass_kg * SIM_GRAVITY_MPS2 * pose.tangent.y;
    }
    return force_n;
}

double sim_train_resistance_n(const sim_train_spec *spec, double speed_mps) {
    return spec->rolling_resistance * sim_train_mass_kg(spec) * SIM_GRAVITY_MPS2 +
           spec->drag_n_per_mps2 * speed_mps * speed_mps;
}

sim_stretch sim_train_range(const sim_train_spec *spec, const sim_track *track, double distance_m) {
    const sim_leg leg = sim_track_leg_at(track, distance_m);
    const double half_m = fmin(sim_train_length_m(spec), leg.end_m - leg.start_m) / 2;
    return (sim_stretch){leg.start_m + half_m, leg.end_m - half_m};
}

sim_direction sim_train_facing(const sim_track *track, double distance_m) {
    return sim_track_leg_at(track, distance_m).index % 2 == 0 ? SIM_FORWARD : SIM_BACKWARD;
}

sim_train sim_train_place(const sim_train_spec *spec, const sim_track *track, double distance_m) {
    const sim_stretch range = sim_train_range(spec, track, distance_m);
    return (sim_train){.distance_m = sim_clamp(distance_m, range.start_m, range.end_m)};
}

bool sim_train_change_legs(sim_train *train, const sim_train_spec *spec, const sim_track *track,
                           sim_direction direction) {
    const size_t later =
        sim_track_leg_at(track, train->distance_m).index + (direction == SIM_FORWARD);
    if (later == 0 || later == sim_track_leg_count(track)) {
        return false;
    }
    const sim_leg leg = sim_track_leg(track, later);
    const double length_m = sim_train_length_m(spec);
    const double tail_m = fabs(leg.start_m - train->distance_m) + length_m / 2;
    /* A train too long for the shared rails still changes ends, once it can go no farther. */
    if (tail_m > fmax(leg.retraced_m, length_m + 1)) {
        return false;
    }
    const double mirrored_m = 2 * leg.start_m - train->distance_m;
    const sim_leg onto = sim_track_leg(track, later - (direction == SIM_BACKWARD));
    *train = sim_train_place(spec, track, sim_clamp(mirrored_m, onto.start_m, onto.end_m - 1e-3));
    return true;
}

void sim_train_step(sim_train *train, const sim_train_spec *spec, const sim_track *track,
                    sim_controls controls, double step_s) {
    const double before_mps = train->speed_mps;
    const double pull_n = (double)controls.direction * sim_clamp(controls.throttle, 0, 1) *
                              sim_train_effort_n(spec, before_mps) +
                          sim_train_gravity_n(spec, track, train->distance_m);
    const double friction_n = sim_clamp(controls.brake, 0, 1) * spec->max_brake_n +
                              sim_train_resistance_n(spec, before_mps);

    /* Friction takes speed away but never turns it round, which also holds a standing train. */
    const double mps_per_n = step_s / sim_train_mass_kg(spec);
    const double free_mps = before_mps + pull_n * mps_per_n;
    const double lost_mps = friction_n * mps_per_n;
    train->speed_mps = free_mps - sim_clamp(free_mps, -lost_mps, lost_mps);

    const sim_stretch range = sim_train_range(spec, track, train->distance_m);
    const double slope = sim_track_pose(track, train->distance_m).tangent.y;
    const double on_map = sqrt(1 - slope * slope);
    train->distance_m += (before_mps + train->speed_mps) / 2 * step_s * on_map;
    if (train->distance_m < range.start_m || train->distance_m > range.end_m) {
        *train =
            (sim_train){.distance_m = sim_clamp(train->distance_m, range.start_m, range.end_m)};
    }
}

static sim_pose bogie_pose(const sim_track *track, double distance_m, double facing) {
    sim_pose pose = sim_track_pose(track, distance_m);
    pose.tangent = sim_scale(pose.tangent, facing);
    pose.grade *= facing;
    pose.curvature_per_m *= facing;
    return pose;
}

sim_car_pose sim_train_car_pose(const sim_train_spec *spec, const sim_track *track,
                                double distance_m, uint32_t index) {
    const double facing = sim_train_facing(track, distance_m);
    double offset_m = (sim_train_length_m(spec) - spec->cars[index].length_m) / 2;
    for (uint32_t i = 0; i < index; i++) {
        offset_m -= spec->cars[i].length_m;
    }
    const double middle_m = distance_m + facing * offset_m;
    const double half_m = facing * spec->cars[index].bogie_spacing_m / 2;
    const sim_pose front = bogie_pose(track, middle_m + half_m, facing);
    const sim_pose rear = bogie_pose(track, middle_m - half_m, facing);
    return (sim_car_pose){
        .position = sim_mix(rear.position, front.position, 0.5),
        .forward = sim_normalize(sim_sub(front.position, rear.position)),
        .front_bogie = front,
        .rear_bogie = rear,
        .distance_m = middle_m,
    };
}
