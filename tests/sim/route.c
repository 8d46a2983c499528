/* Joining pieces, and choosing a route through a network. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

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
    ck_assert(sim_list_stations(&(sim_world_desc){TRACK("net.geojson")}, file, &error));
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

SUITE(TEST(shuffled_reversed_and_gapped_pieces_are_joined),
      TEST(the_longest_route_avoids_sidings_and_reversals), TEST(named_stations_choose_the_route),
      TEST(the_list_has_the_stations_of_every_route),
      TEST(the_longest_route_goes_the_long_way_round_and_a_named_one_does_not),
      TEST(a_named_route_prefers_the_main_line_to_a_shorter_siding),
      TEST(parallel_tracks_that_end_together_are_not_one_line),
      TEST(a_ring_a_spiral_and_a_return_trip_are_ridden_as_drawn))
