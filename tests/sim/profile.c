/* Fitting the rail to the ground, and choosing tunnels and viaducts. */
#include "sim/fit/l1_fit.h"

#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

static double slope(double east_m, double north_m) {
    return 500 + 0.04 * east_m + 0.1 * north_m;
}

static double ridge_and_gorge(double east_m, double north_m) {
    return slope(east_m, north_m) + 200 * sim_smoothstep(400, 0, fabs(east_m + 900)) -
           70 * sim_smoothstep(200, 0, fabs(east_m - 900));
}

static double steep(double east_m, double north_m) {
    return 2000 + 5 * (slope(east_m, north_m) - 500);
}

START_TEST(the_fit_finds_the_median_and_obeys_a_constraint) {
    const sim_l1_term terms[] = {
        {0, SIM_L1_VALUE, 1, 1, 1},      {0, SIM_L1_VALUE, 2, 1, 1},   {0, SIM_L1_VALUE, 90, 1, 1},
        {1, SIM_L1_VALUE, 50, 0.5, 0.5}, {0, SIM_L1_SLOPE, 3, 1e5, 0}, {0, SIM_L1_BEND, 0, 1, 1},
    };
    double values[3] = {0};
    sim_l1_fit(values, 3, terms, COUNT_OF(terms));
    ASSERT_NEAR(values[0], 2, 0.01);
    ASSERT_NEAR(values[1], 5, 0.01);
    ASSERT_NEAR(values[2], 8, 0.01);
}
END_TEST

START_TEST(a_ridge_and_a_gorge_are_crossed_without_dragging_the_line) {
    const sim_track *track = sim_world_track(open_line_over(ridge_and_gorge, 0));
    for (int m = 0; m <= 4000; m += 50) {
        ASSERT_NEAR(sim_track_pose(track, m).position.y, slope(m - 2000, 0) + SIM_TRACK_BED_DEPTH_M,
                    4);
    }
    ck_assert_int_eq(sim_track_structure(track, 1100), SIM_TUNNEL);
    ck_assert_int_eq(sim_track_structure(track, 2000), SIM_ON_GROUND);
    ck_assert_int_eq(sim_track_structure(track, 2900), SIM_VIADUCT);
    ASSERT_NEAR(structure_length_m(track, SIM_TUNNEL), 700, 50);
    ASSERT_NEAR(structure_length_m(track, SIM_VIADUCT), 330, 50);
}
END_TEST

START_TEST(the_grade_limit_is_used_but_never_passed) {
    const sim_world *world = open_line_over(steep, 0);
    ASSERT_NEAR(steepest_grade(sim_world_track(world)), 0.0695, 0.0005);
    ASSERT_CONTAINS(sim_world_describe(world)->notices[0], "--max-grade");
    const sim_track *rack = sim_world_track(open_line_over(steep, 25));
    ASSERT_NEAR(steepest_grade(rack), 0.2, 0.002);
    ASSERT_NEAR(structure_length_m(rack, SIM_ON_GROUND), 4000, 1);
    assert_refused((sim_world_desc){.max_grade_percent = -3}, "--max-grade");
}
END_TEST

static double roof(double east_m, double north_m) {
    return slope(0, north_m) - 0.06 * fabs(east_m);
}

START_TEST(a_summit_gets_a_vertical_curve) {
    const sim_track *track = sim_world_track(open_line_over(roof, 0));
    for (int m = 1500; m < 2500; m += 5) {
        ASSERT_NEAR(sim_track_pose(track, m).grade, sim_track_pose(track, m + 5).grade, 5.0 / 500);
    }
    ASSERT_NEAR(sim_track_pose(track, 2000).position.y, 500, 5);
}
END_TEST

START_TEST(tags_overrule_guesses) {
    write_raster("ground.tif", (raster_desc){.height = ridge_and_gorge});
    WRITE_GEOJSON("line.geojson", TAGGED("-2000 0 -200 0", "\"tunnel\": \"no\""),
                  TAGGED("-200 0 -100 0", "\"bridge\": \"viaduct\""), LINE("-100 0 200 0"),
                  TAGGED("200 0 400 0", "\"tunnel\": true"),
                  TAGGED("400 0 2000 0", "\"bridge\": false"));
    const sim_track *track =
        open_track((sim_world_desc){TERRAIN("ground.tif"), .track_path = "line.geojson"});
    ASSERT_NEAR(structure_length_m(track, SIM_VIADUCT), 100, 11);
    ASSERT_NEAR(structure_length_m(track, SIM_TUNNEL), 200, 11);
    ck_assert_int_eq(sim_track_structure(track, 1850), SIM_VIADUCT);
    ck_assert_int_eq(sim_track_structure(track, 2300), SIM_TUNNEL);
}
END_TEST

SUITE(TEST(the_fit_finds_the_median_and_obeys_a_constraint),
      TEST(a_ridge_and_a_gorge_are_crossed_without_dragging_the_line),
      TEST(the_grade_limit_is_used_but_never_passed), TEST(a_summit_gets_a_vertical_curve),
      TEST(tags_overrule_guesses))
