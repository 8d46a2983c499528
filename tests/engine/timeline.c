/* The clocks and fixed steps, and the time given up to starved loaders: both pure. */
#include "engine/update/timeline.h"
#include "engine/pacing/starvation.h"
#include "tests/support/suite.h"

static hw__timeline timeline;
static hw_time now;
static hw_ns clock_ns;

static void start(void) {
    hw__timeline_init(&timeline, &now,
                      &(hw_time_desc){.step_ns = HW_MS(10), .max_frame_ns = HW_MS(250)});
    clock_ns = HW_SECONDS(777);
    ck_assert_uint_eq(hw__timeline_advance(&timeline, &now, clock_ns, 0), 0);
    ck_assert_int_eq(now.real_ns, 0);
}

static uint64_t advance(hw_ns by_ns) {
    clock_ns += by_ns;
    return hw__timeline_advance(&timeline, &now, clock_ns, 0);
}

START_TEST(a_minute_has_the_same_steps_at_every_frame_rate) {
    static const int64_t rates[] = {7, 15, 60, 144, 240, 1001};
    uint64_t steps = 0;
    start();
    for (int64_t frame = 0; frame < 60 * rates[_i]; frame++) {
        steps += advance(HW_SECONDS(frame + 1) / rates[_i] - HW_SECONDS(frame) / rates[_i]);
    }
    ck_assert(steps == 6000 && now.sim_ns == HW_SECONDS(60) && now.step_fraction == 0);
}
END_TEST

START_TEST(pausing_and_scaling_touch_only_simulation_time_and_lose_no_fraction) {
    start();
    ck_assert(advance(HW_MS(25)) == 2 && now.step_fraction == 0.5f);
    timeline.paused = true;
    ck_assert(advance(HW_MS(100)) == 0 && now.paused && now.step_fraction == 0.5f);
    ck_assert(now.real_ns == HW_MS(125) && now.sim_ns == HW_MS(25));
    timeline.paused = false;
    timeline.scale = 0.25;
    for (int i = 0; i < 4000; i++) {
        advance(3);
    }
    ck_assert_int_eq(now.sim_ns, HW_MS(25) + 3000);
}
END_TEST

START_TEST(time_never_runs_backwards_when_a_prediction_is_corrected) {
    start();
    advance(HW_MS(20));
    advance(HW_MS(-5));
    ck_assert(now.real_delta_ns == 0 && now.real_ns == HW_MS(20));
    advance(HW_MS(15));
    ck_assert_int_eq(now.real_ns, HW_MS(30));
}
END_TEST

START_TEST(on_demand_sleep_passes_on_the_clocks_but_is_neither_a_stall_nor_a_step) {
    start();
    const uint64_t steps =
        hw__timeline_advance(&timeline, &now, clock_ns + HW_MS(5020), HW_SECONDS(5));
    ck_assert(steps == 2 && now.real_delta_ns == HW_MS(20) && timeline.dropped_ns == 0);
    ck_assert(now.real_ns == HW_MS(5020) && now.sim_ns == HW_MS(5020));
}
END_TEST

/* Frames of 10 ms, beside a loader that wins `share` of the time and uses all that it is given. */
static double given_up(double share, bool runnable, bool frames_have_idle_time) {
    hw__starvation starvation = {0};
    hw_ns time_ns = 0;
    hw_ns cpu_ns = 0;
    hw_ns given_ns = 0;
    for (int frame = 0; frame < 1000; frame++) {
        if (hw__starvation_is_due(&starvation, time_ns)) {
            hw__starvation_judge(&starvation, time_ns, cpu_ns, runnable);
        }
        const hw_ns gift_ns = hw__starvation_give(&starvation, time_ns, frames_have_idle_time);
        given_ns += gift_ns;
        time_ns += gift_ns + HW_MS(10);
        cpu_ns += gift_ns + HW_MS(10 * share);
    }
    return (double)given_ns / (double)time_ns;
}

START_TEST(frames_give_a_tenth_to_a_starved_loader_and_nothing_otherwise) {
    ck_assert_double_eq_tol(given_up(0.015, true, false), 0.1, 0.002);
    ck_assert(given_up(0.2, true, false) == 0);
    ck_assert(given_up(0, false, false) == 0); /* it waits for a disk */
    ck_assert(given_up(0.015, true, true) == 0);
}
END_TEST

START_TEST(a_cap_on_steps_slows_simulation_time_alone_and_keeps_it_level_with_the_steps) {
    hw__timeline_init(
        &timeline, &now,
        &(hw_time_desc){.step_ns = HW_MS(10), .max_frame_ns = HW_MS(250), .max_steps = 3});
    advance(0);
    ck_assert(advance(HW_MS(35)) == 3 && timeline.dropped_steps == 0);
    ck_assert(advance(HW_MS(100)) == 3 && timeline.dropped_steps == 7);
    ck_assert(now.sim_ns == HW_MS(65) && now.sim_delta_ns == HW_MS(30) &&
              now.step_fraction == 0.5f);
    ck_assert(now.real_ns == HW_MS(135) && timeline.dropped_ns == 0);
    ck_assert_uint_eq(advance(HW_MS(5)), 1); /* no backlog */
}
END_TEST

SUITE(TEST_EACH(a_minute_has_the_same_steps_at_every_frame_rate, 6),
      TEST(pausing_and_scaling_touch_only_simulation_time_and_lose_no_fraction),
      TEST(time_never_runs_backwards_when_a_prediction_is_corrected),
      TEST(on_demand_sleep_passes_on_the_clocks_but_is_neither_a_stall_nor_a_step),
      TEST(frames_give_a_tenth_to_a_starved_loader_and_nothing_otherwise),
      TEST(a_cap_on_steps_slows_simulation_time_alone_and_keeps_it_level_with_the_steps))
