/* When tasks run: periods, catching up, sleeps, pauses, freezes and the two clocks. */
#include "engine/engine.h"
#include "tests/engine/task_rig.h"

#define FRAME_NS HW_MS(10)

typedef struct tally {
    int runs;
    hw_ns total_ns;
} tally;

static HW_TASK_PLAIN(keep_tally) {
    tally *it = hw_task_user(task);
    HW_BEGIN;
    for (;;) {
        it->total_ns += hw_task_delta_ns(task);
        HW_YIELD;
        it->runs++;
    }
    HW_END;
}

static hw_task_id start_tally(tally *it, hw_task_desc desc) {
    desc.task = keep_tally;
    desc.user = it;
    return hw_task_start(engine, &desc);
}

/* Only the tasks' part of a frame, which makes nearly two million of them affordable. */
static void run_tasks_at(hw_ns real_ns) {
    hw_time *time = &engine->updater.time;
    time->real_delta_ns = real_ns - time->real_ns;
    time->real_ns = real_ns;
    hw__tasks_begin_frame(engine->updater.tasks);
    hw__tasks_run(engine->updater.tasks);
}

START_TEST(a_16_hz_task_runs_960_times_in_60_s_at_every_frame_rate) {
    rig_open(FRAME_NS);
    for (int rate_hz = 15; rate_hz <= 240; rate_hz++) {
        const hw_ns start_ns = engine->updater.time.real_ns;
        tally it = {0};
        const hw_task_id id = start_tally(&it, (hw_task_desc){.period_ns = HW_HZ(16)});
        for (int frame = 1; frame <= 60 * rate_hz; frame++) {
            run_tasks_at(start_ns + HW_SECONDS(frame) / rate_hz);
        }
        ck_assert_msg(it.runs == 960, "%d runs at %d Hz", it.runs, rate_hz);
        ck_assert_int_eq(it.total_ns, HW_SECONDS(60));
        hw_task_kill(engine, id);
    }
    rig_close();
}
END_TEST

START_TEST(a_period_of_zero_is_each_frame_and_one_nanosecond_is_capped) {
    rig_open(FRAME_NS);
    tally zero = {0}, tiny = {0}, capped = {0}, endless = {0};
    const hw_task_id id = start_tally(&zero, (hw_task_desc){.period_ns = 0});
    start_tally(&tiny, (hw_task_desc){.period_ns = 1});
    start_tally(&capped, (hw_task_desc){.period_ns = 1, .max_catch_up = 3});
    start_tally(&endless, (hw_task_desc){.period_ns = HW_FOREVER});
    ck_assert_int_eq(hw_task_set_period(engine, id, -1), HW_ERROR_ARGUMENT);
    expect_message("period_ns is negative for task \"keep_tally\"");
    run_frames(5);
    ck_assert_int_eq(zero.runs, 5);
    ck_assert_int_eq(zero.total_ns, 5 * FRAME_NS);
    ck_assert_int_eq(tiny.runs, 5 * 8);
    ck_assert_int_eq(capped.runs, 5 * 3);
    ck_assert_int_eq(endless.runs, 0);
    rig_close();
}
END_TEST

START_TEST(past_the_cap_whole_periods_are_dropped_and_the_fraction_is_kept) {
    rig_open(FRAME_NS);
    tally it = {0};
    start_tally(&it, (hw_task_desc){.period_ns = HW_MS(20), .clock = HW_TASK_SIM_TIME});
    hw_time_set_scale(engine, 21); /* one frame of ten and a half periods */
    run_frames(1);
    ck_assert_int_eq(it.runs, 8);
    hw_time_set_scale(engine, 0.5);
    run_frames(1);
    ck_assert_int_eq(it.runs, 8);
    run_frames(1);
    ck_assert_int_eq(it.runs, 9);
    rig_close();
}
END_TEST

typedef enum deed { STOP, KILL, PAUSE } deed;

struct meddle_vars {
    deed deed;
    const hw_task_id *victim;
    int runs;
};

static HW_TASK(meddle, struct meddle_vars, v) {
    HW_BEGIN;
    for (;; v->runs++) {
        note("m");
        if (v->runs == 2 && v->deed == PAUSE) {
            hw_task_set_paused(engine, *v->victim, true);
        } else if (v->runs == 2) {
            (v->deed == STOP ? hw_task_stop : hw_task_kill)(engine, *v->victim);
        }
        HW_YIELD;
    }
    HW_ON_STOP {
        note("bye");
    }
    HW_END;
}

START_TEST(a_task_may_stop_kill_or_pause_itself_or_another_in_a_catch_up_burst) {
    static const char *const journals[3][3] = {
        {"a a a m m a:stopped m b b b", "a a a m m bye m:stopped b b b", "a a a m m b:stopped m"},
        {"a a a m m a:killed m b b b", "a a a m m m:killed b b b", "a a a m m b:killed m"},
        {"a a a m m m b b b", "a a a m m b b b", "a a a m m m"},
    };
    const int victim = _i % 3;
    rig_open(FRAME_NS * 3);
    hw_task_id ids[3];
    const struct meddle_vars vars = {.deed = (deed)(_i / 3), .victim = &ids[victim]};
    const hw_task_desc bystander = {.task = chatter, .period_ns = FRAME_NS};
    ids[0] = start_named("a", bystander);
    ids[1] = start_named(
        "m", (hw_task_desc){.task = meddle, .variables = HW_BYTES(vars), .period_ns = FRAME_NS});
    ids[2] = start_named("b", bystander);
    EXPECT_JOURNAL("a m b");
    run_frames(1);
    EXPECT_JOURNAL(journals[vars.deed][victim]);

    run_frames(1);
    static const char *const survivors[] = {"m m m b b b", "a a a b b b", "a a a m m m"};
    EXPECT_JOURNAL(survivors[victim]);
    if (vars.deed == PAUSE) {
        hw_task_set_paused(engine, ids[victim], false);
        run_frames(1);
        /* The last had not had its turn: it keeps that one frame's worth, and gathers no more. */
        EXPECT_JOURNAL(victim == 2 ? "a a a m m m b b b b b b" : "a a a m m m b b b");
    }
    rig_close();
}
END_TEST

static hw_task_id child_said;

static HW_TASK_PLAIN(child) {
    HW_BEGIN;
    child_said = hw_task_self(task);
    for (;;) {
        note("child@%d", frame_number());
        HW_YIELD;
    }
    HW_END;
}

static HW_TASK(parent, hw_ns, period_ns) {
    const hw_task_desc desc = {.task = child, .period_ns = *period_ns};
    hw_task_id id;
    HW_BEGIN;
    HW_SLEEP(50 * FRAME_NS);
    id = hw_task_start(engine, &desc);
    ck_assert_uint_eq(id.id, child_said.id);
    ck_assert_uint_ne(id.id, hw_task_self(task).id);
    HW_END;
}

START_TEST(a_task_started_in_a_task_has_its_own_handle_and_no_credit_for_the_past) {
    rig_open(FRAME_NS);
    const hw_ns period_ns = FRAME_NS * 2 * _i;
    hw_task_start(engine, &(hw_task_desc){.task = parent, .variables = HW_BYTES(period_ns)});
    run_frames(52);
    EXPECT_JOURNAL(_i == 0 ? "child@50 child@51 child@52" : "child@50 child@52");
    rig_close();
}
END_TEST

static void start_in_frame_two(hw_frame *frame, void *user) {
    (void)user;
    if (hw_frame_time(frame)->frame == 2 && !hw_frame_time(frame)->holding) {
        hw_task_start(engine, &(hw_task_desc){.task = child});
    }
}

START_TEST(a_task_started_before_the_frames_tasks_still_runs_once_in_it) {
    rig_open_with((hw_engine_desc){.update = start_in_frame_two}, FRAME_NS);
    run_frames(3);
    EXPECT_JOURNAL("child@2 child@3");
    rig_close();
}
END_TEST

static HW_TASK(nap, hw_ns, duration_ns) {
    HW_BEGIN;
    for (;;) {
        HW_SLEEP(*duration_ns);
        note("%s@%d", (const char *)hw_task_user(task), frame_number());
    }
    HW_END;
}

static hw_task_id start_nap(const char *name, hw_ns duration_ns, hw_task_desc desc) {
    desc.task = nap;
    desc.variables = HW_BYTES(duration_ns);
    return start_named(name, desc);
}

START_TEST(sleepers_wake_no_earlier_than_asked_and_keep_their_place_in_the_order) {
    rig_open(FRAME_NS);
    start_nap("a", HW_MS(25), (hw_task_desc){0});
    start_nap("b", -1, (hw_task_desc){0});
    start_nap("c", HW_MS(21), (hw_task_desc){0});
    start_nap("d", HW_MS(1), (hw_task_desc){.period_ns = HW_MS(20)});
    start_nap("e", HW_FOREVER - 1, (hw_task_desc){0});
    run_frames(4);
    EXPECT_JOURNAL("b@1 b@2 d@2 a@3 b@3 c@3 b@4 d@4");
    rig_close();
}
END_TEST

START_TEST(a_pause_or_a_freeze_holds_a_sleep_where_it_was_and_gathers_no_backlog) {
    rig_open(FRAME_NS);
    tally it = {0};
    const hw_task_id ids[] = {start_nap("a", 5 * FRAME_NS, (hw_task_desc){0}),
                              start_tally(&it, (hw_task_desc){.period_ns = FRAME_NS})};
    run_frames(2);
    for (int held = 1; held >= 0; held--) {
        if (_i == 0) {
            hw_task_set_paused(engine, ids[0], held);
            hw_task_set_paused(engine, ids[1], held);
        } else {
            (held ? hw_task_freeze_all : hw_task_thaw_all)(engine);
        }
        run_frames(held ? 100 : 3);
    }
    EXPECT_JOURNAL("a@105");
    ck_assert_int_eq(it.runs, 5);
    rig_close();
}
END_TEST

START_TEST(freezes_nest_and_leave_a_paused_task_paused) {
    rig_open(FRAME_NS);
    start_named("a", (hw_task_desc){.task = chatter});
    const hw_task_id paused = start_named("b", (hw_task_desc){.task = chatter});
    hw_task_set_paused(engine, paused, true);
    run_frames(1);
    EXPECT_JOURNAL("a b a");
    hw_task_freeze_all(engine);
    hw_task_freeze_all(engine);
    ck_assert_int_eq(hw_task_thaw_all(engine), HW_OK);
    run_frames(2);
    EXPECT_JOURNAL("");
    ck_assert_int_eq(hw_task_thaw_all(engine), HW_OK);
    ck_assert_int_eq(hw_task_thaw_all(engine), HW_ERROR_STATE);
    expect_message("tasks are not frozen");
    run_frames(2);
    EXPECT_JOURNAL("a a");
    ck_assert_int_eq(hw_task_get_state(engine, paused), HW_TASK_PAUSED);
    hw_task_freeze_all(engine); /* the thaw too many is not held against this one */
    run_frames(1);
    EXPECT_JOURNAL("");
    rig_close();
}
END_TEST

static HW_TASK_PLAIN(freeze_later) {
    HW_BEGIN;
    HW_SLEEP(2 * FRAME_NS);
    hw_task_freeze_all(engine);
    HW_END;
}

START_TEST(a_freeze_from_a_task_withholds_the_rest_of_that_frames_turns) {
    rig_open(FRAME_NS);
    hw_task_start(engine, &(hw_task_desc){.task = freeze_later});
    start_named("each", (hw_task_desc){.task = chatter});
    start_named("slow", (hw_task_desc){.task = chatter, .period_ns = 2 * FRAME_NS});
    run_frames(5);
    EXPECT_JOURNAL("each slow each");
    hw_task_thaw_all(engine);
    run_frames(1);
    EXPECT_JOURNAL("each slow");
    rig_close();
}
END_TEST

START_TEST(simulation_time_is_scaled_and_paused_and_real_time_is_not) {
    rig_open(FRAME_NS);
    tally real = {0}, sim = {0}, each = {0};
    start_tally(&real, (hw_task_desc){.period_ns = FRAME_NS});
    start_tally(&sim, (hw_task_desc){.period_ns = FRAME_NS, .clock = HW_TASK_SIM_TIME});
    start_tally(&each, (hw_task_desc){.clock = HW_TASK_SIM_TIME});
    hw_time_set_scale(engine, 2);
    run_frames(4);
    hw_time_set_paused(engine, true);
    run_frames(10);
    hw_time_set_paused(engine, false);
    run_frames(1);
    ck_assert_int_eq(real.runs, 15);
    ck_assert_int_eq(sim.runs, 10);
    ck_assert_int_eq(each.runs, 5);
    ck_assert_int_eq(each.total_ns, 10 * FRAME_NS);
    rig_close();
}
END_TEST

START_TEST(a_new_period_counts_from_the_last_turn_and_cuts_no_sleep_short) {
    rig_open(FRAME_NS);
    const hw_task_id id =
        hw_task_start(engine, &(hw_task_desc){.task = child, .period_ns = HW_SECONDS(1)});
    const hw_task_id sleeper = start_nap("nap", 12 * FRAME_NS, (hw_task_desc){0});
    run_frames(2);
    hw_task_set_period(engine, id, 4 * FRAME_NS);
    hw_task_set_period(engine, sleeper, FRAME_NS);
    run_frames(7);
    hw_task_set_period(engine, id, 0);
    run_frames(2);
    hw_task_set_period(engine, id, 3 * FRAME_NS);
    run_frames(3);
    EXPECT_JOURNAL("child@0 child@4 child@8 child@10 child@11 nap@12 child@14");
    rig_close();
}
END_TEST

static HW_TASK(slow_down, hw_ns, period_ns) {
    HW_BEGIN;
    HW_YIELD;
    HW_YIELD;
    for (;;) {
        note("%d", frame_number());
        *period_ns += FRAME_NS;
        hw_task_set_period(engine, hw_task_self(task), *period_ns);
        HW_YIELD;
    }
    HW_END;
}

START_TEST(a_task_may_change_its_own_period) {
    rig_open(FRAME_NS);
    hw_task_start(engine, &(hw_task_desc){.task = slow_down});
    run_frames(12);
    EXPECT_JOURNAL("2 3 5 8 12");
    rig_close();
}
END_TEST

SUITE(TEST(a_16_hz_task_runs_960_times_in_60_s_at_every_frame_rate),
      TEST(a_period_of_zero_is_each_frame_and_one_nanosecond_is_capped),
      TEST(past_the_cap_whole_periods_are_dropped_and_the_fraction_is_kept),
      TEST_EACH(a_task_may_stop_kill_or_pause_itself_or_another_in_a_catch_up_burst, 9),
      TEST_EACH(a_task_started_in_a_task_has_its_own_handle_and_no_credit_for_the_past, 2),
      TEST(a_task_started_before_the_frames_tasks_still_runs_once_in_it),
      TEST(sleepers_wake_no_earlier_than_asked_and_keep_their_place_in_the_order),
      TEST_EACH(a_pause_or_a_freeze_holds_a_sleep_where_it_was_and_gathers_no_backlog, 2),
      TEST(freezes_nest_and_leave_a_paused_task_paused),
      TEST(a_freeze_from_a_task_withholds_the_rest_of_that_frames_turns),
      TEST(simulation_time_is_scaled_and_paused_and_real_time_is_not),
      TEST(a_new_period_counts_from_the_last_turn_and_cuts_no_sleep_short),
      TEST(a_task_may_change_its_own_period))
