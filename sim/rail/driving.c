#include "sim/rail/driving.h"

#define SERVICE_BRAKING_MPS2 0.5
#define MAX_ACCELERATION_MPS2 0.8
#define RESPONSE_S 1.0      /* in which a difference from the wanted speed is made up */
#define LIMIT_FRACTION 0.97 /* of the limit, aimed for */
#define LOOK_STEP_M 20.0
#define ARRIVED_M 0.5
#define BRAKE_ON_M 0.1      /* from the mark */
#define AT_REVERSAL_M 200.0 /* a station this near to a reversal is served there */
#define SAME_STOP_M 5.0     /* stops closer together than this are one */

sim_stop sim_next_stop(const sim_train_spec *spec, const sim_track *track, sim_train train,
                       sim_direction direction) {
    const bool forward = direction == SIM_FORWARD;
    const sim_leg leg = sim_track_leg_at(track, train.distance_m);
    const sim_stretch range = sim_train_range(spec, track, train.distance_m);
    const bool reversal_at_start = leg.index > 0;
    const bool reversal_at_end = leg.index + 1 < sim_track_leg_count(track);
    const bool reverses = forward ? reversal_at_end : reversal_at_start;
    sim_stop end = {forward ? range.end_m : range.start_m, NULL, !reverses, reverses};
    /* It is not worth moving on to the buffers from a station this near to them. */
    const double terminus_m = 2 * sim_train_length_m(spec);

    size_t count = 0;
    const sim_station *stations = sim_track_stations(track, &count);
    for (size_t i = 0; i < count; i++) {
        const sim_station *station = &stations[forward ? i : count - 1 - i];
        const double at_m = station->distance_m;
        const bool at_start = reversal_at_start && at_m < leg.start_m + AT_REVERSAL_M;
        const bool at_end = reversal_at_end && at_m > leg.end_m - AT_REVERSAL_M;
        if (forward ? at_end : at_start) {
            const bool near = fabs(at_m - (forward ? leg.end_m : leg.start_m)) < AT_REVERSAL_M;
            end.station = near ? station : NULL;
            break;
        }
        const double stop_m = sim_clamp(at_m, range.start_m, range.end_m);
        if (!at_start && !at_end && (stop_m - train.distance_m) * (double)direction > SAME_STOP_M) {
            const bool last = i == count - 1 && fabs(end.distance_m - stop_m) < terminus_m;
            return (sim_stop){stop_m, station, !reverses && (last || stop_m == end.distance_m),
                              false};
        }
    }
    return end;
}

double sim_current_limit_mps(const sim_train_spec *spec, const sim_track *track, sim_train train) {
    const double half_m = sim_train_length_m(spec) / 2;
    return sim_track_limit_mps(track, train.distance_m - half_m, train.distance_m + half_m);
}

/* The acceleration that joins and follows the braking curve down to `target_mps` at `ahead_m`. */
static double braking_curve_mps2(double speed_mps, double target_mps, double ahead_m) {
    const double curve_mps = sqrt(target_mps * target_mps + 2 * SERVICE_BRAKING_MPS2 * ahead_m);
    return (curve_mps - speed_mps) / RESPONSE_S - SERVICE_BRAKING_MPS2 * speed_mps / curve_mps;
}

/* The greatest acceleration in `direction` that respects the limits and the stop. */
static double wanted_mps2(const sim_train_spec *spec, const sim_track *track, sim_train train,
                          sim_direction direction, double remaining_m) {
    const double speed_mps = train.speed_mps * (double)direction;
    const double allowed_mps = LIMIT_FRACTION * sim_current_limit_mps(spec, track, train);
    double wanted = fmin(MAX_ACCELERATION_MPS2, (allowed_mps - speed_mps) / RESPONSE_S);
    wanted = fmin(wanted, braking_curve_mps2(speed_mps, 0, remaining_m));

    /* Limits are read in fixed cells of the track, so that each comes steadily nearer. */
    const double head_m = train.distance_m + (double)direction * sim_train_length_m(spec) / 2;
    const double sight_m = pow(fabs(speed_mps) + 2, 2) / (2 * SERVICE_BRAKING_MPS2);
    const int cells = (int)(sight_m / LOOK_STEP_M) + 2;
    for (int i = 0; i < cells; i++) {
        const double start_m = (floor(head_m / LOOK_STEP_M) + i * direction) * LOOK_STEP_M;
        const double end_m = start_m + LOOK_STEP_M;
        const double limit_mps = LIMIT_FRACTION * sim_track_limit_mps(track, start_m, end_m);
        const double ahead_m = direction == SIM_FORWARD ? start_m - head_m : head_m - end_m;
        wanted = fmin(wanted, ahead_m > 0 ? braking_curve_mps2(speed_mps, limit_mps, ahead_m)
                                          : (limit_mps - speed_mps) / RESPONSE_S);
    }
    return wanted;
}

sim_controls sim_drive_to(const sim_train_spec *spec, const sim_track *track, sim_train train,
                          double stop_m) {
    const sim_direction direction = stop_m < train.distance_m ? SIM_BACKWARD : SIM_FORWARD;
    const double remaining_m = fabs(stop_m - train.distance_m);
    const bool moving_away = train.speed_mps * (double)direction < 0;
    if (remaining_m < BRAKE_ON_M || moving_away || sim_has_arrived(train, stop_m)) {
        return (sim_controls){.brake = 1, .direction = direction};
    }
    const double force_n =
        sim_train_mass_kg(spec) * wanted_mps2(spec, track, train, direction, remaining_m) +
        sim_train_resistance_n(spec, train.speed_mps) -
        (double)direction * sim_train_gravity_n(spec, track, train.distance_m);
    return (sim_controls){
        .throttle = sim_clamp(force_n / sim_train_effort_n(spec, train.speed_mps), 0, 1),
        .brake = sim_clamp(-force_n / spec->max_brake_n, 0, 1),
        .direction = direction,
    };
}

double sim_line_speed_mps(const sim_train_spec *spec, const sim_track *track, sim_train train,
                          double stop_m) {
    const double remaining_m = stop_m - train.distance_m;
    const double gravity_n = sim_train_gravity_n(spec, track, train.distance_m);
    double slow_mps = 0, fast_mps = sim_current_limit_mps(spec, track, train);
    while (remaining_m > ARRIVED_M && fast_mps - slow_mps > 0.01) {
        train.speed_mps = (slow_mps + fast_mps) / 2;
        const bool holds = wanted_mps2(spec, track, train, SIM_FORWARD, remaining_m) >= 0 &&
                           sim_train_effort_n(spec, train.speed_mps) + gravity_n >=
                               sim_train_resistance_n(spec, train.speed_mps);
        *(holds ? &slow_mps : &fast_mps) = train.speed_mps;
    }
    return slow_mps;
}

bool sim_has_arrived(sim_train train, double stop_m) {
    return train.speed_mps == 0 && fabs(train.distance_m - stop_m) <= ARRIVED_M;
}
