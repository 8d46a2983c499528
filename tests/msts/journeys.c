/* From the user's choice to the track that a train rides, and the ground under it. */
#include "sim/msts/ground.h"
#include "sim/msts/journey.h"
#include "sim/msts/way_track.h"
#include "sim/rail/track_data.h"
#include "tests/msts/route_fixture.h"

#include <stdio.h>

static const msts_route *route;
static msts_journey journey;
static sim_track *track;

static void open_sample(void) {
    make_sample(UTF8_TEXT);
    route = open_route(ROUTE);
}

static bool plan(msts_journey_desc desc) {
    free(journey.way.steps);
    return msts_plan_journey(route, &desc, &journey, &failure);
}

static void lay_track(msts_track_desc desc) {
    sim_track_destroy(track);
    desc.way = &journey.way;
    track = msts_track_along(route, &desc);
}

static void assert_stations(const char *expected) {
    char text[256] = "";
    for (size_t i = 0; i < track->station_count; i++) {
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s %.0f;",
                 track->stations[i].name, track->stations[i].distance_m);
    }
    ck_assert_str_eq(text, expected);
}

static double limit_kmh(double distance_m) {
    return 3.6 * sim_track_limit_mps(track, distance_m, distance_m);
}

START_TEST(a_path_is_found_by_any_form_of_its_name) {
    static const char *const NAMES[] = {"main", "MAIN.pat", ROUTE "/Paths/Main.PAT",
                                        ROUTE "/Paths/main"};
    open_sample();
    ASSERT_OK(plan((msts_journey_desc){.path = NAMES[_i]}));
    ASSERT_NEAR(msts_way_length_m(&journey.way), 1580, 0.01);
    ASSERT_REFUSED(plan((msts_journey_desc){.path = "other"}), "\"other\" is missing; install");
}
END_TEST

START_TEST(the_track_has_the_rails_top_the_platforms_and_the_posts_that_face_it) {
    open_sample();
    ASSERT_OK(plan((msts_journey_desc){.path = "main"}));
    lay_track((msts_track_desc){0});
    assert_at(sim_track_pose(track, 100).position, 0, GROUND_M + 0.3, -790);
    assert_stations("Alpha 60;Beta 1440;");
    ASSERT_NEAR(limit_kmh(780), 72, 0.01);
    ASSERT_NEAR(limit_kmh(800), 32, 0.01);
    ASSERT_NEAR(limit_kmh(1500), 32, 0.01);

    ASSERT_OK(plan((msts_journey_desc){.path = "main", .reverse = true}));
    lay_track((msts_track_desc){.max_speed_mps = 15, .stops = (uint32_t[]){3}, .stop_count = 1});
    assert_stations("Beta 140;");
    ASSERT_NEAR(limit_kmh(730), 54, 0.01);
    ASSERT_NEAR(limit_kmh(750), 18, 0.01);
}
END_TEST

START_TEST(a_reversal_moves_on_until_the_train_clears_the_switch) {
    open_sample();
    for (int train_m = 100; train_m <= 400; train_m += 300) {
        ASSERT_OK(plan((msts_journey_desc){.path = "shunt"}));
        msts_make_room_to_reverse(&route->database, &journey.way, train_m);
        lay_track((msts_track_desc){0});
        ck_assert_uint_eq(sim_track_leg_count(track), 2);
        ASSERT_NEAR(sim_track_leg(track, 1).start_m, train_m == 100 ? 600 : 700, 2.1);
        ck_assert_double_ge(sim_track_leg(track, 1).retraced_m, train_m - 2);
    }
}
END_TEST

START_TEST(stations_are_joined_over_the_database) {
    open_sample();
    ASSERT_OK(plan((msts_journey_desc){.stations = {"alpha", "GAMMA", .train_length_m = 40}}));
    lay_track((msts_track_desc){0});
    assert_stations("Alpha 45;Gamma 865;");

    /* The switch trails from Beta, so the train must reverse beyond it. */
    ASSERT_OK(plan((msts_journey_desc){.stations = {"Beta", "Gamma", .train_length_m = 80}}));
    lay_track((msts_track_desc){0});
    ck_assert_uint_eq(sim_track_leg_count(track), 2);
    ASSERT_NEAR(sim_track_leg(track, 1).start_m, 60 + 850 + 100, 2.1);
    ck_assert_str_eq(track->stations[track->station_count - 1].name, "Gamma");

    ASSERT_OK(plan((msts_journey_desc){
        .stations = {"Beta", "Gamma", (const char *[]){"Alpha"}, .via_count = 1}}));
    lay_track((msts_track_desc){0});
    ck_assert_str_eq(track->stations[1].name, "Alpha");
    ASSERT_REFUSED(plan((msts_journey_desc){.stations = {"Alpha", .to = "Gama"}}),
                   "mean \"Gamma\"");
}
END_TEST

START_TEST(the_default_is_the_longest_path_with_scenery_or_else_the_longest_run) {
    open_sample();
    ASSERT_OK(plan((msts_journey_desc){0}));
    ck_assert_str_eq(journey.path->name, "Main.PAT");
    ck_assert(remove(WORLD_FILE) == 0 && remove(TERRAIN_FILE ".t") == 0);
    route = open_route(ROUTE);
    ASSERT_OK(plan((msts_journey_desc){0}));
    ck_assert_ptr_null(journey.path);
    ASSERT_NEAR(msts_way_length_m(&journey.way), 1600, 0.01);
}
END_TEST

START_TEST(an_activity_names_no_path_outside_the_root) {
    open_sample();
    msts_activity activity;
    ASSERT_OK(msts_open_activity(route, "EARLY", &activity, &failure));
    ASSERT_OK(plan((msts_journey_desc){.activity = &activity}));
    ASSERT_NEAR(msts_way_length_m(&journey.way), 1580, 0.01);
    char *whole = msts_os_absolute(ROUTE "/Paths/Main");
    activity.path = whole;
    ASSERT_REFUSED(plan((msts_journey_desc){.activity = &activity}), "is missing");
    free(whole);
    msts_activity_free(&activity);
}
END_TEST

START_TEST(a_plain_meets_the_terrain_and_its_neighbours_and_lies_under_the_track) {
    test_enter_scratch_folder();
    write_sample(BINARY, 2);
    ck_assert_int_eq(remove(ROUTE "/Tiles/-11C3C87C.t"), 0);
    route = open_route(ROUTE);
    msts_terrain terrain;
    const msts_ground_source real = {route->terrain_files.items, &terrain};
    ASSERT_OK(msts_read_terrain(real.file->file, &terrain, &failure));
    const msts_pieces pieces = msts_cut_track(route);
    msts_ground north = msts_build_ground(
        &(msts_ground_desc){{TILE_X, TILE_Z + 1}, .around[2][1] = real, .track = pieces});
    msts_ground beside = msts_build_ground(
        &(msts_ground_desc){{TILE_X + 1, TILE_Z + 1}, .around[2][0] = real, .track = pieces});
    const double east = beside.corner.x, south = north.corner.z + MSTS_TILE_M;
    ASSERT_NEAR(msts_ground_height_m(&north, east - 128, south), 70, 0.1); /* on the ridge */
    for (int i = 0; i <= 32; i++) {
        const double z = south - 64 * i;
        ASSERT_NEAR(msts_ground_height_m(&north, east, z), msts_ground_height_m(&beside, east, z),
                    0.01);
        ASSERT_NEAR(msts_ground_height_m(&north, east - 1024, z), GROUND_M - 0.25,
                    i < 25 ? 0.01 : 5);
    }
    msts_ground_free(&north);
    msts_ground_free(&beside);
    msts_terrain_free(&terrain);
    free(pieces.items);
}
END_TEST

SUITE(TEST_EACH(a_path_is_found_by_any_form_of_its_name, 4),
      TEST(the_track_has_the_rails_top_the_platforms_and_the_posts_that_face_it),
      TEST(a_reversal_moves_on_until_the_train_clears_the_switch),
      TEST(stations_are_joined_over_the_database),
      TEST(the_default_is_the_longest_path_with_scenery_or_else_the_longest_run),
      TEST(an_activity_names_no_path_outside_the_root),
      TEST(a_plain_meets_the_terrain_and_its_neighbours_and_lies_under_the_track))
