/* Ending an engine at awkward moments. A hang fails by the suite's timeout; tiles_destroy checks
 * for leaks, and for one `unload` a load. */
#include "tests/loader/tiles.h"
#include "tests/support/os.h"

#include <sched.h>

START_TEST(no_thread_lingers_after_a_load_has_failed) {
    rig_destroy(rig_create(_i, (hw_engine_desc){0})); /* a sanitizer starts its own thread here */
    const int before = test_os_count_threads();
    tiles_create(_i, (hw_engine_desc){.loaders = 4});
    ck_assert_int_gt(test_os_count_threads(), before);
    tiles[0].fails = tiles[0].wanted = true;
    RIG_RUN_UNTIL(world.engine, tiles[0].seen.state == HW_CONTENT_FAILED);
    expect_message("tile 0 is corrupt");
    tiles_destroy();
    while (test_os_count_threads() > before) {
        sched_yield(); /* the kernel lists a thread for a moment after it has been joined */
    }
}
END_TEST

START_TEST(an_engine_that_never_ran_ends) {
    tiles_create(_i, (hw_engine_desc){.loaders = 4});
    tiles_destroy();
    ck_assert(world.cleanups == 1 && world.load_count == 0);
}
END_TEST

typedef struct endless {
    hw_engine *engine;
    hw_content_type type;
    int updates;
    _Atomic int stops;
} endless;

/* It stands in for a user who closes the window on the loading screen. */
static hw_result quit_and_load_until_stopped(hw_load *load, const hw_load_request *request,
                                             void *user) {
    endless *it = user;
    (void)request;
    hw_engine_quit(it->engine);
    while (!hw_load_should_stop(load)) {
        sched_yield();
    }
    it->stops++;
    return hw_load_fail(load, "told to stop");
}

static void want_endless(hw_frame *frame, void *user) {
    hw_want(frame, ((endless *)user)->type, HW_KEY(1), 0);
}

static void count_update(hw_frame *frame, void *user) {
    (void)frame;
    ((endless *)user)->updates++;
}

START_TEST(quitting_ends_a_start_up_or_a_load_that_would_never_end) {
    const bool in_start_up = _i < BOTH_MODES;
    endless it = {0};
    it.engine = rig_create(_i % BOTH_MODES, (hw_engine_desc){.update = count_update,
                                                             .draw = want_endless,
                                                             .user = &it,
                                                             .time.skip_start_hold = !in_start_up});
    it.type = hw_content_type_add(
        it.engine, &(hw_content_type_desc){.load = quit_and_load_until_stopped, .user = &it});
    ck_assert_int_eq(hw_engine_run(it.engine), HW_OK);
    ck_assert_int_eq(it.updates == 0, in_start_up);
    ck_assert_int_eq(it.stops, 0);
    rig_destroy(it.engine);
    ck_assert_int_eq(it.stops, 1);
}
END_TEST

static uint32_t upload_queue;

static void note_upload_queue(const hw_frame_stats *stats, void *user) {
    (void)user;
    upload_queue = stats->upload_queue;
}

START_TEST(an_engine_ends_with_uploads_pending_and_its_loader_paused_behind_them) {
    tiles_create(_i, (hw_engine_desc){.simulated.upload_bytes_per_s = 1e6,
                                      .limits.upload_queue_bytes = 1,
                                      .profile.on_frame = note_upload_queue});
    tiles[0].texture_px = 1024;
    tiles_want_only(0, 9);
    RIG_RUN_UNTIL(world.engine, upload_queue > 0);
    ck_assert(hw_engine_step(world.engine)); /* and so with a frame being prepared, if threaded */
    tiles_destroy();
    ck_assert(tiles[0].seen.state == HW_CONTENT_PENDING && tiles[0].unloads == 1);
    ck_assert_int_eq(world.load_count, 1);
}
END_TEST

SUITE(TEST_EACH(no_thread_lingers_after_a_load_has_failed, BOTH_MODES),
      TEST_EACH(an_engine_that_never_ran_ends, BOTH_MODES),
      TEST_EACH(quitting_ends_a_start_up_or_a_load_that_would_never_end, 2 * BOTH_MODES),
      TEST_EACH(an_engine_ends_with_uploads_pending_and_its_loader_paused_behind_them, BOTH_MODES))
