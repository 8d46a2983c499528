/* The descriptor, the choice of threading, and which thread may call what. */
#include "tests/support/rig.h"

#include "engine/config.h"
#include "threads/thread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static hw_threading choose(hw_threading asked, const char *environment, uint32_t cores) {
    hw_engine_desc desc = {.threading = asked};
    hw__reporter reporter = {0};
    test_set_env("HEADWAY_THREADING", environment);
    return hw__config_resolve(&desc, cores, &reporter) == HW_OK ? desc.threading
                                                                : HW_THREADING_AUTO;
}

START_TEST(the_descriptor_then_the_environment_then_the_cores_choose_the_threading) {
    ck_assert_int_eq(choose(HW_THREADING_AUTO, "", 1), HW_THREADING_INLINE);
    ck_assert_int_eq(choose(HW_THREADING_AUTO, "auto", 2), HW_THREADING_THREADED);
    ck_assert_int_eq(choose(HW_THREADING_AUTO, "inline", 8), HW_THREADING_INLINE);
    ck_assert_int_eq(choose(HW_THREADING_AUTO, "threaded", 1), HW_THREADING_THREADED);
    ck_assert_int_eq(choose(HW_THREADING_INLINE, "threaded", 8), HW_THREADING_INLINE);
    ck_assert_int_eq(choose(HW_THREADING_AUTO, "fast", 8), HW_THREADING_AUTO);
}
END_TEST

START_TEST(a_bad_descriptor_is_refused_with_the_field_to_change) {
    const struct {
        hw_engine_desc desc;
        const char *field;
    } cases[] = {
        {{.window.width = -1}, "window.width is -1"},
        {{.loaders = 65}, "loaders is 65"},
        {{.limits.max_passes = 70000}, "limits.max_passes"},
        {{.time.step_ns = 16}, "time.step_ns"},
        {{.pacing.rate_hz = NAN}, "pacing.rate_hz"},
        {{.simulated.refresh_hz = -60}, "simulated.refresh_hz"},
        {{.backend = HW_BACKEND_HOSTED}, "host.find_gl_function"},
        {{.allocator.allocate = test_heap_allocator(&rig.heap).allocate}, "allocator"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        hw_engine_desc desc = cases[i].desc;
        hw_error error;
        desc.logger = test_logger();
        ck_assert_ptr_null(hw_engine_create(&desc, &error));
        ck_assert(error.code == HW_ERROR_ARGUMENT && strstr(error.message, cases[i].field));
        expect_no_message();
        ck_assert_ptr_null(hw_engine_create(&desc, NULL));
        expect_message(cases[i].field);
    }
}
END_TEST

static void note_thread(hw_frame *frame, void *thread) {
    (void)frame;
    *(hw__thread_id *)thread = hw__this_thread();
}

START_TEST(only_the_inline_updater_runs_on_the_callers_thread) {
    hw__thread_id updater = HW__NO_THREAD;
    hw_engine *engine = rig_create(_i, (hw_engine_desc){.update = note_thread, .user = &updater});
    rig_frame(engine);
    ck_assert(updater != HW__NO_THREAD && (updater == hw__this_thread()) == (_i == RIG_INLINE));
    rig_destroy(engine);
}
END_TEST

START_TEST(between_steps_the_caller_is_the_updater_only_after_a_sync) {
    hw_engine *engine = rig_create(_i, (hw_engine_desc){0});
    ck_assert_int_eq(hw_time_set_paused(engine, true), HW_OK);
    for (int i = 0; i < 3; i++) {
        ck_assert(hw_engine_step(engine));
        ck_assert_int_eq(hw_time_set_paused(engine, true), HW_ERROR_THREAD);
        expect_message("hw_time_set_paused: called from a thread that is not the updater");
        ck_assert_int_eq(hw_engine_last_error(engine).code, HW_ERROR_THREAD);
        ck_assert_int_eq(hw_engine_sync(engine), HW_OK);
        ck_assert_int_eq(hw_time_set_paused(engine, true), HW_OK);
    }
    rig_destroy(engine);
}
END_TEST

static void trespass(void *engine) {
    const hw_mesh_desc triangle = rig_triangle();
    ck_assert_uint_eq(hw_mesh_create(engine, &triangle).id, 0);
    ck_assert_int_eq(hw_input_push(engine, &(hw_input_event){0}), HW_ERROR_THREAD);
    ck_assert(!hw_engine_step(engine));
    hw_engine_destroy(engine);
}

START_TEST(a_foreign_thread_is_refused_with_a_message) {
    hw_engine *engine = rig_create(_i, (hw_engine_desc){0});
    hw__thread thread;
    hw__thread_start(&thread, "foreign", trespass, engine, &(hw__reporter){0});
    hw__thread_join(&thread);
    ck_assert_int_eq(count_messages("thread"), 4);
    forget_messages();
    rig_frame(engine);
    rig_destroy(engine);
}
END_TEST

static void reenter(hw_frame *frame, void *user) {
    (void)user;
    hw_engine *engine = hw_frame_engine(frame);
    ck_assert_int_eq(hw_engine_run(engine), HW_ERROR_STATE);
    ck_assert_int_eq(hw_engine_close(engine), HW_ERROR_STATE);
    ck_assert_int_eq(hw_input_push(engine, &(hw_input_event){0}), HW_ERROR_THREAD);
}

START_TEST(a_callback_cannot_run_or_close_its_engine_in_either_mode) {
    hw_engine *engine = rig_create(_i, (hw_engine_desc){.update = reenter});
    rig_frame(engine);
    ck_assert_int_eq(count_messages("callback"), 3);
    forget_messages();
    rig_destroy(engine);
}
END_TEST

static HW_TASK_PLAIN(end_at_once) {
    HW_BEGIN;
    HW_END;
}

static void destroy_from_cleanup(void *variables, hw_task_end end, void *engine) {
    (void)variables, (void)end;
    hw_engine_destroy(engine);
    expect_message("inside a callback");
}

START_TEST(nor_can_a_callback_that_runs_between_frames) {
    hw_engine *engine = rig_create(_i, (hw_engine_desc){0});
    hw_task_start(engine,
                  &(hw_task_desc){end_at_once, .cleanup = destroy_from_cleanup, .user = engine});
    rig_frame(engine);
    rig_destroy(engine);
}
END_TEST

START_TEST(a_closed_engine_refuses_work_and_keeps_its_figures) {
    hw_engine *engine = rig_create(_i, (hw_engine_desc){0});
    hw_engine_run_frames(engine, 3);
    ck_assert(hw_engine_close(engine) == HW_OK && hw_engine_close(engine) == HW_OK);
    ck_assert(hw_engine_run(engine) == HW_ERROR_STATE && hw_time_hold(engine) == HW_ERROR_STATE);
    ck_assert_int_eq(count_messages("closed"), 2);
    forget_messages();
    hw_engine_wake(engine);
    ck_assert_uint_eq(hw_engine_stats(engine).frames, 3);
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(nor_can_a_callback_that_runs_between_frames, BOTH_MODES),
      TEST(the_descriptor_then_the_environment_then_the_cores_choose_the_threading),
      TEST(a_bad_descriptor_is_refused_with_the_field_to_change),
      TEST_EACH(only_the_inline_updater_runs_on_the_callers_thread, BOTH_MODES),
      TEST_EACH(between_steps_the_caller_is_the_updater_only_after_a_sync, BOTH_MODES),
      TEST_EACH(a_foreign_thread_is_refused_with_a_message, BOTH_MODES),
      TEST_EACH(a_callback_cannot_run_or_close_its_engine_in_either_mode, BOTH_MODES),
      TEST_EACH(a_closed_engine_refuses_work_and_keeps_its_figures, BOTH_MODES))
