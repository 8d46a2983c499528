/* The ground around the track, on the generated world. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

enum { SIZE = 35 };

typedef struct tile {
    float height_m[SIZE][SIZE], water[SIZE][SIZE], track_distance_m[SIZE][SIZE];
} tile;

static const double SPACINGS_M[] = {1, 4, 16, 64, 256, 2048};

static void read_tile(sim_ground *ground, double x, double z, double spacing_m, tile *t) {
    const sim_grid grid = {
        x, z, spacing_m, SIZE, &t->height_m[0][0], &t->water[0][0], &t->track_distance_m[0][0]};
    sim_error error;
    ck_assert(sim_ground_read(ground, &grid, &error));
}

static sim_span first_span(const sim_track *track, sim_structure structure) {
    size_t count = 0;
    const sim_span *span = sim_track_spans(track, &count);
    for (; count > 1 && span->structure != structure; count--) {
        span++;
    }
    ck_assert_int_eq(span->structure, structure);
    return *span;
}

static double ground_on_line(sim_ground *ground, const sim_track *track, double distance_m) {
    const sim_vec3 rail = sim_track_pose(track, distance_m).position;
    return ground_at(ground, rail.x, rail.z);
}

START_TEST(the_ground_meets_open_track_and_is_left_alone_at_structures) {
    const sim_world *world = open_world((sim_world_desc){0});
    const sim_track *track = sim_world_track(world);
    sim_ground *ground = sim_ground_open(world);
    size_t count = 0;
    const sim_span *spans = sim_track_spans(track, &count);
    for (size_t i = 0; i < count; i++) {
        for (int m = (int)spans[i].start_m + 3; m < spans[i].end_m - 2; m += 11) {
            const double bed_m = sim_track_pose(track, m).position.y - SIM_TRACK_BED_DEPTH_M;
            ASSERT_NEAR(ground_on_line(ground, track, m),
                        spans[i].structure == SIM_ON_GROUND ? bed_m : sim_track_ground_m(track, m),
                        0.2);
        }
    }
    const double portal_m = first_span(track, SIM_TUNNEL).start_m;
    ck_assert_double_gt(ground_on_line(ground, track, portal_m + 2) -
                            ground_on_line(ground, track, portal_m - 2),
                        9);
    ck_assert_double_gt(structure_length_m(track, SIM_VIADUCT), 100);
    sim_ground_close(ground);
}
END_TEST

START_TEST(no_spacing_buries_open_track) {
    const double spacing_m = SPACINGS_M[_i];
    const sim_world *world = open_world((sim_world_desc){0});
    const sim_track *track = sim_world_track(world);
    const sim_span tunnel = first_span(track, SIM_TUNNEL);
    sim_ground *ground = sim_ground_open(world);
    for (int back_m = 1; back_m < tunnel.start_m; back_m += 1 + back_m / 8) {
        const sim_vec3 rail = sim_track_pose(track, tunnel.start_m - back_m).position;
        const double u = rail.x / spacing_m - floor(rail.x / spacing_m);
        const double v = rail.z / spacing_m - floor(rail.z / spacing_m);
        float h[4];
        const sim_grid cell = {rail.x - u * spacing_m, rail.z - v * spacing_m, spacing_m, 2,
                               .height_m = h};
        sim_error error;
        ck_assert(sim_ground_read(ground, &cell, &error));
        /* The two ways of splitting the cell lie on either side of its bilinear surface. */
        const double plane_m = h[0] + u * (h[1] - h[0]) + v * (h[2] - h[0]);
        const double twist_m = h[0] - h[1] - h[2] + h[3];
        ck_assert_double_lt(plane_m + twist_m * fmin(u, v), rail.y);
        ck_assert_double_lt(plane_m + twist_m * fmax(0, u + v - 1), rail.y);
    }
    sim_ground_close(ground);
}
END_TEST

START_TEST(neighbouring_tiles_agree_exactly) {
    const double spacing_m = SPACINGS_M[_i];
    const sim_world *world = open_world((sim_world_desc){0});
    const sim_track *track = sim_world_track(world);
    const sim_vec3 portal = sim_track_pose(track, first_span(track, SIM_TUNNEL).start_m).position;
    const double x = (floor(portal.x / spacing_m) - 1) * spacing_m;
    const double z = (floor(portal.z / spacing_m) - 16) * spacing_m;
    sim_ground *ground = sim_ground_open(world);
    tile west;
    tile east;
    read_tile(ground, x - 32 * spacing_m, z, spacing_m, &west);
    read_tile(ground, x, z, spacing_m, &east);
    for (int i = 0; i < 3 * SIZE; i++) {
        ck_assert_float_eq(west.height_m[i / 3][32 + i % 3], east.height_m[i / 3][i % 3]);
    }
    sim_ground_close(ground);
}
END_TEST

START_TEST(the_distance_to_the_track_ignores_tunnels) {
    WRITE_GEOJSON("line.geojson", LINE("-1000 0 0 0"), TAGGED("0 0 1000 0", "\"tunnel\": \"yes\""));
    sim_ground *ground = sim_ground_open(open_world((sim_world_desc){TRACK("line.geojson")}));
    tile t;
    read_tile(ground, -200, 0, 10, &t);
    ASSERT_NEAR(t.track_distance_m[3][0], 30, 0.3);
    ck_assert_double_eq(t.track_distance_m[10][0], SIM_GROUND_TRACK_REACH_M);
    ck_assert_double_eq(t.track_distance_m[0][34], SIM_GROUND_TRACK_REACH_M);
    ASSERT_NEAR(t.height_m[0][0], 0, 1e-6);
    ck_assert_float_eq(t.water[20][20], 0);
    sim_error error;
    ck_assert(!sim_ground_read(ground, &(sim_grid){.size = 2}, &error));
    sim_ground_close(ground);
}
END_TEST

START_TEST(the_generated_world_has_a_level_lake_under_high_peaks) {
    sim_ground *ground = sim_ground_open(open_world((sim_world_desc){0}));
    tile t;
    read_tile(ground, -8500, -8500, 500, &t);
    float highest_m = 0;
    int lake_samples = 0;
    for (int i = 0; i < SIZE * SIZE; i++) {
        highest_m = fmaxf(highest_m, t.height_m[i / SIZE][i % SIZE]);
        if (t.water[i / SIZE][i % SIZE] == 1) {
            ck_assert_float_eq(t.height_m[i / SIZE][i % SIZE], 940);
            lake_samples++;
        }
    }
    ck_assert(lake_samples > 5 && highest_m > 3000 && highest_m < 3800);
    sim_ground_close(ground);
}
END_TEST

SUITE(TEST(the_ground_meets_open_track_and_is_left_alone_at_structures),
      TEST_EACH(no_spacing_buries_open_track, COUNT_OF(SPACINGS_M)),
      TEST_EACH(neighbouring_tiles_agree_exactly, COUNT_OF(SPACINGS_M)),
      TEST(the_distance_to_the_track_ignores_tunnels),
      TEST(the_generated_world_has_a_level_lake_under_high_peaks))
