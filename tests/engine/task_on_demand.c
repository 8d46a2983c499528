/* Which tasks and events wake an engine that makes frames on demand, and when. */
#include "tests/engine/task_rig.h"

/* Every frame comes at least this long after the one before, and a sleep ends at most this late. */
#define REFRESH_NS HW_HZ(60)

static void open_on_demand(void) {
    rig_open_with((hw_engine_desc){.threading = HW_THREADING_INLINE,
                                   .pacing.mode = HW_PACING_ON_DEMAND,
                                   .time.clock = rig_clock()},
                  0);
}

/* Returns the number of frames that it took. */
static int pass_time(hw_ns duration_ns) {
    const int first_frame = frame_number();
    for (const hw_ns end_ns = rig.now_ns + duration_ns; rig.now_ns < end_ns;) {
        ck_assert(hw_engine_step(engine));
    }
    hw_engine_sync(engine);
    return frame_number() - first_frame;
}

static hw_ns rang_ns;

static HW_TASK_PLAIN(ring_later) {
    HW_BEGIN;
    HW_SLEEP(HW_SECONDS(10));
    rang_ns = rig.now_ns;
    HW_END;
}

static HW_TASK(follow, hw_task_id, other) {
    HW_BEGIN;
    HW_AWAIT_TASK(*other);
    note("followed");
    HW_END;
}

static void expect_alarm_after(hw_ns start_ns, hw_ns delay_ns) {
    ck_assert_int_le(pass_time(HW_SECONDS(30)), 5);
    ck_assert_int_ge(rang_ns, start_ns + delay_ns - 3 * REFRESH_NS);
    ck_assert_int_le(rang_ns, start_ns + delay_ns + 3 * REFRESH_NS);
}

START_TEST(a_sleep_begun_after_long_idleness_takes_its_whole_time_and_few_frames) {
    open_on_demand();
    hw_time_set_scale(engine, 2);
    ck_assert_int_le(pass_time(HW_SECONDS(60)), 2);
    const hw_task_id id =
        hw_task_start(engine, &(hw_task_desc){.task = ring_later, .clock = (hw_task_clock)_i});
    hw_task_start(engine, &(hw_task_desc){.task = follow, .variables = HW_BYTES(id)});
    expect_alarm_after(rig.now_ns, HW_SECONDS(_i == HW_TASK_SIM_TIME ? 5 : 10));
    EXPECT_JOURNAL("followed");
    rig_close();
}
END_TEST

START_TEST(idleness_during_a_pause_or_a_freeze_does_not_shorten_a_sleep) {
    open_on_demand();
    const hw_task_id id = hw_task_start(engine, &(hw_task_desc){.task = ring_later});
    ck_assert_int_eq(_i ? hw_task_freeze_all(engine) : hw_task_set_paused(engine, id, true), HW_OK);
    ck_assert_int_le(pass_time(HW_SECONDS(60)), 2);
    ck_assert_int_eq(_i ? hw_task_thaw_all(engine) : hw_task_set_paused(engine, id, false), HW_OK);
    expect_alarm_after(rig.now_ns, HW_SECONDS(10));
    rig_close();
}
END_TEST

START_TEST(a_task_of_every_frame_keeps_them_coming_unless_its_clock_stands_still) {
    open_on_demand();
    start_named("", (hw_task_desc){.task = chatter, .clock = HW_TASK_SIM_TIME});
    ck_assert_int_ge(pass_time(HW_SECONDS(1)), 58);
    hw_time_set_paused(engine, true);
    ck_assert_int_le(pass_time(HW_SECONDS(10)), 2);
    hw_time_set_paused(engine, false);
    ck_assert_int_ge(pass_time(HW_SECONDS(1)), 58);
    rig_close();
}
END_TEST

START_TEST(an_event_wakes_the_engine_and_so_does_its_turn_in_the_lane) {
    open_on_demand();
    const hw_event event = {
        .type = hw_event_type_add(engine, &(hw_event_type_desc){.handler.task = ring_later}),
        .policy = HW_POLICY_BLOCK};
    pass_time(HW_SECONDS(60));
    hw_event_fire(engine, &event);
    hw_event_fire(engine, &event);
    expect_alarm_after(rig.now_ns, HW_SECONDS(20));
    rig_close();
}
END_TEST

SUITE(TEST_EACH(a_sleep_begun_after_long_idleness_takes_its_whole_time_and_few_frames, 2),
      TEST_EACH(idleness_during_a_pause_or_a_freeze_does_not_shorten_a_sleep, 2),
      TEST(a_task_of_every_frame_keeps_them_coming_unless_its_clock_stands_still),
      TEST(an_event_wakes_the_engine_and_so_does_its_turn_in_the_lane))
