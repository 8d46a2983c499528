/* The benchmark's arithmetic, on made-up runs. */
#include "tools/bench/result.h"

#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

START_TEST(a_value_that_is_infinite_counts_in_a_percentile) {
    double values[] = {INFINITY, 4, 1, 3};
    ck_assert_double_eq(percentile(values, 4, 0), 1);
    ck_assert_double_eq(percentile(values, 4, 50), 3);
    ck_assert_double_infinite(percentile(values, 4, 95));
    ck_assert_double_nan(percentile(values, 0, 50));
}
END_TEST

START_TEST(a_stall_counts_every_refresh_that_it_missed) {
    static recording record = {.warm_up_frames = 1};
    const int presents_ms[] = {0, 500, 510, 521, 560, 570, 580, 590, 600};
    for (size_t i = 0; i < COUNT_OF(presents_ms); i++) {
        const hw_ns present_ns = HW_MS(presents_ms[i]);
        record.frames[record.frame_count++] =
            (frame_times){.input_ns = present_ns - HW_MS(7), .present_ns = present_ns};
    }
    ck_assert_double_eq(missed_refreshes_pct(&record, 100), 30);
    ck_assert_double_eq(frame_percentile_ms(&record, 99), 39);
    ck_assert_double_eq(mean_frame_ms(&record), 100.0 / 7);
    ck_assert_double_eq(median_latency_ms(&record), 7);
}
END_TEST

static char turns[16];

static void take_turn(trial *run, const char *letter, double cost) {
    run->cost = cost;
    run->figures[MISSED_PCT] = cost;
    turns[strlen(turns)] = *letter;
}

static void uneven(trial *run) {
    static const double costs[] = {9, 1, 2};
    static int round;
    take_turn(run, "a", costs[round++]);
}

static void steady(trial *run) {
    take_turn(run, "b", 6);
}

static bool never(const result *found) {
    return !found;
}

START_TEST(entrants_take_turns_and_are_judged_by_their_medians) {
    const scenario race = {.name = "race",
                           .rounds = 3,
                           .entrants = {{.run = uneven}, {.run = steady}},
                           .target_ratio = _i == 1 ? 3.1 : 3,
                           .holds = _i == 2 ? never : NULL};
    result found = {.scenario = &race};
    session all = {.results = &found, .count = 1};
    session_run(&all);
    ck_assert_str_eq(turns, "ababab");
    ck_assert_double_eq(found.ratio, 3);
    ck_assert_double_eq(found.standings[OURS].highest, 9);
    ck_assert_double_eq(found.standings[OURS].figures[MISSED_PCT], 4);
    ck_assert_int_eq(found.met, _i == 0);
    session_free(&all);
}
END_TEST

#define COSTING(name, amount)                                                                      \
    static void name(trial *run) {                                                                 \
        run->cost = (amount);                                                                      \
    }
COSTING(costs_1, 1)
COSTING(costs_2, 2)
COSTING(costs_4, 4)
COSTING(costs_8, 8)
COSTING(costs_nothing_known, NAN)

START_TEST(the_leading_ratio_sets_the_cheapest_rival_against_our_cheapest) {
    const scenario race = {.name = "race",
                           .rounds = 1,
                           .entrants = {{.run = costs_8},
                                        {.run = costs_nothing_known, SIDE_RIVAL},
                                        {.run = costs_8, SIDE_RIVAL},
                                        {.run = costs_1, SIDE_NONE},
                                        {.run = costs_2, SIDE_RIVAL},
                                        {.run = costs_4, SIDE_HEADWAY},
                                        {.run = costs_4, SIDE_RIVAL}},
                           .strongest_target = _i == 1 ? 0.6 : 0.5,
                           .holds = _i == 2 ? never : NULL};
    result found = {.scenario = &race};
    session all = {.results = &found, .count = 1};
    session_run(&all);
    ck_assert_int_eq(found.strongest, 4);
    ck_assert_int_eq(found.our_best, 5);
    ck_assert_double_eq(found.strongest_ratio, 0.5);
    ck_assert_int_eq(found.strongest_met, _i == 0);
    session_free(&all);
}
END_TEST

SUITE(TEST(a_value_that_is_infinite_counts_in_a_percentile),
      TEST(a_stall_counts_every_refresh_that_it_missed),
      TEST_EACH(entrants_take_turns_and_are_judged_by_their_medians, 3),
      TEST_EACH(the_leading_ratio_sets_the_cheapest_rival_against_our_cheapest, 3))
