/* Joining pieces, and choosing a route through a network. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#define RAIL "\"railway\": \"rail\""
#define SIDING "\"service\": \"siding\""

static double route_m(const char *from, const char *to) {
    return sim_track_length_m(
        open_track((sim_world_desc){TRACK("net.geojson"), .from = from, .to = to}));
}

START_TEST(shuffled_reversed_and_gapped_pieces_are_joined) {
    WRITE_GEOJSON("net.geojson", LINE("2008 0 3000 0"), LINE("1000 0 0 0"), LINE("3600 0 5000 0"),
                  LINE("1000 0 1500 0 1500 0 2000 0"), LINE("1000 0 1500 0"));
    const sim_track *track = open_track((sim_world_desc){TRACK("net.geojson")});
    ASSERT_NEAR(sim_track_length_m(track), 5000, 1);
    ck_assert_double_gt(sim_track_pose(track, 0).tangent.x, 0.99);
}
END_TEST

/* A stem from the west, which forks into two arms that are each longer than it. */
static void write_fork(void) {
    WRITE_GEOJSON("net.geojson", LINE("-1000 0 0 0 4000 0"), LINE("0 0 2400 700"),
                  TAGGED("-1000 0 -9000 0", SIDING), STATION("-800 20", "Stem"),
                  STATION("3000 -20", "Main"), STATION("2400 710", "Branch"),
                  STATION("0 5000", "Summit"));
}

START_TEST(the_longest_route_avoids_sidings_and_reversals) {
    write_fork();
    ASSERT_NEAR(route_m(NULL, NULL), 5000, 1);
}
END_TEST

START_TEST(named_stations_choose_the_route) {
    write_fork();
    const sim_track *track =
        open_track((sim_world_desc){TRACK("net.geojson"), .from = "branch", .to = "Stem"});
    ASSERT_NEAR(sim_track_length_m(track), 3300, 5);
    size_t count = 0;
    const sim_station *stations = sim_track_stations(track, &count);
    ck_assert_uint_eq(count, 2);
    ck_assert_str_eq(stations[0].name, "Branch");
    ASSERT_NEAR(route_m("Stem", NULL), 4800, 1);
    ASSERT_NEAR(route_m(NULL, "Main"), 4000, 1);
    ASSERT_NEAR(route_m("Main", "Branch"), 3000 + 2 * 150 + 2500, 15);
    assert_refused((sim_world_desc){TRACK("net.geojson"), .from = "Summit"}, "--list");
    assert_refused((sim_world_desc){.from = "Hohsteg", .to = "Hohsteg"}, "two stations");
}
END_TEST

START_TEST(the_list_has_the_stations_of_every_route) {
    write_fork();
    char text[64] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    sim_error error;
    sim_notices notices = {0};
    ck_assert(sim_list_stations(&(sim_world_desc){TRACK("net.geojson")}, file, &notices, &error));
    ASSERT_CONTAINS(notices.lines[0], "left out the station \"Summit\"");
    sim_notices_free(&notices);
    fclose(file);
    ck_assert_str_eq(text, "Branch\nMain\nStem\n");
}
END_TEST

START_TEST(the_longest_route_goes_the_long_way_round_and_a_named_one_does_not) {
    WRITE_GEOJSON("net.geojson", LINE("-3000 0 0 0 4000 0 7000 0"),
                  LINE("0 0 800 600 1400 1400 2600 1400 3200 600 4000 0"),
                  STATION("-3000 0", "West"), STATION("7000 0", "East"));
    ASSERT_NEAR(route_m(NULL, NULL), 11200, 40);
    ASSERT_NEAR(route_m("West", "East"), 10000, 2);
}
END_TEST

START_TEST(a_named_route_prefers_the_main_line_to_a_shorter_siding) {
    WRITE_GEOJSON("net.geojson", LINE("-500 0 0 0 1200 500 2400 0 2900 0"),
                  TAGGED("0 0 2400 0", SIDING), STATION("-500 0", "West"),
                  STATION("2900 0", "East"));
    ASSERT_NEAR(route_m("West", "East"), 3600, 20);
}
END_TEST

START_TEST(parallel_tracks_that_end_together_are_not_one_line) {
    WRITE_GEOJSON("net.geojson", LINE("0 0 3000 0"), LINE("3000 4 500 4"));
    ASSERT_NEAR(route_m(NULL, NULL), 3000, 2);
}
END_TEST

START_TEST(a_ring_a_spiral_and_a_return_trip_are_ridden_as_drawn) {
    WRITE_GEOJSON("net.geojson", LINE("0 0 1000 0 1000 1000"), LINE("1000 1000 0 1000 0 0"));
    ASSERT_NEAR(route_m(NULL, NULL), 4000, 80);
    WRITE_GEOJSON("net.geojson", LINE("-1000 0 0 0 500 0 500 500 0 500 0 0 0 -1000"));
    ASSERT_NEAR(route_m(NULL, NULL), 4000, 80);
    WRITE_GEOJSON("net.geojson", LINE("0 0 1000 0 2000 0 1000 0 0 0"));
    ASSERT_NEAR(route_m(NULL, NULL), 4000, 6);
}
END_TEST

START_TEST(a_ring_is_joined_to_itself) {
    WRITE_GEOJSON("net.geojson", LINE("0 0 1000 0 1000 1000 -1000 1000 -1000 0 0 0"),
                  STATION("500 0", "Alpha"), STATION("-500 0", "Omega"), STATION("0 1000", "Far"));
    ASSERT_NEAR(route_m("Alpha", "Omega"), 1000, 1);
    const sim_track *round = open_track(
        (sim_world_desc){TRACK("net.geojson"), .from = "Alpha", VIA("Far"), .to = "Alpha"});
    ASSERT_NEAR(sim_track_length_m(round), 6000, 90);
    ck_assert_uint_eq(sim_track_leg_count(round), 1);
}

START_TEST(a_stub_at_a_joint_is_no_reversal) {
    WRITE_GEOJSON("net.geojson", LINE("0 0 3000 0"), LINE("3000 0 2996 1 6000 0"),
                  STATION("0 0", "Alpha"), STATION("6000 0", "Beta"));
    ASSERT_NEAR(route_m("Alpha", "Beta"), 6000, 3);
}

START_TEST(a_branch_may_leave_between_two_points) {
    WRITE_GEOJSON("net.geojson", LINE("0 0 6000 0"), LINE("3000 3 4000 100 5000 400"),
                  STATION("0 0", "Alpha"), STATION("5000 400", "Beta"));
    ASSERT_NEAR(route_m("Alpha", "Beta"), 5049, 5);
}

START_TEST(a_break_is_placed) {
    WRITE_GEOJSON("net.geojson", TAGGED("-3000 0 0 0", RAIL), TAGGED("40 0 3000 0", RAIL),
                  STATION("-3000 0", "Alpha"), STATION("3000 0", "Beta"));
    assert_refused((sim_world_desc){TRACK("net.geojson"), .from = "Alpha", .to = "Beta"},
                   "gap of 40 m, from 46.50000 N 9.50000 E");
    assert_noted(open_world((sim_world_desc){TRACK("net.geojson")}), "3.0 km of its 6.0 km");
}

START_TEST(the_other_track_of_a_double_line_is_not_missed) {
    WRITE_GEOJSON("net.geojson", TAGGED("0 0 3000 0", RAIL), TAGGED("3000 4 0 4", RAIL));
    const sim_world *world = open_world((sim_world_desc){TRACK("net.geojson")});
    ck_assert_uint_eq(sim_world_describe(world)->notice_count, 0);
}

START_TEST(names_match_as_they_are_typed) {
    WRITE_GEOJSON("net.geojson", LINE("0 0 9000 0"), STATION("0 0", "Èvre"),
                  STATION("1000 0", "St. Zürberg-Straße"), STATION("4000 0", "Mill"),
                  TAGGED("2000 0", "\"name\": \"東村\", \"name:en\": \"East\""),
                  STATION("9000 0", "Mill"));
    ASSERT_NEAR(route_m("e\u0300vre", "st zurberg strasse"), 1000, 1);
    ASSERT_NEAR(route_m("EVRE", "east"), 2000, 1);
    assert_refused((sim_world_desc){TRACK("net.geojson"), .from = "Evr"}, "mean \"Èvre\"");
    assert_noted(open_world((sim_world_desc){TRACK("net.geojson"), .from = "Evre", .to = "Mill"}),
                 "\"Mill\" is at both");
}

START_TEST(a_route_keeps_to_its_gauge_or_says_that_it_does_not) {
    WRITE_GEOJSON("net.geojson", TAGGED("-500 0 0 0 1200 500 2400 0 2900 0", "\"gauge\": 1435"),
                  TAGGED("0 0 1200 0 2400 0", "\"gauge\": 1000"), STATION("-500 0", "West"),
                  STATION("1200 0", "Narrow"), STATION("2900 0", "East"));
    ASSERT_NEAR(route_m("West", "East"), 3600, 20);
    assert_noted(open_world((sim_world_desc){TRACK("net.geojson"), .from = "West", .to = "Narrow"}),
                 "from 1435 to 1000 mm at 46.50000 N 9.50000 E");
}

SUITE(TEST(a_ring_is_joined_to_itself), TEST(a_stub_at_a_joint_is_no_reversal),
      TEST(a_branch_may_leave_between_two_points), TEST(a_break_is_placed),
      TEST(the_other_track_of_a_double_line_is_not_missed), TEST(names_match_as_they_are_typed),
      TEST(a_route_keeps_to_its_gauge_or_says_that_it_does_not),
      TEST(shuffled_reversed_and_gapped_pieces_are_joined),
      TEST(the_longest_route_avoids_sidings_and_reversals), TEST(named_stations_choose_the_route),
      TEST(the_list_has_the_stations_of_every_route),
      TEST(the_longest_route_goes_the_long_way_round_and_a_named_one_does_not),
      TEST(a_named_route_prefers_the_main_line_to_a_shorter_siding),
      TEST(parallel_tracks_that_end_together_are_not_one_line),
      TEST(a_ring_a_spiral_and_a_return_trip_are_ridden_as_drawn))
