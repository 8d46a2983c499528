/* The frame, the plan of the line, and queries on a finished track. */
#include "sim/fit/plan.h"

#include "sim/rail/track_data.h"
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#include <stdlib.h>

START_TEST(the_frame_keeps_distances_over_a_long_line_anywhere) {
    /* Lengths of WGS 84 geodesics: the equator across the antimeridian, and two meridians. */
    static const struct {
        sim_lon_lat from, to;
        double length_m;
    } CASES[] = {
        {{160, 0}, {-156, 0}, 4898057.6},
        {{-70, 0}, {-70, -45}, 4984944.4},
        {{20, 45}, {20, 90}, 5017021.4},
    };
    const sim_vec3 ends[2] = {geo_globe_point(CASES[_i].from), geo_globe_point(CASES[_i].to)};
    const geo_frame frame = geo_frame_around(ends, 2);
    const sim_vec3 from = geo_frame_project(&frame, ends[0]);
    ASSERT_NEAR(sim_distance(from, geo_frame_project(&frame, ends[1])) / CASES[_i].length_m, 1,
                5e-4);
    const sim_lon_lat back = geo_frame_position(&frame, from.x, from.z);
    ASSERT_NEAR(back.longitude, CASES[_i].from.longitude, 1e-7);
    ASSERT_NEAR(back.latitude, CASES[_i].from.latitude, 1e-7);
}
END_TEST

START_TEST(x_is_east_and_z_is_south_whichever_way_the_line_runs) {
    const sim_vec3 ends[2] = {geo_globe_point(place(-300, -700)), geo_globe_point(place(300, 700))};
    const geo_frame frame = geo_frame_around(ends, 2);
    const sim_vec3 point = geo_frame_project(&frame, geo_globe_point(place(1000, 500)));
    ASSERT_NEAR(point.x, 1000, 0.3);
    ASSERT_NEAR(point.z, -500, 0.3);
}
END_TEST

START_TEST(a_polygon_becomes_an_even_curve_that_sets_the_limit) {
    sim_vertex vertices[25];
    for (int i = 0; i < 25; i++) { /* anticlockwise from above, 200 m in radius */
        vertices[i] = (sim_vertex){.position = {200 * cos(i * 0.2), 0, -200 * sin(i * 0.2)}};
    }
    sim_track *track = sim_plan_track(&(sim_path){vertices, 25}, 100);
    for (int m = 150; m < 800; m += 7) {
        const sim_pose pose = sim_track_pose(track, m);
        ASSERT_NEAR(1 / pose.curvature_per_m, 200, 8);
        ASSERT_NEAR(sim_length(pose.position), 200, 1.5);
        const sim_vec3 next = sim_track_pose(track, m + 0.01).position;
        ASSERT_NEAR(sim_dot(sim_sub(next, pose.position), pose.tangent), 0.01, 1e-4);
    }
    ASSERT_NEAR(sim_track_limit_mps(track, 400, 400) * 3.6, 60, 1e-9);
    ASSERT_NEAR(sim_distance(sim_track_pose(track, -5).position, vertices[0].position), 0, 1e-6);
    sim_track_destroy(track);
}
END_TEST

START_TEST(a_receiver_wandering_at_a_stop_leaves_no_knot) {
    WRITE_GEOJSON("line.geojson", LINE("0 0 500 0 503 4 498 6 495 1 499 -4 504 -2 501 3 1000 0"));
    const sim_track *track = open_track((sim_world_desc){TRACK("line.geojson")});
    ASSERT_NEAR(sim_track_length_m(track), 1000, 1);
    ASSERT_NEAR(sim_track_limit_mps(track, 0, 1000) * 3.6, 120, 1e-9);
}
END_TEST

START_TEST(queries_agree_with_walking_the_whole_line) {
    const sim_track *track = open_track((sim_world_desc){0});
    const sim_box box = {-7000, 0, 7000, 500};
    const sim_vec3 point = {1234, 0, -567};
    double inside_m = 0;
    double nearest_m = INFINITY;
    for (int m = 0; m < sim_track_length_m(track); m++) {
        const sim_vec3 p = sim_track_pose(track, m).position;
        inside_m += p.x > box.min_x && p.x < box.max_x && p.z > box.min_z && p.z < box.max_z;
        nearest_m = fmin(nearest_m, hypot(p.x - point.x, p.z - point.z));
    }
    double found_m = 0;
    int stretches = 0;
    for (sim_stretch s = {0}; sim_track_next_in_box(track, box, s.end_m, &s); stretches++) {
        found_m += s.end_m - s.start_m;
    }
    ck_assert_int_ge(stretches, 2);
    ck_assert(found_m >= inside_m && found_m < inside_m + 12 * stretches);
    sim_nearest nearest;
    ck_assert(sim_track_nearest(track, point.x, point.z, INFINITY, &nearest));
    ASSERT_NEAR(nearest.offset_m, nearest_m, 0.1);
    ck_assert(!sim_track_nearest(track, point.x, point.z, nearest_m - 1, &nearest));
}
END_TEST

START_TEST(reversing_gives_the_same_railway_from_its_other_end) {
    const sim_track *there = open_track((sim_world_desc){0});
    const sim_track *back = open_track((sim_world_desc){.reverse = true});
    const double length_m = sim_track_length_m(there);
    for (int m = 1; m < length_m; m += 97) {
        const sim_vec3 position = sim_track_pose(back, length_m - m).position;
        ASSERT_NEAR(sim_distance(sim_track_pose(there, m).position, position), 0, 1e-6);
        ck_assert_int_eq(sim_track_structure(there, m), sim_track_structure(back, length_m - m));
    }
    size_t count = 0;
    const sim_station *stations = sim_track_stations(there, &count);
    ck_assert_str_eq(sim_track_stations(back, &count)[0].name, stations[count - 1].name);
}
END_TEST

START_TEST(the_export_covers_the_line_in_short_steps) {
    WRITE_GEOJSON("line.geojson", TAGGED("0 0 1010 0", "\"tunnel\": \"yes\""));
    FILE *file = fopen("line.csv", "w+");
    sim_error error;
    const sim_world *world = open_world((sim_world_desc){TRACK("line.geojson")});
    ck_assert(sim_world_export_track(world, file, &error));
    rewind(file);
    char row[128];
    ck_assert_str_eq(fgets(row, sizeof row, file), "km,lon,lat,ground_m,rail_m,structure\n");
    ck_assert_str_eq(fgets(row, sizeof row, file),
                     "0.000000,9.5000000,46.5000000,0.000,0.700,tunnel\n");
    double km = 0;
    while (fgets(row, sizeof row, file) != NULL) {
        ck_assert_double_le(strtod(row, NULL) - km, 0.025);
        km = strtod(row, NULL);
    }
    ASSERT_NEAR(km, 1.01, 0.001);
    file = freopen("line.csv", "r", file);
    ck_assert(!sim_world_export_track(world, file, &error));
    fclose(file);
}
END_TEST

SUITE(TEST_EACH(the_frame_keeps_distances_over_a_long_line_anywhere, 3),
      TEST(x_is_east_and_z_is_south_whichever_way_the_line_runs),
      TEST(a_polygon_becomes_an_even_curve_that_sets_the_limit),
      TEST(a_receiver_wandering_at_a_stop_leaves_no_knot),
      TEST(queries_agree_with_walking_the_whole_line),
      TEST(reversing_gives_the_same_railway_from_its_other_end),
      TEST(the_export_covers_the_line_in_short_steps))
