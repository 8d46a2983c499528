/* From a want to READY: order, cancelling, failure, versions and types. */
#include "tests/loader/tiles.h"

#include <math.h>

START_TEST(content_is_pending_until_all_of_it_is_on_the_gpu) {
    tiles_create(_i, (hw_engine_desc){0});
    tiles[3].wanted = true;
    rig_frame(world.engine);
    ck_assert_int_eq(tiles[3].seen.state, HW_CONTENT_PENDING);
    ck_assert_int_eq(tiles[4].seen.state, HW_CONTENT_ABSENT);
    /* The drawer draws it at once, and the null back end complains of a mesh that it lacks. */
    RIG_RUN_UNTIL(world.engine, tiles[3].seen.state == HW_CONTENT_READY);
    ck_assert_int_eq(tiles_data(3)->tile, 3);
    ck_assert_int_eq(world.load_count, 1);
    ck_assert_uint_eq(hw_engine_stats(world.engine).content.resident_bytes, TILE_BYTES);
    tiles_destroy();
}
END_TEST

START_TEST(a_load_that_blocks_for_seconds_delays_no_frame) {
    tiles_create(_i, (hw_engine_desc){0});
    tiles_block_a_loader(0);
    const hw_ns start_ns = rig.now_ns;
    hw_engine_run_frames(world.engine, 600);
    ck_assert_int_le(rig.now_ns - start_ns, HW_SECONDS(10) + 1);
    ck_assert_uint_eq(hw_engine_stats(world.engine).missed_frames, 0);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_PENDING);
    gate_open(&tiles[0].may_finish);
    RIG_RUN_UNTIL(world.engine, tiles[0].seen.state == HW_CONTENT_READY);
    tiles_destroy();
}
END_TEST

START_TEST(the_newest_priorities_decide_what_loads_next) {
    tiles_create(_i, (hw_engine_desc){0});
    tiles_block_a_loader(0);
    tiles_want_only(0, 4);
    rig_frame(world.engine);
    tiles[3].priority = 10;
    rig_frame(world.engine);
    gate_open(&tiles[0].may_finish);
    rig_settle(world.engine);
    const int expected[] = {0, 3, 1, 2, 4};
    ck_assert_int_eq(world.load_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_int_eq(world.load_order[i], expected[i]);
    }
    tiles_destroy();
}
END_TEST

START_TEST(an_unwanted_load_is_told_to_stop_and_a_queued_one_never_starts) {
    tiles_create(_i, (hw_engine_desc){0});
    tiles_block_a_loader(0);
    tiles[1].wanted = true;
    rig_frame(world.engine);
    tiles_want_only(2, 2);
    rig_frame(world.engine);
    gate_open(&tiles[0].may_finish);
    RIG_RUN_UNTIL(world.engine, tiles[0].unloads == 1 && tiles[2].seen.state == HW_CONTENT_READY);

    ck_assert_int_eq(tiles[0].told_to_stop, 1);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_ABSENT);
    ck_assert_int_eq(tiles[1].loads, 0);
    ck_assert_uint_eq(hw_engine_stats(world.engine).content.cancelled, 2);
    tiles_destroy();
}
END_TEST

START_TEST(a_failed_load_keeps_its_message_and_waits_to_be_invalidated) {
    tiles_create(_i, (hw_engine_desc){0});
    const uint32_t meshes_before = hw_engine_stats(world.engine).meshes;
    tiles[5].fails = tiles[5].wanted = true;
    rig_settle(world.engine);
    for (int i = 0; i < 20; i++) {
        tiles[5].wanted = i % 2;
        rig_frame_and_yield(world.engine);
    }
    expect_message("tiles (5, 0, 0, 0) failed to load: tile 5 is corrupt");
    ck_assert_int_eq(tiles[5].seen.state, HW_CONTENT_FAILED);
    ck_assert_str_eq(tiles[5].seen.error, "tile 5 is corrupt");
    ck_assert_int_eq(tiles[5].loads, 1);
    ck_assert_uint_eq(hw_engine_stats(world.engine).meshes, meshes_before);

    tiles[5].fails = false;
    hw_content_invalidate(world.engine, world.type, HW_KEY(5));
    rig_settle(world.engine);
    ck_assert_int_eq(tiles[5].seen.state, HW_CONTENT_READY);
    tiles_destroy();
}
END_TEST

START_TEST(a_refused_resource_fails_the_load_whatever_it_returns) {
    tiles_create(RIG_THREADED, (hw_engine_desc){0});
    tiles[0] = (tile){.wanted = true, .texture_px = -1};
    rig_settle(world.engine);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_FAILED);
    expect_message("hw_load_texture");
    tiles_destroy();
}
END_TEST

static const struct {
    hw_texture_desc desc;
    const char *message;
} NOT_IN_PLACE[] = {
    {{1, 1, .pixels = {"abc", 4}}, "need a copy"},
    {{2, 2, .pixels.size = 20, .mipmaps = true}, "pixels.size is 20"},
    {{2, 2, .layers = 2, .pixels.size = 40, .levels = 2}, "need a copy"},
    {{2, 2, .pixels.size = 120, .levels = 2, .cube = true}, "need a copy"},
    {{2, 2, .pixels.size = 17}, "pixels.size is 17"},
};

static hw_result load_in_place(hw_load *load, const hw_load_request *request, void *desc) {
    void *pixels = request->data;
    ck_assert_uint_eq(hw_load_texture_in_place(load, desc, &pixels).id, 0);
    ck_assert_ptr_null(pixels);
    return HW_OK;
}

START_TEST(a_texture_that_cannot_be_filled_in_place_gets_no_memory_and_fails_the_load) {
    tiles_create(RIG_THREADED, (hw_engine_desc){0});
    hw_texture_desc desc = NOT_IN_PLACE[_i].desc;
    world.type = hw_content_type_add(
        world.engine,
        &(hw_content_type_desc){.data_size = 1, .load = load_in_place, .user = &desc});
    tiles[0].wanted = true;
    rig_settle(world.engine);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_FAILED);
    expect_message(NOT_IN_PLACE[_i].message);
    tiles_destroy();
}
END_TEST

/* Returns whether the load was told to stop. */
static bool leave_a_gap(int frames) {
    tiles_block_a_loader(0);
    tiles[0].wanted = false;
    hw_engine_run_frames(world.engine, (uint64_t)frames);
    tiles[0].wanted = true;
    rig_frame(world.engine);
    gate_open(&tiles[0].may_finish);
    rig_settle(world.engine);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_READY);
    ck_assert_int_eq(tiles[0].loads, 1 + tiles[0].told_to_stop);
    return tiles[0].told_to_stop;
}

START_TEST(a_load_outlives_a_gap_in_its_want_of_the_stated_length_and_no_more) {
    tiles_create(RIG_INLINE, (hw_engine_desc){0});
    ck_assert_int_eq(leave_a_gap(HW_WANT_GAP_FRAMES + _i), _i);
    tiles_destroy();
}
END_TEST

static float rival_priority;

static void want_a_rival(hw_frame *frame, void *user) {
    (void)user;
    if (tiles[0].loads > 0 && !tiles[0].wanted) {
        hw_want(frame, world.type, HW_KEY(1), rival_priority);
    }
}

START_TEST(a_gap_ends_a_load_only_if_something_as_urgent_has_no_other_loader) {
    rival_priority = _i == 0 ? -1 : 1;
    tiles_create(RIG_INLINE, (hw_engine_desc){.update = want_a_rival, .loaders = _i == 1 ? 2 : 1});
    ck_assert_int_eq(leave_a_gap(1), _i == 2);
    tiles_destroy();
}
END_TEST

static void invalidate_after_the_want(hw_frame *frame, void *user) {
    (void)frame, (void)user;
    if (tiles[0].seen.data && tiles[0].params && tiles[0].params[0] == 'o') {
        tiles[0].params = "two";
        hw_content_invalidate(world.engine, world.type, HW_KEY(0));
    }
}

START_TEST(a_reload_ends_with_the_params_of_the_first_want_that_follows_the_change) {
    tiles_create(_i, (hw_engine_desc){.time.deterministic = true});
    hw_drawer_add(world.engine, &(hw_drawer_desc){.draw = invalidate_after_the_want});
    tiles[0] = (tile){.wanted = true, .params = "one"};
    rig_settle(world.engine);
    ck_assert_str_eq(tiles_data(0)->params, "two");
    tiles[0].version = 1;
    tiles[0].params = NULL;
    rig_settle(world.engine);
    ck_assert_str_eq(tiles_data(0)->params, "");
    tiles_destroy();
}
END_TEST

START_TEST(old_content_stays_while_it_reloads_and_an_outdated_load_never_replaces_a_newer) {
    tiles_create(_i, (hw_engine_desc){.loaders = 2});
    tiles[0] = (tile){.wanted = true, .version = 1, .params = "one"};
    rig_settle(world.engine);
    tiles[0].version = 2;
    tiles[0].params = "two";
    tiles_block_a_loader(0);
    ck_assert(tiles[0].seen.outdated);
    ck_assert_str_eq(tiles_data(0)->params, "one");

    tiles[0].version = 3;
    tiles[0].params = "three";
    RIG_RUN_UNTIL(world.engine, tiles_data(0)->version == 3);
    gate_open(&tiles[0].may_finish);
    RIG_RUN_UNTIL(world.engine, tiles[0].unloads == 2);
    ck_assert_str_eq(tiles_data(0)->params, "three");
    ck_assert(tiles[0].seen.version == 3 && !tiles[0].seen.outdated);
    tiles_destroy();
}
END_TEST

START_TEST(invalidated_content_reloads_only_when_it_is_wanted) {
    tiles_create(_i, (hw_engine_desc){0});
    tiles_want_only(0, 1);
    rig_settle(world.engine);
    tiles_want_only(0, 0);
    hw_content_invalidate_all(world.engine, world.type);
    rig_settle(world.engine);
    ck_assert(tiles[0].loads == 2 && tiles[1].loads == 1 && tiles[1].seen.outdated);
    tiles_want_only(1, 1);
    rig_settle(world.engine);
    ck_assert(tiles[1].loads == 2 && !tiles[1].seen.outdated);
    tiles_destroy();
}
END_TEST

static hw_content_type capped;

static void want_capped(hw_frame *frame, void *user) {
    (void)user;
    hw_want(frame, capped, HW_KEY(10), 9);
    hw_want(frame, capped, HW_KEY(11), 8);
}

START_TEST(a_capped_type_leaves_the_other_loaders_to_other_types) {
    tiles_create(RIG_THREADED, (hw_engine_desc){.loaders = 3, .update = want_capped});
    hw_content_type_desc desc = tiles_type();
    desc.max_loaders = 1;
    capped = hw_content_type_add(world.engine, &desc);
    tiles[10].blocks = true;
    tiles_want_only(0, 2);
    RIG_RUN_UNTIL(world.engine, gate_try(&tiles[10].entered));
    RIG_RUN_UNTIL(world.engine, hw_engine_stats(world.engine).content.resident == 3);
    ck_assert_int_eq(tiles[11].loads, 0);
    gate_open(&tiles[10].may_finish);
    rig_settle(world.engine); /* the wants of `update` stand through a hold */
    ck_assert_uint_eq(hw_engine_stats(world.engine).content.resident, 5);
    tiles_destroy();
}
END_TEST

START_TEST(a_capped_type_is_not_unloaded_while_it_loads) {
    tiles_create(RIG_THREADED, (hw_engine_desc){.loaders = 2});
    capped = world.type;
    hw_content_type_desc desc = tiles_type();
    desc.max_loaders = 1;
    world.type = hw_content_type_add(world.engine, &desc);
    tiles_want_only(0, 0);
    rig_settle(world.engine);
    tiles_block_a_loader(1);
    hw_content_set_budget(world.engine, 1);
    rig_frame(world.engine);
    hw_drawer_add(world.engine, &(hw_drawer_desc){.draw = want_capped});
    RIG_RUN_UNTIL(world.engine, tiles[10].unloads == 1 && tiles[11].unloads == 1);
    ck_assert(tiles[0].seen.state == HW_CONTENT_DEFERRED && tiles[0].unloads == 0);
    gate_open(&tiles[1].may_finish);
    tiles_destroy();
}
END_TEST

START_TEST(a_disabled_type_keeps_what_it_has_and_defers_the_rest) {
    tiles_create(_i, (hw_engine_desc){0});
    tiles_want_only(0, 0);
    rig_settle(world.engine);
    hw_content_type_set_enabled(world.engine, world.type, false);
    tiles_want_only(0, 1);
    rig_settle(world.engine);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_READY);
    ck_assert_int_eq(tiles[1].seen.state, HW_CONTENT_DEFERRED);
    hw_content_type_set_enabled(world.engine, world.type, true);
    rig_settle(world.engine);
    ck_assert_int_eq(tiles[1].seen.state, HW_CONTENT_READY);
    tiles_destroy();
}
END_TEST

START_TEST(a_removed_type_is_cleaned_up_after_its_last_unload) {
    tiles_create(_i, (hw_engine_desc){0});
    tiles_want_only(0, 0);
    rig_settle(world.engine);
    tiles_block_a_loader(1);
    const hw_content_type removed = world.type;
    world.type = (hw_content_type){0};
    ck_assert_int_eq(hw_content_type_remove(world.engine, removed), HW_OK);
    ck_assert_int_eq(hw_content_type_remove(world.engine, removed), HW_ERROR_STALE);
    expect_message("stale");
    hw_engine_run_frames(world.engine, 5);
    ck_assert_int_eq(world.cleanups, 0);

    gate_open(&tiles[1].may_finish);
    RIG_RUN_UNTIL(world.engine, world.cleanups == 1);
    ck_assert(tiles[0].unloads == 1 && tiles[1].unloads == 1);
    tiles_destroy();
    ck_assert_int_eq(world.cleanups, 1);
}
END_TEST

START_TEST(a_priority_that_is_not_finite_is_refused_with_one_message) {
    tiles_create(RIG_INLINE, (hw_engine_desc){0});
    tiles[0] = (tile){.wanted = true, .priority = _i ? NAN : INFINITY};
    hw_engine_run_frames(world.engine, 3);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_ABSENT);
    expect_message("priority is not finite");
    tiles_destroy();
}
END_TEST

SUITE(TEST_EACH(content_is_pending_until_all_of_it_is_on_the_gpu, BOTH_MODES),
      TEST_EACH(a_load_that_blocks_for_seconds_delays_no_frame, BOTH_MODES),
      TEST_EACH(the_newest_priorities_decide_what_loads_next, BOTH_MODES),
      TEST_EACH(an_unwanted_load_is_told_to_stop_and_a_queued_one_never_starts, BOTH_MODES),
      TEST_EACH(a_failed_load_keeps_its_message_and_waits_to_be_invalidated, BOTH_MODES),
      TEST(a_refused_resource_fails_the_load_whatever_it_returns),
      TEST_EACH(a_texture_that_cannot_be_filled_in_place_gets_no_memory_and_fails_the_load,
                COUNT_OF(NOT_IN_PLACE)),
      TEST_EACH(old_content_stays_while_it_reloads_and_an_outdated_load_never_replaces_a_newer,
                BOTH_MODES),
      TEST_EACH(invalidated_content_reloads_only_when_it_is_wanted, BOTH_MODES),
      TEST_EACH(a_load_outlives_a_gap_in_its_want_of_the_stated_length_and_no_more, 2),
      TEST_EACH(a_gap_ends_a_load_only_if_something_as_urgent_has_no_other_loader, 3),
      TEST_EACH(a_reload_ends_with_the_params_of_the_first_want_that_follows_the_change,
                BOTH_MODES),
      TEST(a_capped_type_is_not_unloaded_while_it_loads),
      TEST(a_capped_type_leaves_the_other_loaders_to_other_types),
      TEST_EACH(a_disabled_type_keeps_what_it_has_and_defers_the_rest, BOTH_MODES),
      TEST_EACH(a_removed_type_is_cleaned_up_after_its_last_unload, BOTH_MODES),
      TEST_EACH(a_priority_that_is_not_finite_is_refused_with_one_message, 2))
