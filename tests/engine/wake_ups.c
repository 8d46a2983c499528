/* On demand, whatever is under way must get the frames that it needs with no help from the host.
 * A lost wake-up fails by the suite's timeout. */
#include "tests/loader/tiles.h"

#include <sched.h>

#define STEP_UNTIL(condition)                                                                      \
    while (!(condition)) {                                                                         \
        hw_engine_step(world.engine);                                                              \
        hw_engine_sync(world.engine);                                                              \
        sched_yield();                                                                             \
    }

/* Each test runs threaded and inline, on real time and then on virtual time. */
enum { RUNS = 2 * BOTH_MODES };

static int done;
static int updates;
static bool thaws;

static void update(hw_frame *frame, void *user) {
    (void)user;
    updates++;
    if (thaws) {
        hw_task_thaw_all(hw_frame_engine(frame));
        thaws = false;
    }
}

static void note_request(const hw_window_request *request, void *user) {
    (void)request, (void)user;
    done++;
}

static void fall_asleep(void) {
    for (int before = -1; updates != before;) {
        before = updates;
        hw_engine_step(world.engine);
        hw_engine_step(world.engine);
    }
    hw_engine_sync(world.engine);
}

static void open_asleep(int run) {
    tiles_create(run % BOTH_MODES, (hw_engine_desc){.update = update,
                                                    .host.on_request = note_request,
                                                    .time.deterministic = run >= BOTH_MODES,
                                                    .pacing.mode = HW_PACING_ON_DEMAND});
    fall_asleep();
}

static HW_TASK_PLAIN(await_tile) {
    HW_BEGIN;
    HW_AWAIT_CONTENT(hw_want(hw_task_frame(task), world.type, HW_KEY(3), 0));
    done++;
    HW_END;
}

START_TEST(a_task_resumes_when_its_content_has_come) {
    open_asleep(_i);
    hw_task_start(world.engine, &(hw_task_desc){.task = await_tile});
    STEP_UNTIL(done);
    tiles_destroy();
}
END_TEST

START_TEST(and_when_it_came_during_a_freeze) {
    open_asleep(_i);
    hw_task_start(world.engine, &(hw_task_desc){.task = await_tile});
    hw_task_freeze_all(world.engine);
    STEP_UNTIL(tiles[3].seen.state == HW_CONTENT_READY);
    fall_asleep();
    ck_assert_int_eq(done, 0);
    thaws = true;
    hw_engine_wake(world.engine);
    STEP_UNTIL(done);
    tiles_destroy();
}
END_TEST

static HW_TASK_PLAIN(doze) {
    HW_BEGIN;
    HW_SLEEP(HW_SECONDS(10));
    done++;
    HW_END;
}

START_TEST(a_sleep_takes_its_own_length_on_either_kind_of_time) {
    open_asleep(_i);
    const hw_ns start_ns = rig.now_ns;
    hw_task_start(world.engine, &(hw_task_desc){.task = doze});
    STEP_UNTIL(done);
    ck_assert_double_eq_tol((double)(rig.now_ns - start_ns), 1e10, 2e8);
    tiles_destroy();
}
END_TEST

static void note_image(const hw_image *image, void *user) {
    (void)image, (void)user;
    done++;
}

START_TEST(what_is_asked_between_steps_is_carried_out) {
    open_asleep(_i);
    hw_read_back(world.engine, &(hw_read_back_desc){.done = note_image});
    STEP_UNTIL(done == 1);
    fall_asleep();
    hw_window_send(world.engine, &(hw_window_request){HW_WINDOW_SET_TITLE, .text = "title"});
    STEP_UNTIL(done == 2);
    fall_asleep();
    rig_frame(world.engine);
    tiles_destroy();
}
END_TEST

START_TEST(a_removed_type_is_cleaned_up) {
    open_asleep(_i);
    tiles[0].wanted = true;
    hw_engine_wake(world.engine);
    STEP_UNTIL(tiles[0].seen.state == HW_CONTENT_READY);
    fall_asleep();
    hw_content_type_remove(world.engine, world.type);
    world.type = (hw_content_type){0};
    STEP_UNTIL(world.cleanups == 1);
    fall_asleep();
    tiles_destroy();
}
END_TEST

SUITE(TEST_EACH(a_task_resumes_when_its_content_has_come, RUNS),
      TEST_EACH(and_when_it_came_during_a_freeze, RUNS),
      TEST_EACH(a_sleep_takes_its_own_length_on_either_kind_of_time, RUNS),
      TEST_EACH(what_is_asked_between_steps_is_carried_out, RUNS),
      TEST_EACH(a_removed_type_is_cleaned_up, RUNS))
