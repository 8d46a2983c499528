/* A task's life: variables, waits, stopping, killing and handles. */
#include "tests/engine/task_rig.h"

#include <pthread.h>
#include <string.h>

#define FRAME_NS HW_MS(10)

struct count_vars {
    int from, to;
};

static HW_TASK(count, struct count_vars, v) {
    HW_BEGIN;
    for (; v->from < v->to; v->from++) {
        note("%d", v->from);
        HW_YIELD;
    }
    HW_END;
}

static hw_task_id start_count(const char *name, int from, int to) {
    const struct count_vars vars = {from, to};
    return start_named(name, (hw_task_desc){.task = count, .variables = HW_BYTES(vars)});
}

START_TEST(instances_run_at_once_and_then_in_start_order_with_their_own_variables) {
    rig_open(FRAME_NS);
    start_count("a", 10, 12);
    start_count("b", 20, 23);
    EXPECT_JOURNAL("10 20");
    run_frames(4);
    EXPECT_JOURNAL("11 21 a:completed 22 b:completed");
    ck_assert_uint_eq(hw_task_count(engine), 0);
    rig_close();
}
END_TEST

START_TEST(variables_are_zeroed_in_a_reused_block_and_a_task_may_end_in_its_first_run) {
    rig_open(FRAME_NS);
    hw_task_kill(engine, start_count("old", 5, 9));
    const hw_task_id id = start_named("new", (hw_task_desc){.task = count});
    ck_assert_uint_ne(id.id, 0);
    ck_assert_int_eq(hw_task_get_state(engine, id), HW_TASK_ENDED);
    EXPECT_JOURNAL("5 old:killed new:completed");
    rig_close();
}
END_TEST

struct large_vars {
    long double aligned;
    unsigned char bytes[70000];
};

static HW_TASK(keep_large, struct large_vars, v) {
    const char *name = hw_task_user(task);
    HW_BEGIN;
    ck_assert_uint_eq((uintptr_t)v % _Alignof(max_align_t), 0);
    memset(v->bytes, name[0], sizeof v->bytes);
    HW_YIELD;
    note("%c%c", v->bytes[0], v->bytes[sizeof v->bytes - 1]);
    HW_END;
}

START_TEST(large_variables_are_aligned_and_do_not_overlap) {
    rig_open(FRAME_NS);
    start_named("a", (hw_task_desc){.task = keep_large});
    start_named("b", (hw_task_desc){.task = keep_large});
    run_frames(1);
    EXPECT_JOURNAL("aa a:completed bb b:completed");
    rig_close();
}
END_TEST

static HW_TASK_PLAIN(leave_by_return) {
    HW_BEGIN;
    HW_YIELD;
    if (frame_number() > 0) {
        return;
    }
    note("went on");
    HW_ON_STOP {
        note("stop block");
    }
    HW_END;
}

START_TEST(a_bare_return_ends_the_task_without_its_stop_block) {
    rig_open(FRAME_NS);
    start_named("a", (hw_task_desc){.task = leave_by_return});
    run_frames(3);
    EXPECT_JOURNAL("a:completed");
    rig_close();
}
END_TEST

static HW_TASK_PLAIN(yield_in_switch) {
    HW_BEGIN;
    switch (frame_number()) {
    case 0:
        HW_YIELD;
        break;
    default:
        break;
    }
    HW_END;
}

START_TEST(a_yield_inside_the_tasks_own_switch_is_reported_and_kills_it) {
    rig_open(FRAME_NS);
    start_named("a", (hw_task_desc){.task = yield_in_switch});
    run_frames(2);
    EXPECT_JOURNAL("a:killed");
    expect_message("\"yield_in_switch\" was killed: it cannot resume at line");
    rig_close();
}
END_TEST

static hw_task_id awaited;

static HW_TASK_PLAIN(await_other) {
    HW_BEGIN;
    HW_AWAIT_TASK(awaited);
    note("woke@%d", frame_number());
    HW_END;
}

START_TEST(awaiters_wake_however_the_task_ends_and_may_end_before_it) {
    rig_open(FRAME_NS);
    awaited = start_named("x", (hw_task_desc){.task = chatter, .period_ns = HW_SECONDS(9)});
    hw_task_id awaiters[4];
    static const char *const names[] = {"a", "b", "c", "d"};
    for (size_t i = 0; i < COUNT_OF(awaiters); i++) {
        awaiters[i] = start_named(names[i], (hw_task_desc){.task = await_other});
    }
    hw_task_kill(engine, awaiters[1]);
    hw_task_set_paused(engine, awaiters[2], true);
    run_frames(2);
    hw_task_kill(engine, awaited);
    run_frames(2);
    EXPECT_JOURNAL("x b:killed x:killed woke@3 a:completed woke@3 d:completed");
    hw_task_set_paused(engine, awaiters[2], false);
    run_frames(1);
    start_named("late", (hw_task_desc){.task = await_other});
    EXPECT_JOURNAL("woke@5 c:completed woke@5 late:completed");
    rig_close();
}
END_TEST

static HW_TASK_PLAIN(await_self) {
    HW_BEGIN;
    HW_AWAIT(frame_number() == 3);
    note("%d", frame_number());
    HW_AWAIT_TASK(hw_task_self(task));
    HW_END;
}

START_TEST(a_condition_is_awaited_and_awaiting_oneself_is_reported) {
    rig_open(FRAME_NS);
    start_named("a", (hw_task_desc){.task = await_self});
    run_frames(5);
    EXPECT_JOURNAL("3 a:killed");
    expect_message("awaits itself");
    rig_close();
}
END_TEST

static HW_TASK_PLAIN(wind_down) {
    HW_BEGIN;
    HW_SLEEP(HW_FOREVER);
    HW_ON_STOP {
        note("stopping");
        HW_YIELD;
        note("done");
    }
    HW_END;
}

START_TEST(a_stop_asked_twice_runs_the_stop_block_once_even_if_paused) {
    rig_open(FRAME_NS);
    const hw_task_id id = start_named("a", (hw_task_desc){.task = wind_down});
    hw_task_set_paused(engine, id, _i == 1);
    run_frames(2);
    ck_assert_int_eq(hw_task_stop(engine, id), HW_OK);
    ck_assert_int_eq(hw_task_stop(engine, id), HW_OK);
    EXPECT_JOURNAL("stopping");
    ck_assert_int_eq(hw_task_get_state(engine, id), HW_TASK_STOPPING);
    run_frames(3);
    EXPECT_JOURNAL("done a:stopped");
    rig_close();
}
END_TEST

START_TEST(a_task_with_no_stop_block_stops_at_once_and_a_kill_skips_the_block) {
    rig_open(FRAME_NS);
    hw_task_stop(engine, start_named("a", (hw_task_desc){.task = chatter}));
    hw_task_kill(engine, start_named("b", (hw_task_desc){.task = wind_down}));
    EXPECT_JOURNAL("a a:stopped b:killed");
    run_frames(2);
    EXPECT_JOURNAL("");
    rig_close();
}
END_TEST

static HW_TASK(never_stop, int, how) {
    HW_BEGIN;
    HW_SLEEP(HW_FOREVER);
    HW_ON_STOP {
        if (*how == 1) {
            HW_SLEEP(HW_FOREVER);
        } else if (*how == 2) {
            HW_AWAIT_TASK(awaited);
        } else if (*how == 3) {
            hw_task_set_paused(engine, hw_task_self(task), true);
        }
        HW_AWAIT(false);
    }
    HW_END;
}

START_TEST(a_stop_block_that_never_ends_is_killed_at_its_timeout_and_reported) {
    rig_open(FRAME_NS);
    awaited = hw_task_start(engine, &(hw_task_desc){.task = wind_down});
    const hw_task_desc desc = {
        .task = never_stop, .variables = HW_BYTES(_i), .stop_timeout_ns = 5 * FRAME_NS};
    hw_task_stop(engine, start_named("a", desc));
    run_frames(4);
    EXPECT_JOURNAL("");
    run_frames(1);
    EXPECT_JOURNAL("a:killed");
    expect_message("\"never_stop\" was killed: its stop block outlasted");
    rig_close();
}
END_TEST

START_TEST(a_stale_handle_does_not_reach_the_task_that_took_its_slot) {
    rig_open(FRAME_NS);
    const hw_task_id old = start_count("old", 0, 0);
    const hw_task_id new = start_named("new", (hw_task_desc){.task = chatter});
    ck_assert_uint_eq((uint32_t)old.id, (uint32_t) new.id);
    ck_assert_int_eq(hw_task_stop(engine, old), HW_ERROR_STALE);
    ck_assert_int_eq(hw_task_kill(engine, old), HW_ERROR_STALE);
    ck_assert_int_eq(hw_task_kill(engine, (hw_task_id){0}), HW_ERROR_STALE);
    ck_assert_int_eq(hw_task_kill(engine, (hw_task_id){UINT64_MAX}), HW_ERROR_STALE);
    ck_assert_int_eq(hw_task_set_paused(engine, old, true), HW_ERROR_STALE);
    expect_message("hw_task_set_paused: the task has ended");
    ck_assert_int_eq(hw_task_set_period(engine, old, 1), HW_ERROR_STALE);
    expect_message("hw_task_set_period: the task has ended");
    run_frames(1);
    EXPECT_JOURNAL("old:completed new new");
    rig_close();
}
END_TEST

static HW_TASK(end_parent, hw_task_id, parent) {
    HW_BEGIN;
    hw_task_kill(engine, *parent);
    HW_END;
}

static HW_TASK_PLAIN(be_killed_by_child) {
    const hw_task_id self = hw_task_self(task);
    HW_BEGIN;
    HW_YIELD;
    start_named("child", (hw_task_desc){.task = end_parent, .variables = HW_BYTES(self)});
    note("still here");
    HW_AWAIT(false);
    HW_END;
}

START_TEST(a_task_killed_by_one_that_it_starts_ends_at_its_next_yield) {
    rig_open(FRAME_NS);
    start_named("parent", (hw_task_desc){.task = be_killed_by_child});
    run_frames(2);
    EXPECT_JOURNAL("child:completed still here parent:killed");
    rig_close();
}
END_TEST

static void try_to_start(void *variables, hw_task_end end, void *user) {
    note_end(variables, end, user);
    ck_assert_uint_eq(hw_task_start(engine, &(hw_task_desc){.task = chatter}).id, 0);
    expect_message("hw_task_start");
}

START_TEST(closing_kills_every_task_once_and_lets_none_start) {
    rig_open(FRAME_NS);
    hw_task_start(engine, &(hw_task_desc){.task = wind_down, .cleanup = try_to_start, .user = "a"});
    hw_task_set_paused(engine, start_named("b", (hw_task_desc){.task = wind_down}), true);
    hw_task_stop(engine, start_named("c", (hw_task_desc){.task = wind_down}));
    hw_task_freeze_all(engine);
    hw_engine_close(engine);
    rig_close();
    EXPECT_JOURNAL("stopping a:killed b:killed c:killed");
}
END_TEST

START_TEST(a_wrong_descriptor_is_refused_by_name) {
    rig_open(FRAME_NS);
    const char one_byte = 0;
    const struct {
        hw_task_desc desc;
        const char *message;
    } cases[] = {
        {{.task = NULL}, "task is NULL"},
        {{.task = count, .period_ns = -1}, "period_ns is negative"},
        {{.task = count, .stop_timeout_ns = -1}, "stop_timeout_ns is negative"},
        {{.task = count, .clock = (hw_task_clock)2}, "clock is not"},
        {{.task = count, .variables = HW_BYTES(one_byte)},
         "holds 1 bytes, but task \"count\" has 8"},
        {{.task = count, .variables = {NULL, 8}}, "variables holds 0 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_uint_eq(start_named("a", cases[i].desc).id, 0);
        ck_assert_int_eq(hw_engine_last_error(engine).code, HW_ERROR_ARGUMENT);
        expect_message(cases[i].message);
    }
    ck_assert_uint_eq(hw_task_start(engine, NULL).id, 0);
    expect_message("desc is NULL");
    EXPECT_JOURNAL("");
    rig_close();
}
END_TEST

static HW_TASK_PLAIN(recurse) {
    HW_BEGIN;
    note("in");
    hw_task_start(engine, &(hw_task_desc){.task = recurse});
    HW_END;
}

START_TEST(passing_a_limit_names_it) {
    rig_open_with((hw_engine_desc){.limits = {.max_tasks = 3, .max_task_depth = 2}}, FRAME_NS);
    hw_task_start(engine, &(hw_task_desc){.task = recurse});
    EXPECT_JOURNAL("in in");
    expect_message("limits.max_task_depth");
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(hw_task_start(engine, &(hw_task_desc){.task = wind_down}).id != 0, i < 3);
    }
    expect_message("limits.max_tasks");
    rig_close();
}
END_TEST

static void *steer_from_outside(void *argument) {
    const hw_task_id *id = argument;
    ck_assert_int_eq(hw_task_kill(engine, *id), HW_ERROR_THREAD);
    expect_message("hw_task_kill");
    ck_assert_uint_eq(hw_task_start(engine, &(hw_task_desc){.task = chatter}).id, 0);
    expect_message("hw_task_start");
    return NULL;
}

START_TEST(another_thread_cannot_steer_tasks) {
    rig_open(FRAME_NS);
    hw_task_id id = start_named("a", (hw_task_desc){.task = wind_down});
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, steer_from_outside, &id), 0);
    pthread_join(thread, NULL);
    ck_assert_int_eq(hw_task_get_state(engine, id), HW_TASK_ACTIVE);
    rig_close();
}
END_TEST

static uint64_t turns;

static HW_TASK(take_turns, int, left) {
    HW_BEGIN;
    while ((*left)-- > 0) {
        HW_YIELD;
        turns++;
    }
    HW_END;
}

START_TEST(a_hundred_thousand_tasks_run_and_a_second_wave_allocates_nothing) {
    enum { TASKS = 100000, TURNS = 3 };
    rig_open(FRAME_NS);
    uint64_t allocations = 0;
    for (int wave = 0; wave < 2; wave++) {
        allocations = allocations_so_far();
        for (int i = 0; i < TASKS; i++) {
            const int left = TURNS;
            hw_task_start(engine, &(hw_task_desc){.task = take_turns, .variables = HW_BYTES(left)});
        }
        ck_assert_uint_eq(hw_task_count(engine), TASKS);
        run_frames(TURNS);
    }
    ck_assert_uint_eq(turns, 2 * TASKS * TURNS);
    ck_assert_uint_eq(allocations_so_far(), allocations);
    rig_close();
}
END_TEST

SUITE(TEST(instances_run_at_once_and_then_in_start_order_with_their_own_variables),
      TEST(variables_are_zeroed_in_a_reused_block_and_a_task_may_end_in_its_first_run),
      TEST(large_variables_are_aligned_and_do_not_overlap),
      TEST(a_bare_return_ends_the_task_without_its_stop_block),
      TEST(a_yield_inside_the_tasks_own_switch_is_reported_and_kills_it),
      TEST(awaiters_wake_however_the_task_ends_and_may_end_before_it),
      TEST(a_condition_is_awaited_and_awaiting_oneself_is_reported),
      TEST_EACH(a_stop_asked_twice_runs_the_stop_block_once_even_if_paused, 2),
      TEST(a_task_with_no_stop_block_stops_at_once_and_a_kill_skips_the_block),
      TEST_EACH(a_stop_block_that_never_ends_is_killed_at_its_timeout_and_reported, 4),
      TEST(a_stale_handle_does_not_reach_the_task_that_took_its_slot),
      TEST(a_task_killed_by_one_that_it_starts_ends_at_its_next_yield),
      TEST(closing_kills_every_task_once_and_lets_none_start),
      TEST(a_wrong_descriptor_is_refused_by_name), TEST(passing_a_limit_names_it),
      TEST(another_thread_cannot_steer_tasks),
      TEST(a_hundred_thousand_tasks_run_and_a_second_wave_allocates_nothing))
