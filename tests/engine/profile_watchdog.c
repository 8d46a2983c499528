#include "engine/profile/watchdog.h"

#include "engine/profile/profile.h"
#include "tests/support/suite.h"
#include "threads/semaphore.h"

#include <string.h>

#define LIMIT_NS HW_SECONDS(10)

enum { RENDER, UPDATER, LOADER, THREADS };

static hw__activity activities[THREADS] = {
    {.thread_name = "render"}, {.thread_name = "updater"}, {.thread_name = "loader 0"}};
static hw__watched watched[THREADS] = {{.activity = &activities[RENDER]},
                                       {.activity = &activities[UPDATER]},
                                       {.activity = &activities[LOADER]}};
static int reports;
static char last_report[512];
static hw__semaphore reported;

static void keep_report(hw_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    snprintf(last_report, sizeof last_report, "%s", message);
    reports++;
    hw__semaphore_post(&reported);
}

static hw__watchdog watchdog = {
    .limit_ns = LIMIT_NS, .logger.write = keep_report, .threads = watched, .thread_count = THREADS};

/* Checks as the profile's thread would, while `beating`, if there is one, makes progress. */
static void watch_for(hw_ns duration_ns, hw__activity *beating) {
    for (const hw_ns end_ns = watchdog.checked_ns + duration_ns; watchdog.checked_ns < end_ns;) {
        if (beating) {
            hw__activity_beat(beating);
        }
        hw__watchdog_check(&watchdog, watchdog.checked_ns + hw__watchdog_period_ns(&watchdog));
    }
}

#define ASSERT_REPORT_HAS(text) ck_assert_msg(strstr(last_report, text), "%s", last_report)

static const struct {
    int thread;
    hw__doing doing;
    const char *words;
} stuck_cases[] = {
    {UPDATER, HW__DOING_DRAWER, "drawer \"culprit\""},
    {UPDATER, HW__DOING_TASK, "task \"culprit\""},
    {UPDATER, HW__DOING_EVENT, "event \"culprit\""},
    {UPDATER, HW__DOING_CALLBACK, "callback \"culprit\""},
    {RENDER, HW__DOING_ENGINE, "step \"culprit\""},
    {LOADER, HW__DOING_LOAD, " loading the content \"culprit\""},
    {LOADER, HW__DOING_UNLOAD, "unloading the content \"culprit\""},
};

START_TEST(a_stuck_thread_is_named_with_what_it_is_in) {
    hw__activity *stuck = &activities[stuck_cases[_i].thread];
    hw__activity_set(stuck, stuck_cases[_i].doing, "culprit");
    watch_for(LIMIT_NS, NULL);
    ck_assert_int_eq(reports, 0);
    watch_for(LIMIT_NS / 5, NULL);
    ck_assert_int_eq(reports, 1);
    ASSERT_REPORT_HAS(stuck->thread_name);
    ASSERT_REPORT_HAS(stuck_cases[_i].words);
}
END_TEST

START_TEST(each_episode_is_reported_once) {
    hw__activity_set(&activities[UPDATER], HW__DOING_DRAWER, "sky");
    watch_for(10 * LIMIT_NS, NULL);
    ck_assert_int_eq(reports, 1);
    hw__activity_beat(&activities[UPDATER]);
    watch_for(10 * LIMIT_NS, NULL);
    ck_assert_int_eq(reports, 2);
}
END_TEST

START_TEST(only_the_thread_that_others_wait_for_is_blamed) {
    hw__activity_set(&activities[RENDER], HW__DOING_WAIT, "updater");
    hw__activity_set(&activities[UPDATER], HW__DOING_TASK, "walk");
    watch_for(3 * LIMIT_NS, NULL);
    ck_assert_int_eq(reports, 1);
    ASSERT_REPORT_HAS("the updater thread");
}
END_TEST

START_TEST(threads_that_wait_for_each_other_are_one_deadlock) {
    hw__activity_set(&activities[RENDER], HW__DOING_WAIT, "updater");
    hw__activity_set(&activities[LOADER], HW__DOING_WAIT, "render");
    watch_for(3 * LIMIT_NS, NULL);
    hw__activity_set(&activities[UPDATER], HW__DOING_WAIT, "render");
    watch_for(LIMIT_NS / 2, NULL);
    ck_assert_int_eq(reports, 0);
    watch_for(3 * LIMIT_NS, NULL);
    ck_assert_int_eq(reports, 1);
    ASSERT_REPORT_HAS("render waits for updater, which waits for render");
}
END_TEST

START_TEST(a_slow_load_that_reports_progress_is_not_stuck) {
    hw__activity_set(&activities[LOADER], HW__DOING_LOAD, "terrain");
    hw__activity_set(&activities[RENDER], HW__DOING_WAIT, "loader 0");
    watch_for(10 * LIMIT_NS, &activities[LOADER]);
    ck_assert_int_eq(reports, 0);
}
END_TEST

START_TEST(waiting_for_a_host_that_does_not_step_is_not_stuck) {
    hw__activity_set(&activities[UPDATER], HW__DOING_WAIT, "render");
    watch_for(10 * LIMIT_NS, NULL);
    ck_assert_int_eq(reports, 0);
}
END_TEST

START_TEST(time_that_the_machine_slept_does_not_count) {
    hw__activity_set(&activities[UPDATER], HW__DOING_DRAWER, "sky");
    watch_for(LIMIT_NS / 2, NULL);
    hw__watchdog_check(&watchdog, watchdog.checked_ns + HW_SECONDS(3600));
    ck_assert_int_eq(reports, 0);
    watch_for(LIMIT_NS, NULL);
    ck_assert_int_eq(reports, 1);
}
END_TEST

START_TEST(a_profile_runs_the_watchdog_by_itself) {
    const hw_allocator allocator = hw__allocator_or_default((hw_allocator){0});
    hw__activity *const render = &activities[RENDER];
    hw__profile *profile =
        hw__profile_create(&(hw_profile_desc){.watchdog_ns = HW_MS(5)}, &allocator, watchdog.logger,
                           &(hw__reporter){0}, (hw__watched_threads){&render, 1, 0});
    hw__activity_set(render, HW__DOING_ENGINE, "present");
    hw__semaphore_wait(&reported, HW_FOREVER);
    hw__profile_destroy(profile);
    ck_assert_int_eq(reports, 1);
    ASSERT_REPORT_HAS("\"present\"");
}
END_TEST

SUITE(TEST_EACH(a_stuck_thread_is_named_with_what_it_is_in, COUNT_OF(stuck_cases)),
      TEST(each_episode_is_reported_once), TEST(only_the_thread_that_others_wait_for_is_blamed),
      TEST(threads_that_wait_for_each_other_are_one_deadlock),
      TEST(a_slow_load_that_reports_progress_is_not_stuck),
      TEST(waiting_for_a_host_that_does_not_step_is_not_stuck),
      TEST(time_that_the_machine_slept_does_not_count), TEST(a_profile_runs_the_watchdog_by_itself))
