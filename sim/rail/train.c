#include "sim/rail/train.h"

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

sim_train_spec sim_train_spec_for(const sim_track *track) {
    sim_train_spec spec = {
        .cars = {LOCOMOTIVE}, .car_count = 1, .rolling_resistance = 0.002, .drag_n_per_mps2 = 6};
    while (spec.car_count <= COACH_COUNT &&
           sim_train_length_m(&spec) + COACH.length_m < sim_track_length_m(track) / 2) {
        spec.cars[spec.car_count++] = COACH;
    }
    const double mass_kg = sim_train_mass_kg(&spec);
    const double climb_mps2 = SIM_GRAVITY_MPS2 * fmax(steepest_slope(track), 0.07);
    const double full_effort_until_mps = 12;
    spec.max_effort_n = mass_kg * (climb_mps2 + 0.55);
    spec.power_w = spec.max_effort_n * full_effort_until_mps;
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

/* From the middle of the train to the middle of a car. */
static double car_offset_m(const sim_train_spec *spec, uint32_t index) {
    double offset_m = (sim_train_length_m(spec) - spec->cars[index].length_m) / 2;
    for (uint32_t i = 0; i < index; i++) {
        offset_m -= spec->cars[i].length_m;
    }
    return offset_m;
}

double sim_train_effort_n(const sim_train_spec *spec, double speed_mps) {
    const bool power_limited = spec->max_effort_n * fabs(speed_mps) > spec->power_w;
    return power_limited ? spec->power_w / fabs(speed_mps) : spec->max_effort_n;
}

double sim_train_gravity_n(const sim_train_spec *spec, const sim_track *track, double distance_m) {
    double force_n = 0;
    for (uint32_t i = 0; i < spec->car_count; i++) {
        const sim_pose pose = sim_track_pose(track, distance_m + car_offset_m(spec, i));
        force_n -= spec->cars[i].mass_kg * SIM_GRAVITY_MPS2 * pose.tangent.y;
    }
    return force_n;
}

double sim_train_resistance_n(const sim_train_spec *spec, double speed_mps) {
    return spec->rolling_resistance * sim_train_mass_kg(spec) * SIM_GRAVITY_MPS2 +
           spec->drag_n_per_mps2 * speed_mps * speed_mps;
}

sim_stretch sim_train_range(const sim_train_spec *spec, const sim_track *track) {
    const double half_m = sim_train_length_m(spec) / 2;
    return (sim_stretch){half_m, sim_track_length_m(track) - half_m};
}

sim_train sim_train_place(const sim_train_spec *spec, const sim_track *track, double distance_m) {
    const sim_stretch range = sim_train_range(spec, track);
    return (sim_train){.distance_m = sim_clamp(distance_m, range.start_m, range.end_m)};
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

    const double slope = sim_track_pose(track, train->distance_m).tangent.y;
    const double on_map = sqrt(1 - slope * slope);
    train->distance_m += (before_mps + train->speed_mps) / 2 * step_s * on_map;

    const sim_train fitted = sim_train_place(spec, track, train->distance_m);
    if (fitted.distance_m != train->distance_m) {
        *train = fitted;
    }
}

sim_car_pose sim_train_car_pose(const sim_train_spec *spec, const sim_track *track,
                                double distance_m, uint32_t index) {
    const double middle_m = distance_m + car_offset_m(spec, index);
    const double half_m = spec->cars[index].bogie_spacing_m / 2;
    const sim_pose front = sim_track_pose(track, middle_m + half_m);
    const sim_pose rear = sim_track_pose(track, middle_m - half_m);
    return (sim_car_pose){
        .position = sim_mix(rear.position, front.position, 0.5),
        .forward = sim_normalize(sim_sub(front.position, rear.position)),
        .front_bogie = front,
        .rear_bogie = rear,
    };
}
