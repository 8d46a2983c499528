/* Tasks and content: awaiting it, the wants that stand, and cancelling a load by ending a task. */
#include "tests/engine/task_rig.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { ENDLESS = 1, QUICK = 2, BROKEN = 3 };

static hw_content_type things;
static atomic_int loads_begun, loads_told_to_stop, loads_kept, unloads;

/* An ENDLESS load returns only when told to stop, and even then hands over memory to be freed. */
static hw_result load(hw_load *job, const hw_load_request *request, void *user) {
    (void)user;
    loads_begun++;
    if (request->key.x == BROKEN) {
        return hw_load_fail(job, "broken on purpose");
    }
    if (request->key.x == ENDLESS) {
        while (!hw_load_should_stop(job)) {
            sched_yield();
        }
        loads_told_to_stop++;
    }
    *(void **)request->data = malloc(1);
    loads_kept++;
    return HW_OK;
}

static void unload(void *data, void *user) {
    (void)user;
    free(*(void **)data);
    unloads++;
}

static void open_things(int threading) {
    const hw_engine_desc desc = {.threading = HW_THREADING_THREADED + (hw_threading)threading,
                                 .pacing.mode = HW_PACING_UNLIMITED};
    rig_open_with(desc, 0);
    things = hw_content_type_add(
        engine,
        &(hw_content_type_desc){.data_size = sizeof(void *), .load = load, .unload = unload});
}

static void run_until(const atomic_int *counter, int value) {
    while (*counter < value) {
        run_frames(1);
        sched_yield();
    }
}

static atomic_int fetched;

static HW_TASK(fetch, int, key) {
    hw_content thing;
    HW_BEGIN;
    HW_AWAIT_CONTENT(thing = hw_want(hw_task_frame(task), things, HW_KEY(*key), 1));
    note("%d:%s", *key, thing.state == HW_CONTENT_READY ? "ready" : thing.error);
    fetched++;
    HW_END;
}

static hw_task_id start_fetch(int key, hw_ns period_ns) {
    const hw_task_desc desc = {.task = fetch, .variables = HW_BYTES(key), .period_ns = period_ns};
    return hw_task_start(engine, &desc);
}

START_TEST(awaiting_content_ends_when_it_is_ready_or_has_failed) {
    open_things(_i);
    start_fetch(QUICK, 0);
    run_until(&fetched, 1);
    start_fetch(BROKEN, HW_US(100));
    run_until(&fetched, 2);
    start_fetch(QUICK, 0);
    EXPECT_JOURNAL("2:ready 3:broken on purpose 2:ready");
    expect_message("broken on purpose");
    rig_close();
}
END_TEST

static void note_outcome(const hw_event *event, hw_outcome outcome, void *user) {
    (void)user;
    note("%d:%s", *(const int *)event->data.data,
         outcome == HW_OUTCOME_STOPPED ? "stopped" : "done");
}

START_TEST(an_override_cancels_the_load_that_a_handler_awaits_and_nothing_leaks) {
    open_things(_i);
    const hw_event_type fetches = hw_event_type_add(
        engine, &(hw_event_type_desc){.handler.task = fetch, .on_outcome = note_outcome});
    int key = ENDLESS;
    const hw_event event = {.type = fetches, .policy = HW_POLICY_OVERRIDE, .data = HW_BYTES(key)};
    hw_event_fire(engine, &event);
    run_until(&loads_begun, 1);
    run_frames(5);
    ck_assert_int_eq(loads_told_to_stop, 0);

    key = QUICK;
    hw_event_fire(engine, &event);
    run_until(&fetched, 1);
    EXPECT_JOURNAL("1:stopped 2:ready 2:done");
    ck_assert_int_eq(loads_told_to_stop, 1);
    rig_close();
    ck_assert_int_eq(loads_kept, 2);
    ck_assert_int_eq(unloads, 2);
}
END_TEST

static hw_frame *the_frame;

static HW_TASK_PLAIN(want_once) {
    the_frame = hw_task_frame(task);
    HW_BEGIN;
    hw_want(the_frame, things, HW_KEY(ENDLESS), 1);
    for (;;) {
        HW_YIELD;
    }
    HW_END;
}

START_TEST(a_want_stands_through_a_pause_and_a_freeze_until_its_task_next_runs) {
    open_things(_i);
    const hw_task_id id = hw_task_start(engine, &(hw_task_desc){.task = want_once});
    hw_task_set_paused(engine, id, true);
    run_until(&loads_begun, 1);
    hw_task_freeze_all(engine);
    hw_task_set_paused(engine, id, false);
    run_frames(5);
    ck_assert_int_eq(hw_peek(the_frame, things, HW_KEY(ENDLESS)).state, HW_CONTENT_PENDING);
    ck_assert_int_eq(loads_told_to_stop, 0);
    hw_task_thaw_all(engine);
    run_until(&loads_told_to_stop, 1);
    ck_assert_int_eq(loads_begun, 1);
    rig_close();
}
END_TEST

SUITE(TEST_EACH(awaiting_content_ends_when_it_is_ready_or_has_failed, 2),
      TEST_EACH(an_override_cancels_the_load_that_a_handler_awaits_and_nothing_leaks, 2),
      TEST_EACH(a_want_stands_through_a_pause_and_a_freeze_until_its_task_next_runs, 2))
