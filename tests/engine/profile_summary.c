#include "engine/profile/summary.h"

#include "tests/support/suite.h"

#include <stdlib.h>

static hw__histogram histogram;
static hw_allocator allocator;
static hw__reporter reporter;

static hw__profile *create(hw_profile_desc desc) {
    allocator = hw__allocator_or_default(allocator);
    return hw__profile_create(&desc, &allocator, hw__logger_or_default((hw_logger){0}), &reporter,
                              (hw__watched_threads){0});
}

static void assert_within_1_percent(hw_ns found_ns, hw_ns true_ns) {
    ck_assert_int_le(llabs(found_ns - true_ns), true_ns / 100);
}

START_TEST(percentiles_are_within_1_percent_at_every_scale) {
    hw_ns unit_ns = 1;
    for (int i = 0; i < _i; i++) {
        unit_ns *= 7;
    }
    for (hw_ns i = 1000; i > 0; i--) {
        hw__histogram_add(&histogram, 2 * i * unit_ns);
    }
    const hw_percentiles found = hw__histogram_percentiles(&histogram);
    assert_within_1_percent(found.p50_ns, 1000 * unit_ns);
    assert_within_1_percent(found.p95_ns, 1900 * unit_ns);
    assert_within_1_percent(found.p99_ns, 1980 * unit_ns);
    ck_assert_int_eq(found.mean_ns, 1001 * unit_ns);
    ck_assert_int_eq(found.max_ns, 2000 * unit_ns);
}
END_TEST

START_TEST(the_extremes_of_a_duration_fit) {
    hw__histogram_add(&histogram, INT64_MIN);
    hw__histogram_add(&histogram, INT64_MAX);
    const hw_percentiles found = hw__histogram_percentiles(&histogram);
    ck_assert_int_eq(found.p50_ns, 0);
    assert_within_1_percent(found.p99_ns, INT64_MAX);
}
END_TEST

START_TEST(a_summary_has_every_counted_frame_and_every_stall) {
    hw__profile *profile = create((hw_profile_desc){0});
    hw__profile_record(profile, &(hw_frame_stats){.held = true});
    hw__profile_record(profile, &(hw_frame_stats){.held = true, .interval_ns = HW_SECONDS(99)});
    for (int i = 0; i < 1000; i++) {
        const bool stalled = i == 500;
        hw__profile_absorb(profile);
        hw__profile_record(profile, &(hw_frame_stats){.missed = stalled,
                                                      .interval_ns = HW_MS(stalled ? 10010 : 10),
                                                      .latency_ns = HW_MS(20),
                                                      .updater_busy_ns = HW_MS(3),
                                                      .updater_cpu_ns = HW_MS(2),
                                                      .render_busy_ns = HW_MS(4),
                                                      .animation_error_ns = i % 2 ? 50 : -50});
    }
    hw__profile_close(profile);
    hw_stats stats = {0};
    hw__profile_summarise(profile, &stats);
    hw__profile_destroy(profile);
    ck_assert_uint_eq(stats.frames, 1000);
    ck_assert_uint_eq(stats.held_frames, 2);
    ck_assert_uint_eq(stats.missed_frames, 1);
    ck_assert_double_eq_tol(stats.fps, 50, 1e-9);
    assert_within_1_percent(stats.interval.p99_ns, HW_MS(10));
    ck_assert_int_eq(stats.interval.max_ns, HW_MS(10010));
    ck_assert_int_eq(stats.latency.p50_ns, HW_MS(20));
    ck_assert_int_eq(stats.updater_busy.p95_ns, HW_MS(3));
    ck_assert_int_eq(stats.updater_cpu.p95_ns, HW_MS(2));
    ck_assert_int_eq(stats.render_busy.p95_ns, HW_MS(4));
    ck_assert_int_eq(stats.animation_error.mean_ns, 50);
}
END_TEST

START_TEST(the_first_frame_has_no_interval) {
    hw__profile *profile = create((hw_profile_desc){.watchdog_ns = HW_FOREVER});
    hw_stats stats = {0};
    hw__profile_record(profile, &(hw_frame_stats){0});
    hw__profile_summarise(profile, &stats);
    ck_assert_double_eq(stats.fps, 0);
    hw__profile_record(profile, &(hw_frame_stats){.interval_ns = HW_MS(10)});
    hw__profile_summarise(profile, &stats);
    hw__profile_destroy(profile);
    ck_assert_double_eq_tol(stats.fps, 100, 1e-9);
}
END_TEST

static void count_drawers(const hw_frame_stats *stats, void *user) {
    for (uint32_t i = 0; i < stats->drawer_count; i++) {
        *(uint32_t *)user += stats->drawers[i].primitives;
    }
}

START_TEST(the_host_sees_each_frame_with_its_drawers) {
    uint32_t primitives = 0;
    hw__profile *profile =
        create((hw_profile_desc){.on_frame = count_drawers, .user = &primitives});
    const hw_drawer_stats drawers[] = {{"sky", 1, 3}, {"land", 2, 4}};
    hw__profile_record(profile, &(hw_frame_stats){.drawers = drawers, .drawer_count = 2});
    hw__profile_destroy(profile);
    ck_assert_uint_eq(primitives, 7);
}
END_TEST

START_TEST(a_wrong_descriptor_is_refused) {
    const hw_profile_desc wrong[] = {{.watchdog_ns = -1}, {.csv = stdout, .trace = stdout}};
    ck_assert_ptr_null(create(wrong[_i]));
    ck_assert_int_eq(reporter.error.code, HW_ERROR_ARGUMENT);
}
END_TEST

SUITE(TEST_EACH(percentiles_are_within_1_percent_at_every_scale, 12),
      TEST(the_extremes_of_a_duration_fit), TEST(a_summary_has_every_counted_frame_and_every_stall),
      TEST(the_first_frame_has_no_interval), TEST(the_host_sees_each_frame_with_its_drawers),
      TEST_EACH(a_wrong_descriptor_is_refused, 2))
