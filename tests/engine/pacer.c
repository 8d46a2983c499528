/* The pacer against synthetic displays, with no thread and no clock. */
#include "engine/pacing/pacer.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <math.h>

/* A display, a driver and a program, with true time that the pacer sees only through jitter. */
static struct {
    double hz, reported_hz;
    bool ignores_vsync;
    double jitter_ns;
    hw_ns work_ns;
    hw_pacing pacing;

    hw__pacer pacer;
    uint64_t seed;
    hw_ns now_ns;
    hw_ns clock_offset_ns;
    hw_ns next_show_ns; /* of the frame that is being prepared ahead, if any */
    hw_ns next_sampled_ns;
    hw_ns last_show_ns, last_present_ns;
} rig;

typedef struct figures {
    double fps;
    int missed;
    double worst_error_ms;  /* of the step in animation time */
    double worst_offset_ms; /* of the prediction itself */
    double mean_latency_ms;
} figures;

static hw_ns read_clock(void) {
    const double noise = random_below(&rig.seed, 2001) / 1000.0 - 1;
    return rig.now_ns + rig.clock_offset_ns + (hw_ns)(noise * rig.jitter_ns);
}

static void wait_until(hw_ns seen_ns) {
    rig.now_ns =
        seen_ns - rig.clock_offset_ns > rig.now_ns ? seen_ns - rig.clock_offset_ns : rig.now_ns;
}

static void begin_frame(uint32_t ahead) {
    rig.next_sampled_ns = rig.now_ns;
    rig.next_show_ns = hw__pacer_predict(&rig.pacer, read_clock(), ahead) - rig.clock_offset_ns;
}

static bool present(void) {
    const hw_ns ready_ns = read_clock();
    wait_until(hw__pacer_release_ns(&rig.pacer, rig.now_ns + rig.clock_offset_ns));
    const hw_ns called_ns = rig.now_ns;
    if (hw__pacer_wants_vsync(&rig.pacer) && !rig.ignores_vsync) {
        rig.now_ns =
            (hw_ns)ceil((floor((double)rig.now_ns * rig.hz / 1e9 + 1e-6) + 1) * 1e9 / rig.hz);
    }
    return hw__pacer_presented(
        &rig.pacer,
        &(hw__presented){rig.work_ns, ready_ns, {read_clock(), rig.now_ns - called_ns, 0}});
}

static figures run(int frames) {
    figures result = {0};
    const hw_ns start_ns = rig.now_ns;
    for (int frame = 0; frame < frames; frame++) {
        hw__pacer_configure(&rig.pacer, rig.pacing, rig.reported_hz);
        if (rig.next_show_ns == 0) {
            wait_until(hw__pacer_start_ns(&rig.pacer, rig.now_ns + rig.clock_offset_ns));
            begin_frame(0);
        }
        const hw_ns show_ns = rig.next_show_ns;
        const hw_ns sampled_ns = rig.next_sampled_ns;
        rig.next_show_ns = 0;
        if (hw__pacer_overlaps(&rig.pacer)) {
            begin_frame(1);
        }
        rig.now_ns += rig.work_ns;
        result.missed += present();

        const hw_ns error_ns = show_ns - rig.last_show_ns - (rig.now_ns - rig.last_present_ns);
        result.worst_error_ms = fmax(result.worst_error_ms, fabs((double)error_ns) / 1e6);
        result.worst_offset_ms =
            fmax(result.worst_offset_ms, fabs((double)(show_ns - rig.now_ns)) / 1e6);
        result.mean_latency_ms += (double)(rig.now_ns - sampled_ns) / 1e6 / frames;
        rig.last_show_ns = show_ns;
        rig.last_present_ns = rig.now_ns;
    }
    result.fps = frames * 1e9 / (double)(rig.now_ns - start_ns);
    return result;
}

static void set_up(double hz, double reported_hz) {
    rig.hz = hz;
    rig.reported_hz = reported_hz;
    rig.work_ns = HW_MS(1);
    rig.now_ns = HW_SECONDS(100);
}

static void expect_smooth(double hz) {
    run(300);
    const figures result = run(3000);
    ck_assert_double_eq_tol(result.fps, hz, hz * 1e-4);
    ck_assert_int_eq(result.missed, 0);
    ck_assert_double_lt(result.worst_error_ms, 0.1);
    ck_assert_double_lt(result.worst_offset_ms, 0.5);
}

static const double displays[][2] = {{59.94, 60}, {59.94, 59}, {60, 60}, {75, 75},
                                     {144, 144},  {240, 240},  {60, 0}};

START_TEST(a_millisecond_of_jitter_does_not_reach_the_animation) {
    set_up(displays[_i % 7][0], displays[_i % 7][1]);
    rig.seed = (uint64_t)_i;
    rig.jitter_ns = 1e6;
    expect_smooth(rig.hz);
}
END_TEST

START_TEST(a_change_of_rate_is_followed_whether_or_not_it_is_reported) {
    static const double changes[][3] = {{60, 144, 144}, {144, 60, 60},   {60, 144, 60},
                                        {60, 75, 60},   {75, 59.94, 75}, {60, 120, 60}};
    set_up(changes[_i][0], changes[_i][0]);
    rig.jitter_ns = 0.5e6;
    run(500);
    rig.hz = changes[_i][1];
    rig.reported_hz = changes[_i][2];
    expect_smooth(rig.hz);
}
END_TEST

START_TEST(a_swap_interval_that_is_ignored_is_replaced_by_the_limiter) {
    set_up(60, _i ? 144 : 0);
    rig.ignores_vsync = true;
    expect_smooth(_i ? 144 : 60);
}
END_TEST

START_TEST(steady_overload_is_animated_evenly_and_ends_without_a_burst) {
    set_up(60, 60);
    rig.ignores_vsync = _i;
    run(100);
    rig.work_ns = HW_MS(26);
    run(20);
    const figures slow = run(200);
    ck_assert_double_eq_tol(slow.fps, _i ? 1000.0 / 26 : 30, 0.01);
    ck_assert(slow.missed == 200 && slow.worst_error_ms < 0.1);

    rig.work_ns = HW_MS(1);
    ck_assert_double_le(run(10).fps, 60.01);
    expect_smooth(60);
}
END_TEST

START_TEST(a_clock_that_jumps_a_minute_costs_one_frame) {
    set_up(60, 60);
    rig.ignores_vsync = _i;
    run(300);
    rig.clock_offset_ns += HW_SECONDS(60) + HW_MS(7);
    ck_assert_int_le(run(3).missed, 1);
    const figures after = run(100);
    ck_assert(after.missed == 0 && after.worst_error_ms < 0.1);
    ck_assert_double_eq_tol(after.fps, 60, 0.01);
}
END_TEST

START_TEST(nothing_drifts_in_a_day) {
    enum { FRAMES = 24 * 3600 * 24 };
    set_up(24 / 1.001, 24);
    rig.pacing = (hw_pacing){.mode = _i ? HW_PACING_FIXED : HW_PACING_VSYNC, .rate_hz = 24};
    rig.jitter_ns = _i ? 0 : 1e6;
    run(1000);
    const hw_ns start_ns = rig.now_ns;
    ck_assert_double_lt(run(FRAMES).worst_offset_ms, 0.5);
    ck_assert_double_eq_tol((double)(rig.now_ns - start_ns), _i ? 86400e9 : 86486.4e9, 100);
}
END_TEST

START_TEST(low_latency_fits_a_frame_into_one_refresh_and_overlaps_again_when_it_cannot) {
    set_up(60, 60);
    rig.work_ns = HW_MS(4);
    run(100);
    ck_assert_double_eq_tol(run(100).mean_latency_ms, 33.3, 0.1);

    rig.pacing.low_latency = true;
    run(10);
    const figures quick = run(1000);
    ck_assert(quick.missed == 0 && quick.mean_latency_ms < 11 && quick.worst_error_ms < 0.1);

    rig.work_ns = HW_MS(15);
    run(10);
    ck_assert(hw__pacer_overlaps(&rig.pacer));
    ck_assert_int_eq(run(100).missed, 0);
}
END_TEST

START_TEST(the_low_latency_margin_grows_after_a_miss) {
    set_up(60, 60);
    rig.pacing.low_latency = true;
    run(3000);
    const double before_ms = run(10).mean_latency_ms;
    rig.now_ns += HW_MS(16); /* the thread wakes too late for its refresh */
    ck_assert_int_eq(run(5).missed, 1);
    ck_assert_double_gt(run(10).mean_latency_ms, before_ms + 0.3);
}
END_TEST

SUITE(TEST_EACH(a_millisecond_of_jitter_does_not_reach_the_animation, 5 * COUNT_OF(displays)),
      TEST_EACH(a_change_of_rate_is_followed_whether_or_not_it_is_reported, 6),
      TEST_EACH(a_swap_interval_that_is_ignored_is_replaced_by_the_limiter, 2),
      TEST_EACH(steady_overload_is_animated_evenly_and_ends_without_a_burst, 2),
      TEST_EACH(a_clock_that_jumps_a_minute_costs_one_frame, 2),
      TEST_EACH(nothing_drifts_in_a_day, 2),
      TEST(low_latency_fits_a_frame_into_one_refresh_and_overlaps_again_when_it_cannot),
      TEST(the_low_latency_margin_grows_after_a_miss))
