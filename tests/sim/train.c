/* The train's motion against closed forms, and the driver. */
#include "sim/rail/driving.h"

#include "sim/rail/track_data.h"
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define STEP_S (1.0 / 60)
#define MASS_KG 1e5

static sim_track *made;

static void destroy_track(void) {
    sim_track_destroy(made);
}

/* A straight 20 km, level until `level_m` and then on this grade. */
static const sim_track *ramp(double level_m, double grade) {
    made = sim_track_create(4001, 5);
    for (size_t i = 0; i < made->count; i++) {
        made->x[i] = 5.0 * (double)i;
        made->y[i] = grade * fmax(0, made->x[i] - level_m);
    }
    sim_track_index(made);
    atexit(destroy_track);
    return made;
}

static sim_train_spec frictionless(void) {
    const sim_car car = {.length_m = 20, .bogie_spacing_m = 14, .mass_kg = MASS_KG / 2};
    return (sim_train_spec){.cars = {car, car},
                            .car_count = 2,
                            .max_effort_n = 5e4,
                            .power_w = 5e5,
                            .max_brake_n = 1e5};
}

static sim_train run(sim_train_spec spec, const sim_track *track, double speed_mps,
                     sim_controls controls, int seconds) {
    sim_train train = {10000, speed_mps};
    for (int i = 0; i < seconds * 60; i++) {
        sim_train_step(&train, &spec, track, controls, STEP_S);
    }
    return train;
}

START_TEST(constant_effort_gives_uniform_acceleration) {
    const sim_direction direction = _i == 0 ? SIM_FORWARD : SIM_BACKWARD;
    const sim_train train = run(frictionless(), ramp(0, 0), 0, (sim_controls){1, 0, direction}, 10);
    ASSERT_NEAR(train.speed_mps, (double)direction * 5, 1e-9);
    ASSERT_NEAR(train.distance_m, 10000 + (double)direction * 25, 1e-6);
}
END_TEST

START_TEST(at_full_power_energy_grows_steadily) {
    const sim_train train =
        run(frictionless(), ramp(0, 0), 10, (sim_controls){1, 0, SIM_FORWARD}, 60);
    ASSERT_NEAR(train.speed_mps, sqrt(10 * 10 + 2 * 5e5 * 60 / MASS_KG), 0.01);
}
END_TEST

START_TEST(coasting_downhill_turns_height_into_speed) {
    const sim_track *track = ramp(0, 0.07);
    const sim_train train = run(frictionless(), track, 0, (sim_controls){0}, 60);
    const double fall_m = 0.07 * (10000 - train.distance_m);
    ck_assert(fall_m > 50);
    ASSERT_NEAR(train.speed_mps, -sqrt(2 * SIM_GRAVITY_MPS2 * fall_m), 1e-6);
}
END_TEST

START_TEST(air_resistance_slows_a_train_hyperbolically) {
    sim_train_spec spec = frictionless();
    spec.drag_n_per_mps2 = 50;
    const sim_train train = run(spec, ramp(0, 0), 30, (sim_controls){0}, 100);
    ASSERT_NEAR(train.speed_mps, 30 / (1 + 50 * 30 * 100 / MASS_KG), 0.01);
}
END_TEST

START_TEST(brakes_and_rolling_resistance_stop_a_train_and_do_not_reverse_it) {
    sim_train_spec spec = frictionless();
    spec.rolling_resistance = 0.01;
    const sim_train train = run(spec, ramp(0, 0), 20, (sim_controls){.brake = 0.5}, 60);
    ck_assert(train.speed_mps == 0);
    ASSERT_NEAR(train.distance_m, 10000 + 20 * 20 / (2 * (0.5 + 0.01 * SIM_GRAVITY_MPS2)), 0.01);
}
END_TEST

START_TEST(gravity_acts_on_each_car_where_it_stands) {
    const sim_train_spec spec = frictionless();
    ASSERT_NEAR(sim_train_gravity_n(&spec, ramp(10000, 0.07), 10000),
                -MASS_KG / 2 * SIM_GRAVITY_MPS2 * sin(atan(0.07)), 1e-3);
}
END_TEST

START_TEST(the_buffers_keep_every_car_on_the_track) {
    const sim_direction direction = _i == 0 ? SIM_FORWARD : SIM_BACKWARD;
    const sim_train train =
        run(frictionless(), ramp(0, 0), 0, (sim_controls){1, 0, direction}, 600);
    ck_assert(train.speed_mps == 0 && train.distance_m == (_i == 0 ? 19980 : 20));
}
END_TEST

START_TEST(a_car_stands_on_its_bogies) {
    const sim_train_spec spec = frictionless();
    const sim_car_pose last = sim_train_car_pose(&spec, ramp(0, 0), 500, 1);
    ASSERT_NEAR(last.position.x, 490, 1e-9);
    ASSERT_NEAR(last.front_bogie.position.x - last.rear_bogie.position.x, 14, 1e-9);
    ASSERT_NEAR(last.forward.x, 1, 1e-9);
}
END_TEST

static void drive(sim_train *train, const sim_track *track, double stop_m, double step_s) {
    const sim_train_spec spec = sim_train_spec_for(track);
    double over_limit_mps = -INFINITY;
    for (int i = 0; i < 2000 / step_s && !sim_has_arrived(*train, stop_m); i++) {
        sim_train_step(train, &spec, track, sim_drive_to(&spec, track, *train, stop_m), step_s);
        over_limit_mps = fmax(over_limit_mps,
                              fabs(train->speed_mps) - sim_current_limit_mps(&spec, track, *train));
    }
    ck_assert_double_le(over_limit_mps, 0);
    for (int i = 0; i < 100; i++) {
        sim_train_step(train, &spec, track, sim_drive_to(&spec, track, *train, stop_m), step_s);
    }
    ck_assert(train->speed_mps == 0);
    ASSERT_NEAR(train->distance_m, stop_m, 0.2);
}

START_TEST(the_driver_stops_at_the_mark_uphill_and_downhill) {
    const sim_track *track = ramp(0, _i < 2 ? 0.07 : 0.25);
    const double step_s = _i % 2 == 0 ? STEP_S : 0.1;
    sim_train train = {.distance_m = 1000};
    drive(&train, track, 5000, step_s);
    drive(&train, track, 1000, step_s);
}
END_TEST

START_TEST(a_return_trip_calls_at_every_station_within_the_limits) {
    const sim_track *track = open_track((sim_world_desc){0});
    const sim_train_spec spec = sim_train_spec_for(track);
    size_t count = 0;
    const sim_station *stations = sim_track_stations(track, &count);
    sim_train train = sim_train_place(&spec, track, stations[0].distance_m);
    for (size_t call = 1; call < 2 * count - 1; call++) {
        const bool outward = call < count;
        const size_t expected = outward ? call : 2 * count - 2 - call;
        const sim_stop stop =
            sim_next_stop(&spec, track, train, outward ? SIM_FORWARD : SIM_BACKWARD);
        ck_assert_str_eq(stop.station->name, stations[expected].name);
        ck_assert(stop.terminus == (expected == 0 || expected == count - 1));
        drive(&train, track, stop.distance_m, 0.05);
    }
}
END_TEST

START_TEST(a_line_without_stations_is_driven_to_its_end) {
    WRITE_GEOJSON("line.geojson", LINE(_i == 0 ? "0 0 110 0" : "0 0 3000 0 3040 40 3040 900"));
    const sim_track *track = open_track((sim_world_desc){TRACK("line.geojson")});
    const sim_train_spec spec = sim_train_spec_for(track);
    sim_train train = sim_train_place(&spec, track, 0);
    const sim_stop stop = sim_next_stop(&spec, track, train, SIM_FORWARD);
    ck_assert(stop.terminus && stop.station == NULL && stop.distance_m > train.distance_m + 50);
    drive(&train, track, stop.distance_m, STEP_S);
}
END_TEST

SUITE(TEST_EACH(constant_effort_gives_uniform_acceleration, 2),
      TEST(at_full_power_energy_grows_steadily), TEST(coasting_downhill_turns_height_into_speed),
      TEST(air_resistance_slows_a_train_hyperbolically),
      TEST(brakes_and_rolling_resistance_stop_a_train_and_do_not_reverse_it),
      TEST(gravity_acts_on_each_car_where_it_stands),
      TEST_EACH(the_buffers_keep_every_car_on_the_track, 2), TEST(a_car_stands_on_its_bogies),
      TEST_EACH(the_driver_stops_at_the_mark_uphill_and_downhill, 4),
      TEST(a_return_trip_calls_at_every_station_within_the_limits),
      TEST_EACH(a_line_without_stations_is_driven_to_its_end, 2))
