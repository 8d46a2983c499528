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
    const sim_world *world = open_line_over(steep, 7);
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
        open_track((sim_world_desc){TERRAIN("ground.tif"), TRACK("line.geojson")});
    ASSERT_NEAR(structure_length_m(track, SIM_VIADUCT), 100, 11);
    ASSERT_NEAR(structure_length_m(track, SIM_TUNNEL), 200, 11);
    ck_assert_int_eq(sim_track_structure(track, 1850), SIM_VIADUCT);
    ck_assert_int_eq(sim_track_structure(track, 2300), SIM_TUNNEL);
}
END_TEST

/* A line from west to east, over ground that is drawn as heights at places along it. */
static const double (*section)[2];

static double along_section(double east_m, double north_m) {
    size_t i = 0;
    while (section[i + 1][0] < east_m && section[i + 1][0] < 1e6) {
        i++;
    }
    const double t = (east_m - section[i][0]) / (section[i + 1][0] - section[i][0]);
    return sim_lerp(section[i][1], section[i + 1][1], t) + 0.001 * north_m; /* level is water */
}

#define WRITE_SECTION(length_m, ...)                                                               \
    section = (const double[][2]){__VA_ARGS__};                                                    \
    write_raster("ground.tif",                                                                     \
                 (raster_desc){along_section, -1000, -500, (length_m) + 1000, 500, 50})
#define FROM(height_m)                                                                             \
    { -1e6, height_m }
#define ONWARDS(height_m)                                                                          \
    { 1e6, height_m }

static const sim_world *open_section(double max_grade_percent) {
    return open_world((sim_world_desc){TERRAIN("ground.tif"), TRACK("line.geojson"),
                                       .max_grade_percent = max_grade_percent});
}

static double rail_m(const sim_track *track, double distance_m) {
    return sim_track_pose(track, distance_m).position.y;
}

static void assert_even(const sim_track *track, int from_m, double low_m, int to_m, double high_m,
                        sim_structure structure) {
    for (int m = from_m + 200; m < to_m - 200; m += 100) {
        ASSERT_NEAR(rail_m(track, m),
                    sim_lerp(low_m, high_m, (double)(m - from_m) / (to_m - from_m)), 6);
        ck_assert_int_eq(sim_track_structure(track, m), structure);
    }
}

START_TEST(a_tunnel_does_not_climb_to_touch_a_high_valley) {
    static const double VALLEYS_M[] = {1140, 800};
    WRITE_SECTION(20000, FROM(700), {3000, 700}, {6000, 2200}, {10000, VALLEYS_M[_i % 2]},
                  {14000, 2200}, {17000, 730}, ONWARDS(730));
    WRITE_GEOJSON("line.geojson", LINE("0 0 20000 0"));
    assert_even(sim_world_track(open_section(_i < 2 ? 0 : 12)), 3000, 700, 17000, 730, SIM_TUNNEL);
}
END_TEST

START_TEST(a_tagged_tunnel_keeps_between_its_portals_under_a_plateau) {
    WRITE_SECTION(100000, FROM(450), {5000, 450}, {7000, 900}, {93000, 900}, {95000, 320},
                  ONWARDS(320));
    WRITE_GEOJSON("line.geojson", LINE("0 0 5000 0"),
                  TAGGED("5000 0 95000 0", "\"tunnel\": \"yes\""), LINE("95000 0 100000 0"));
    assert_even(sim_world_track(open_section(0)), 5000, 450, 95000, 320, SIM_TUNNEL);
}
END_TEST

START_TEST(a_tagged_tunnel_dips_under_a_valley) {
    WRITE_SECTION(9000, FROM(100), {2000, 100}, {4500, 60}, {7000, 100}, ONWARDS(100));
    WRITE_GEOJSON("line.geojson", LINE("0 0 1000 0"),
                  TAGGED("1000 0 8000 0", "\"tunnel\": \"yes\""), LINE("8000 0 9000 0"));
    ck_assert_double_lt(rail_m(sim_world_track(open_section(0)), 4500), 60);
}
END_TEST

START_TEST(a_viaduct_does_not_dip_to_touch_a_hill) {
    WRITE_SECTION(6000, FROM(600), {2000, 600}, {2500, 400}, {3200, 560}, {4000, 400}, {4500, 620},
                  ONWARDS(620));
    WRITE_GEOJSON("line.geojson", LINE("0 0 2000 0"),
                  TAGGED("2000 0 4500 0", _i ? "\"bridge\": \"yes\"" : ""), LINE("4500 0 6000 0"));
    assert_even(sim_world_track(open_section(0)), 2000, 600, 4500, 620, SIM_VIADUCT);
}
END_TEST

#define WRITE_PASS()                                                                               \
    WRITE_SECTION(16000, FROM(1400), {3000, 1400}, {8000, 1950}, {13000, 1400}, ONWARDS(1400))

static double highest_m(const sim_track *track) {
    double top_m = -INFINITY;
    for (int m = 0; m < sim_track_length_m(track); m += 20) {
        top_m = fmax(top_m, rail_m(track, m));
    }
    return top_m;
}

static void write_winding_line(int length_m) {
    static char metres[8192];
    size_t used = 0;
    for (int m = 0; m <= length_m; m += 50) {
        used += (size_t)snprintf(metres + used, sizeof metres - used, "%s%d %.1f", m ? " " : "", m,
                                 60 * sin(m / 200.0));
    }
    WRITE_GEOJSON("line.geojson", LINE(metres));
}

START_TEST(a_winding_line_climbs_the_pass_that_a_straight_one_goes_under) {
    WRITE_PASS();
    WRITE_GEOJSON("line.geojson", LINE("0 0 16000 0"));
    ck_assert_double_lt(highest_m(sim_world_track(open_section(0))), 1430);
    write_winding_line(16000);
    const sim_track *rack = sim_world_track(open_section(0));
    ASSERT_NEAR(highest_m(rack), 1950, 15);
    ASSERT_NEAR(steepest_grade(rack), 0.11, 0.005);
    ck_assert_double_eq(structure_length_m(rack, SIM_TUNNEL), 0);
    ck_assert_double_le(steepest_grade(sim_world_track(open_section(5))), 0.05);
}
END_TEST

/* On a main line, a step like the one at 13 km is an error of the data. */
START_TEST(a_rack_in_one_place_does_not_loosen_the_limit_in_another) {
    WRITE_SECTION(16000, FROM(500), {1000, 500}, {4000, 1100}, {13000, 1100}, {13100, 1115},
                  ONWARDS(1115));
    write_winding_line(16000);
    const sim_track *track = sim_world_track(open_section(0));
    ASSERT_NEAR(sim_track_pose(track, 2500).grade, 0.195, 0.01);
    for (int m = 12000; m < 16000; m += 20) {
        ck_assert_double_le(sim_track_pose(track, m).grade, 0.04);
    }
}
END_TEST

START_TEST(a_funicular_climbs_but_a_main_line_cut_off_in_a_mountain_does_not) {
    WRITE_SECTION(7000, FROM(500), {4000, 500}, {8000, 2300}, ONWARDS(2300));
    WRITE_GEOJSON("line.geojson", LINE("4000 0 7000 0"));
    assert_even(sim_world_track(open_section(0)), 0, 500, 3000, 1850, SIM_ON_GROUND);
    WRITE_GEOJSON("line.geojson", LINE(_i ? "7000 0 0 0" : "0 0 7000 0"));
    ck_assert_double_lt(highest_m(sim_world_track(open_section(0))), 515);
}
END_TEST

SUITE(TEST_EACH(a_tunnel_does_not_climb_to_touch_a_high_valley, 4),
      TEST(a_tagged_tunnel_keeps_between_its_portals_under_a_plateau),
      TEST(a_tagged_tunnel_dips_under_a_valley),
      TEST_EACH(a_viaduct_does_not_dip_to_touch_a_hill, 2),
      TEST(a_winding_line_climbs_the_pass_that_a_straight_one_goes_under),
      TEST(a_rack_in_one_place_does_not_loosen_the_limit_in_another),
      TEST_EACH(a_funicular_climbs_but_a_main_line_cut_off_in_a_mountain_does_not, 2),
      TEST(the_fit_finds_the_median_and_obeys_a_constraint),
      TEST(a_ridge_and_a_gorge_are_crossed_without_dragging_the_line),
      TEST(the_grade_limit_is_used_but_never_passed), TEST(a_summit_gets_a_vertical_curve),
      TEST(tags_overrule_guesses))
