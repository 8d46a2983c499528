/* Journeys that change direction, and the train that makes them. */
#include "sim/rail/driving.h"
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#define RAIL "\"railway\": \"rail\""

/* Two lines meet at a switch 500 m before a terminus, and again by a loop that goes `loop`. */
static const sim_track *open_junction(const char *loop, sim_world_desc journey) {
    WRITE_GEOJSON("net.geojson", TAGGED("-3000 0 0 0 500 0", RAIL),
                  TAGGED("0 0 -1000 100 -3000 1000", RAIL), TAGGED(loop, RAIL),
                  STATION("-3000 0", "Alpha"), STATION("450 10", "Terminus"),
                  STATION("-3000 1000", "Gamma"));
    journey.track_paths = (const char *[]){"net.geojson"};
    journey.track_count = 1;
    return open_track(journey);
}

#define LONG_LOOP "-3000 0 -20000 0 -22000 2000 -22000 5000 -20000 7000 -16000 7000 -3000 1000"
#define SHORT_LOOP "-3000 0 -6000 0 -6600 600 -6600 1200 -6000 1800 -5000 1800 -3000 1000"

START_TEST(a_route_reverses_only_where_that_is_much_shorter) {
    const sim_world_desc journey = {.from = "Alpha", .to = "Gamma"};
    const sim_track *reversing = open_junction(LONG_LOOP, journey);
    ck_assert_uint_eq(sim_track_leg_count(reversing), 2);
    ASSERT_NEAR(sim_track_leg(reversing, 0).end_m, 3150, 6);
    ASSERT_NEAR(sim_track_length_m(reversing), 6498, 15);
    ck_assert_double_gt(tightest_radius_m(reversing), 100);
    ck_assert_uint_eq(sim_track_leg_count(open_junction(SHORT_LOOP, journey)), 1);
}
END_TEST

START_TEST(a_via_is_called_at_and_a_long_train_clears_the_switch) {
    const sim_track *track = open_junction(
        SHORT_LOOP, (sim_world_desc){.from = "Alpha", VIA("Terminus"), .to = "Gamma"});
    ASSERT_NEAR(sim_track_leg(track, 0).end_m, 3450, 6);
    size_t count = 0;
    ck_assert_str_eq(sim_track_stations(track, &count)[1].name, "Terminus");
    ck_assert_uint_eq(count, 3);
    track = open_junction(LONG_LOOP,
                          (sim_world_desc){.from = "Alpha", .to = "Gamma", .train_length_m = 400});
    ck_assert_double_ge(sim_track_leg(track, 1).retraced_m, 400);
}
END_TEST

START_TEST(a_line_that_turns_back_reverses_there_however_it_is_drawn) {
    static const char *const LINES[] = {
        "-4000 0 0 0 2000 0 0 0 -1000 100 -4000 1500",        /* over the same points */
        "-4000 0 0 0 2000 0 2000 4 0 4 -1000 100 -4000 1500", /* on the other track */
        "-4000 0 2000 0 -1000 100 -4000 1500",                /* sparsely */
    };
    WRITE_GEOJSON("line.geojson", LINE(LINES[_i]));
    const sim_track *track = open_track((sim_world_desc){TRACK("line.geojson")});
    ck_assert_uint_eq(sim_track_leg_count(track), 2);
    ASSERT_NEAR(sim_track_leg(track, 0).end_m, 6000, 10);
    ASSERT_NEAR(sim_track_length_m(track), 12313, 25);
    ck_assert_double_gt(tightest_radius_m(track), 100);
}
END_TEST

START_TEST(a_hairpin_is_no_reversal) {
    WRITE_GEOJSON("line.geojson", LINE("-1000 0 0 0 32 13 45 45 32 77 0 90 -1000 90"));
    ck_assert_uint_eq(sim_track_leg_count(open_track((sim_world_desc){TRACK("line.geojson")})), 1);
}
END_TEST

static const sim_track *open_zigzag(bool reverse) {
    WRITE_GEOJSON("zigzag.geojson", TAGGED("-2000 0 0 0 300 0", RAIL),
                  TAGGED("0 0 -500 50 -1500 200 -1800 230", RAIL),
                  TAGGED("-1500 200 -1000 250 1000 600", RAIL), STATION("-2000 0", "Bottom"),
                  STATION("-800 100", "Middle"), STATION("1000 600", "Top"));
    return open_track((sim_world_desc){TRACK("zigzag.geojson"), .from = "Bottom", .to = "Top",
                                       .reverse = reverse});
}

static void change_legs(sim_train *train, const sim_train_spec *spec, const sim_track *track,
                        sim_direction direction) {
    const double before_m = train->distance_m;
    ck_assert(sim_train_change_legs(train, spec, track, direction));
    ck_assert(sim_train_facing(track, before_m) != sim_train_facing(track, train->distance_m));
    for (uint32_t i = 0; i < spec->car_count; i++) {
        const sim_car_pose before = sim_train_car_pose(spec, track, before_m, i);
        const sim_car_pose after = sim_train_car_pose(spec, track, train->distance_m, i);
        ck_assert_double_lt(sim_distance(before.position, after.position), 0.05);
        ck_assert_double_gt(sim_dot(before.forward, after.forward), 0.9999);
    }
}

START_TEST(a_train_changes_ends_up_a_zigzag_and_down_again_without_a_car_moving) {
    const sim_track *track = open_zigzag(_i == 1);
    const sim_train_spec spec = sim_train_spec_for(track);
    ck_assert_uint_eq(spec.car_count, 6);
    sim_train train = sim_train_place(&spec, track, 0);
    for (sim_direction direction = SIM_FORWARD; direction >= SIM_BACKWARD; direction -= 2) {
        char calls[8] = "";
        sim_stop stop = {0};
        for (size_t n = 0; !stop.terminus && n + 1 < sizeof calls; n++) {
            stop = sim_next_stop(&spec, track, train, direction);
            for (int i = 0; i < 20000 && !sim_has_arrived(train, stop.distance_m); i++) {
                const sim_controls controls = sim_drive_to(&spec, track, train, stop.distance_m);
                sim_train_step(&train, &spec, track, controls, 0.05);
            }
            calls[n] = (stop.reverses ? "<" : stop.station->name)[0];
            if (stop.reverses) {
                change_legs(&train, &spec, track, direction);
            }
        }
        ck_assert_str_eq(calls, (direction == SIM_FORWARD) == (_i == 0) ? "<M<T" : "<M<B");
    }
}
END_TEST

START_TEST(a_train_cannot_change_legs_away_from_the_reversal) {
    const sim_track *track = open_zigzag(false);
    const sim_train_spec spec = sim_train_spec_for(track);
    sim_train train = sim_train_place(&spec, track, 1500);
    ck_assert(!sim_train_change_legs(&train, &spec, track, SIM_FORWARD));
}
END_TEST

SUITE(TEST(a_route_reverses_only_where_that_is_much_shorter),
      TEST(a_via_is_called_at_and_a_long_train_clears_the_switch),
      TEST_EACH(a_line_that_turns_back_reverses_there_however_it_is_drawn, 3),
      TEST(a_hairpin_is_no_reversal),
      TEST_EACH(a_train_changes_ends_up_a_zigzag_and_down_again_without_a_car_moving, 2),
      TEST(a_train_cannot_change_legs_away_from_the_reversal))
