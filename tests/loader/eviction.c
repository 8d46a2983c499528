/* Streaming within a budget of bytes, of slots and of upload time. */
#include "tests/loader/tiles.h"

#include "engine/engine.h"

static hw_content_stats content_stats(void) {
    return hw_engine_stats(world.engine).content;
}

static void check_budget(const hw_frame_stats *stats, void *user) {
    (void)user;
    ck_assert_uint_le(stats->resident_bytes, 6 * TILE_BYTES);
}

START_TEST(memory_stays_within_the_budget_on_a_long_walk) {
    tiles_create(_i, (hw_engine_desc){.loaders = 2,
                                      .limits.content_bytes = 6 * TILE_BYTES,
                                      .profile.on_frame = check_budget});
    for (int first = 0; first + 3 < TILES; first += 2) {
        tiles_want_only(first, first + 3);
        rig_settle(world.engine);
        ck_assert_int_eq(tiles[first + 3].seen.state, HW_CONTENT_READY);
    }
    ck_assert_uint_eq(content_stats().peak_bytes, 6 * TILE_BYTES);
    ck_assert_uint_eq(content_stats().evicted, TILES - 6);
    ck_assert_int_eq(world.load_count, TILES);
    tiles_destroy();
}
END_TEST

START_TEST(what_is_no_longer_wanted_stays_cached_and_the_oldest_goes_first) {
    tiles_create(_i, (hw_engine_desc){.limits.content_bytes = 3 * TILE_BYTES});
    const int visits[] = {0, 1, 2, 0, 3};
    for (size_t i = 0; i < COUNT_OF(visits); i++) {
        tiles_want_only(visits[i], visits[i]);
        rig_settle(world.engine);
    }
    ck_assert_int_eq(tiles[0].loads, 1);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_READY);
    ck_assert_int_eq(tiles[1].seen.state, HW_CONTENT_ABSENT);
    ck_assert_int_eq(tiles[2].seen.state, HW_CONTENT_READY);
    tiles_destroy();
}
END_TEST

START_TEST(steady_wants_beyond_the_budget_are_deferred_and_cause_no_cycle) {
    tiles_create(_i, (hw_engine_desc){.limits.content_bytes = 3 * TILE_BYTES});
    tiles_want_only(0, 4);
    rig_settle(world.engine);
    for (int i = 0; i < 30; i++) {
        rig_frame_and_yield(world.engine);
    }
    ck_assert_int_eq(world.load_count, 5);
    for (int i = 0; i < 5; i++) {
        ck_assert_int_eq(tiles[i].seen.state, i < 3 ? HW_CONTENT_READY : HW_CONTENT_DEFERRED);
    }

    tiles[4].priority = 1;
    rig_settle(world.engine);
    ck_assert_int_eq(tiles[4].seen.state, HW_CONTENT_READY);
    ck_assert_int_eq(tiles[2].seen.state, HW_CONTENT_DEFERRED);
    ck_assert_int_eq(world.load_count, 6);

    hw_content_set_budget(world.engine, 5 * TILE_BYTES);
    rig_settle(world.engine);
    ck_assert_uint_eq(content_stats().resident, 5);
    tiles_destroy();
}
END_TEST

START_TEST(the_cache_gives_up_keys_and_mesh_slots_before_they_run_out) {
    const hw_limits limits[] = {{.max_content = 8}, {.max_meshes = 24}};
    tiles_create(RIG_THREADED, (hw_engine_desc){.limits = limits[_i]});
    for (int first = 0; first < TILES; first += 2) {
        tiles_want_only(first, first + 1);
        rig_settle(world.engine);
        ck_assert_int_eq(tiles[first + 1].seen.state, HW_CONTENT_READY);
    }
    ck_assert_uint_lt(content_stats().resident, 24);
    tiles_destroy();
}
END_TEST

START_TEST(wanting_more_keys_than_the_limit_names_it) {
    tiles_create(RIG_INLINE, (hw_engine_desc){.limits.max_content = 4});
    tiles_want_only(0, 4);
    rig_settle(world.engine);
    ck_assert_int_eq(tiles[3].seen.state, HW_CONTENT_READY);
    ck_assert_int_eq(tiles[4].seen.state, HW_CONTENT_ABSENT);
    expect_message("limits.max_content");
    tiles_destroy();
}
END_TEST

static hw_ns longest_upload_ns;
static int frames_with_uploads;

static void note_upload(const hw_frame_stats *stats, void *user) {
    (void)user;
    longest_upload_ns = HW__MAX(longest_upload_ns, stats->upload_ns);
    frames_with_uploads += stats->upload_bytes > 0;
}

#define SLICE_NS HW_US(132) /* at a gigabyte a second */

START_TEST(a_large_upload_is_sliced_to_the_time_that_each_frame_leaves) {
    static const struct {
        hw_ns draw_ns, allowed_ns;
    } cases[] = {{HW_MS(3), HW_MS(2)}, {HW_MS(15), HW_US(667)}, {HW_US(16400), 0}};
    tiles_create(RIG_THREADED, (hw_engine_desc){.simulated = {.refresh_hz = 60,
                                                              .draw_ns = cases[_i].draw_ns,
                                                              .upload_bytes_per_s = 1e9},
                                                .profile.on_frame = note_upload});
    rig_frame(world.engine);
    tiles[0] = (tile){.wanted = true, .texture_px = 2048};
    RIG_RUN_UNTIL(world.engine, tiles[0].seen.state == HW_CONTENT_READY);
    ck_assert_int_ge(frames_with_uploads, 8);
    ck_assert_int_le(longest_upload_ns, cases[_i].allowed_ns + SLICE_NS);
    ck_assert_int_le(hw_engine_stats(world.engine).interval.max_ns, HW_HZ(60) + 1);
    tiles_destroy();
}
END_TEST

/* Without frames, nothing is uploaded. */
static void wait_for_uploads_queued(uint32_t count) {
    while (atomic_load(&world.engine->uploads.queued) < count) {
        gate_wait(&world.engine->wake.semaphore);
    }
}

static const hw_simulated_display slow_bus = {.upload_bytes_per_s = 1e8};

START_TEST(the_most_urgent_upload_goes_first_and_an_unwanted_one_leaves_the_queue) {
    tiles_create(RIG_INLINE, (hw_engine_desc){.simulated = slow_bus});
    tiles[0].texture_px = 1024; /* too much to be sent in a gap */
    tiles[1].texture_px = tiles[2].texture_px = 512;
    tiles_want_only(0, 2);
    rig_frame(world.engine);
    wait_for_uploads_queued(3);
    tiles[0].wanted = false;
    tiles[2].priority = 5;
    RIG_RUN_UNTIL(world.engine, content_stats().loaded > 0);
    ck_assert_int_eq(tiles[2].seen.state, HW_CONTENT_READY);
    ck_assert_int_eq(tiles[1].seen.state, HW_CONTENT_PENDING);
    RIG_RUN_UNTIL(world.engine, tiles[0].unloads == 1);
    rig_settle(world.engine);
    ck_assert_uint_eq(content_stats().loaded, 2);
    tiles_destroy();
}
END_TEST

static void check_queue(const hw_frame_stats *stats, void *user) {
    (void)user;
    ck_assert_uint_le(stats->upload_queue, 1);
}

START_TEST(loaders_pause_while_the_upload_queue_is_full) {
    tiles_create(_i, (hw_engine_desc){.simulated = slow_bus,
                                      .limits.upload_queue_bytes = 1000,
                                      .profile.on_frame = check_queue});
    for (int i = 0; i < 4; i++) {
        tiles[i].texture_px = 512;
    }
    tiles_want_only(0, 3);
    RIG_RUN_UNTIL(world.engine, content_stats().resident == 4);
    tiles_destroy();
}
END_TEST

SUITE(TEST_EACH(memory_stays_within_the_budget_on_a_long_walk, BOTH_MODES),
      TEST_EACH(what_is_no_longer_wanted_stays_cached_and_the_oldest_goes_first, BOTH_MODES),
      TEST_EACH(steady_wants_beyond_the_budget_are_deferred_and_cause_no_cycle, BOTH_MODES),
      TEST_EACH(the_cache_gives_up_keys_and_mesh_slots_before_they_run_out, 2),
      TEST(wanting_more_keys_than_the_limit_names_it),
      TEST_EACH(a_large_upload_is_sliced_to_the_time_that_each_frame_leaves, 3),
      TEST(the_most_urgent_upload_goes_first_and_an_unwanted_one_leaves_the_queue),
      TEST_EACH(loaders_pause_while_the_upload_queue_is_full, BOTH_MODES))
