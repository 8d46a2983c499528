/* Rides that a GPS receiver logged. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#define RADIUS_M 6000.0
#define LEG_M 3000.0

typedef struct receiver {
    double jitter_m, drift_m; /* the error of each fix, and the step of one that wanders */
    int stray_fix;            /* if not 0, it lies a kilometre out */
    int lost_from, lost_to;
} receiver;

static double gaussian(void) {
    static uint64_t state = 1;
    double sum = -6;
    for (int i = 0; i < 12; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        sum += (double)(state >> 40) / (1 << 24);
    }
    return sum;
}

/* A fix each second, along 9 km of a wide curve with three stops of two minutes. */
static const sim_world *open_log(receiver gps) {
    enter_scratch_folder();
    FILE *file = fopen("ride.gpx", "wb");
    fputs("<gpx version='1.1'><trk><trkseg>\n", file);
    double at_m = 0, speed_mps = 0, east_m = 0, north_m = 0;
    for (int second = 1, leg = 1, waited_s = 0; leg <= 3; second++) {
        const double left_m = fmax(leg * LEG_M - at_m, 0);
        speed_mps = fmin(fmin(speed_mps + 0.6, 25), fmin(sqrt(left_m), left_m));
        at_m += speed_mps;
        waited_s += left_m < 0.01;
        leg = 1 + waited_s / 120;
        east_m = 0.97 * east_m + gps.drift_m * gaussian();
        north_m = 0.97 * north_m + gps.drift_m * gaussian();
        const double out_m = (second == gps.stray_fix ? 1000 : 0) + gps.jitter_m * gaussian();
        const double along_m = gps.jitter_m * gaussian();
        const sim_lon_lat fix = place(RADIUS_M * sin(at_m / RADIUS_M) + east_m + along_m,
                                      RADIUS_M * (1 - cos(at_m / RADIUS_M)) + north_m + out_m);
        if (second == gps.lost_from) {
            fputs("</trkseg><trkseg>", file);
        } else if (second < gps.lost_from || second > gps.lost_to) {
            fprintf(file, "<trkpt lon='%.7f' lat='%.7f'/>\n", fix.longitude, fix.latitude);
        }
    }
    fputs("</trkseg></trk></gpx>\n", file);
    fclose(file);
    return open_world((sim_world_desc){TRACK("ride.gpx")});
}

static void assert_smooth(const sim_world *world) {
    const sim_track *track = sim_world_track(world);
    ASSERT_NEAR(sim_track_length_m(track), 3 * LEG_M, 60);
    ck_assert_uint_eq(sim_track_leg_count(track), 1);
    ck_assert_double_gt(tightest_radius_m(track), 250);
}

START_TEST(a_noisy_log_rides_smoothly_through_its_stops) {
    const receiver receivers[] = {{.jitter_m = 3},
                                  {.jitter_m = 8},
                                  {.jitter_m = 0.3, .drift_m = 1.5},
                                  {.jitter_m = 1, .drift_m = 4}};
    assert_smooth(open_log(receivers[_i]));
}

START_TEST(a_stray_fix_is_left_out_and_named) {
    const sim_world *world = open_log((receiver){.jitter_m = 1, .stray_fix = 90});
    assert_smooth(world);
    assert_noted(world, "1 stray point");
}

START_TEST(lost_signal_is_crossed_and_named) {
    const sim_world *world = open_log((receiver){.lost_from = 30, .lost_to = 130});
    ASSERT_NEAR(sim_track_length_m(sim_world_track(world)), 3 * LEG_M, 60);
    /* The gap is a straight chord, so the line bends at each end of it. */
    ck_assert_double_gt(tightest_radius_m(sim_world_track(world)), 100);
    assert_noted(world, "one step of the line is 2.4 km");
}

START_TEST(timed_waypoints_make_a_line_in_order_of_time) {
    write_text("log.gpx",
               "<gpx version='1.1'>"
               "<wpt lon='9.52' lat='46.5'><time>2020-01-01T10:02:00Z</time></wpt>"
               "<wpt lon='9.50' lat='46.5'><time>2020-01-01T10:00:00Z</time></wpt>"
               "<wpt lon='9.51' lat='46.5'><time>2020-01-01T10:01:00Z</time></wpt></gpx>");
    const sim_world *world = open_world((sim_world_desc){TRACK("log.gpx")});
    ASSERT_NEAR(sim_track_length_m(sim_world_track(world)), 1535, 2);
    assert_noted(world, "order of time");
}

START_TEST(a_long_jump_is_named) {
    WRITE_GEOJSON("line.geojson", LINE("-1000 0 -500 0 0 0 159000 0 159500 0"));
    assert_noted(open_world((sim_world_desc){TRACK("line.geojson")}),
                 "159 km long, from 46.50000 N 9.50000 E");
}

SUITE(TEST_EACH(a_noisy_log_rides_smoothly_through_its_stops, 4),
      TEST(a_stray_fix_is_left_out_and_named), TEST(lost_signal_is_crossed_and_named),
      TEST(timed_waypoints_make_a_line_in_order_of_time), TEST(a_long_jump_is_named))
