/* Content that needs other content: sharing, failure, cycles, reloading and the budget. */
#include "tests/loader/graph.h"

#include <stdio.h>
#include <string.h>

#define EXPECT_STATE(number, name) ck_assert_int_eq(nodes[number].seen.state, HW_CONTENT_##name)

/* 1 and 2 are wanted, and share 4 through 3. */
static void create_diamond(int mode, hw_engine_desc desc) {
    graph_create(mode, desc, 5);
    nodes[1] = (node){.needs = {3}, .bytes = 10000, .wanted = true, .priority = 2};
    nodes[2] = (node){.needs = {4, 3}, .bytes = 10000, .wanted = true, .priority = 1};
    nodes[3] = (node){.needs = {4}, .bytes = 10000, .textures = 1};
    nodes[4] = (node){.type = PLAIN, .bytes = 10000, .textures = 1};
}

START_TEST(shared_content_is_loaded_and_counted_once) {
    create_diamond(_i, (hw_engine_desc){.loaders = 2});
    rig_settle(graph.engine);
    ck_assert(graph_data(1)->needs[0] == graph_data(3) && graph_data(2)->needs[1] == graph_data(3));
    ck_assert_int_eq(graph.loads, 4);
    ck_assert_uint_eq(graph_stats().resident_bytes, 4 * (10000 + sizeof(node_data)) + 2 * 4);
    graph_destroy();
}
END_TEST

START_TEST(a_parent_that_waits_holds_no_loader_and_closing_cancels_it) {
    create_diamond(_i, (hw_engine_desc){0});
    nodes[4].read = READ_WAITS;
    RIG_RUN_UNTIL(graph.engine, nodes[4].suspensions == 1 && nodes[3].loads == 1);
    nodes[5].wanted = true;
    RIG_RUN_UNTIL(graph.engine, nodes[5].seen.data);
    EXPECT_STATE(1, PENDING);
    ck_assert_int_eq(nodes[1].finishes, 0);
    graph_destroy();
}
END_TEST

START_TEST(a_need_inherits_the_priority_of_its_most_urgent_parent) {
    graph_create(RIG_INLINE, (hw_engine_desc){.time.deterministic = true}, 4);
    nodes[1] = (node){.needs = {3}, .wanted = true, .priority = 1};
    nodes[2] = (node){.needs = {3}, .wanted = true, .priority = _i ? 1 : 3};
    nodes[3].type = PLAIN;
    nodes[4] = (node){.type = PLAIN, .wanted = true, .priority = 2};
    rig_frame(graph.engine);
    hw_content_invalidate(graph.engine, graph.types[PLAIN], HW_KEY(3));
    hw_content_invalidate(graph.engine, graph.types[PLAIN], HW_KEY(4));
    rig_frame(graph.engine);
    ck_assert_int_eq(nodes[3].loaded_as < nodes[4].loaded_as, !_i);
    graph_destroy();
}
END_TEST

START_TEST(a_failed_need_fails_its_parents_unless_it_is_optional_and_mending_it_mends_them) {
    create_diamond(_i, (hw_engine_desc){0});
    nodes[2].optional = 3;
    nodes[4].fails = true;
    rig_settle(graph.engine);
    ck_assert_int_eq(count_messages("node 4.bin failed to load: corrupt"), 1);
    ck_assert_int_eq(count_messages(""), 3);
    forget_messages();
    ck_assert_str_eq(
        nodes[1].seen.error,
        "it needs node 3.bin, which failed: it needs node 4.bin, which failed: corrupt");
    ck_assert(!graph_data(2)->needs[0] && nodes[1].unloads == 1);

    nodes[4].fails = false;
    hw_content_invalidate(graph.engine, graph.types[PLAIN], HW_KEY(4));
    rig_settle(graph.engine);
    ck_assert(graph_data(1)->needs[0] == graph_data(3) && graph_data(2)->needs[0] == graph_data(4));
    graph_destroy();
}
END_TEST

static hw_content_type forgetful;
static hw_content seen;

static hw_result need_node_1(hw_load *load, const hw_load_request *request, void *user) {
    (void)request, (void)user;
    const int number = 1;
    hw_load_need(load, &(hw_need_desc){graph.types[PLAIN], HW_KEY(1), .params = HW_BYTES(number)});
    return HW_OK;
}

static hw_result use_a_stale_texture(hw_load *load, const hw_load_request *request, void *user) {
    (void)request, (void)user;
    hw_load_material(load, &(hw_material_desc){.textures = {{UINT64_C(99) << 32 | 9}}});
    return HW_OK;
}

static void want_forgetful(hw_frame *frame, void *user) {
    (void)user;
    seen = hw_want(frame, forgetful, HW_KEY(0), 0);
}

static void fail_a_parent(int mode, hw_load_stage *finish, const char *message) {
    graph_create(mode, (hw_engine_desc){0}, 1);
    nodes[1].type = PLAIN;
    forgetful = hw_content_type_add(graph.engine,
                                    &(hw_content_type_desc){.load = need_node_1, .finish = finish});
    const hw_drawer drawer = hw_drawer_add(graph.engine, &(hw_drawer_desc){.draw = want_forgetful});
    rig_settle(graph.engine);
    ck_assert_int_eq(seen.state, HW_CONTENT_FAILED);
    expect_message(message);
    hw_drawer_remove(graph.engine, drawer);
}

START_TEST(a_finish_that_always_names_a_need_fails) {
    fail_a_parent(_i, need_node_1, "its finish has run 100 times");
    graph_destroy();
}
END_TEST

START_TEST(a_parent_that_failed_on_admission_lets_go_of_a_removed_need) {
    fail_a_parent(_i, use_a_stale_texture, "stale");
    hw_content_type_remove(graph.engine, graph.types[PLAIN]);
    graph.types[PLAIN].id = 0;
    RIG_RUN_UNTIL(graph.engine, nodes[1].unloads == 1);
    graph_destroy();
}
END_TEST

START_TEST(the_trace_names_a_load_by_its_label) {
    static char text[1 << 20];
    FILE *trace = tmpfile();
    create_diamond(RIG_INLINE, (hw_engine_desc){.profile.trace = trace});
    rig_settle(graph.engine);
    graph_destroy();
    rewind(trace);
    ck_assert(fread(text, 1, sizeof text - 1, trace) > 0 && strstr(text, "node 4.bin"));
    fclose(trace);
}
END_TEST

START_TEST(a_cycle_is_a_named_error) {
    graph_create(RIG_THREADED, (hw_engine_desc){0}, 3);
    for (int i = 1; i <= _i + 1; i++) {
        nodes[i].needs[0] = i % (_i + 1) + 1;
    }
    nodes[1].wanted = true;
    rig_settle(graph.engine);
    EXPECT_STATE(1, FAILED);
    ck_assert_int_eq(count_messages("to load: a cycle: it needs node 1.bin, which needs it"), 1);
    forget_messages();
    graph_destroy();
}
END_TEST

START_TEST(the_old_result_is_drawn_until_it_has_been_rebuilt_on_a_reloaded_need) {
    create_diamond(_i, (hw_engine_desc){0});
    nodes[2].wanted = false;
    rig_settle(graph.engine);
    nodes[3].read = READ_WAITS;
    hw_content_invalidate(graph.engine, graph.types[PLAIN], HW_KEY(4));
    RIG_RUN_UNTIL(graph.engine, nodes[3].suspensions == 1);
    hw_engine_run_frames(graph.engine, 5);
    ck_assert(graph_data(4)->serial == 2 && graph_data(3)->needs[0]->serial == 1);
    hw_load_resume(nodes[3].suspension);
    RIG_RUN_UNTIL(graph.engine, nodes[4].unloads == 1);
    ck_assert(graph_data(1)->needs[0]->needs[0] == graph_data(4));
    graph_destroy();
}
END_TEST

START_TEST(a_cached_parent_catches_up_with_its_needs_when_it_is_wanted_again) {
    create_diamond(_i, (hw_engine_desc){0});
    rig_settle(graph.engine);
    nodes[1].wanted = false;
    hw_content_invalidate(graph.engine, graph.types[PLAIN], HW_KEY(4));
    rig_settle(graph.engine);
    ck_assert_int_eq(nodes[1].loads, 1);
    nodes[1].wanted = true;
    rig_settle(graph.engine);
    ck_assert(graph_data(1)->needs[0] == graph_data(3));
    graph_destroy();
}
END_TEST

START_TEST(the_second_stage_can_name_more_needs) {
    create_diamond(_i, (hw_engine_desc){0});
    nodes[1].late_need = 5;
    rig_settle(graph.engine);
    ck_assert(graph_data(1)->needs[1] == graph_data(5) && nodes[1].finishes == 2);
    graph_destroy();
}
END_TEST

START_TEST(a_parent_has_room_only_together_with_its_needs) {
    create_diamond(_i, (hw_engine_desc){.limits.content_bytes = 35000});
    rig_settle(graph.engine);
    EXPECT_STATE(1, READY);
    EXPECT_STATE(2, DEFERRED);
    nodes[2].priority = 3;
    rig_settle(graph.engine);
    EXPECT_STATE(1, DEFERRED);
    ck_assert(graph_data(2)->needs[0]->serial == 1 && graph_data(2)->needs[1]->serial == 1);
    hw_content_set_budget(graph.engine, 25000);
    rig_settle(graph.engine);
    EXPECT_STATE(2, DEFERRED);
    graph_destroy();
}
END_TEST

START_TEST(a_cached_parent_goes_in_the_frame_that_its_need_loses_its_room) {
    graph_create(_i, (hw_engine_desc){.limits.content_bytes = 25000}, 3);
    nodes[1] = (node){.type = PLAIN, .needs = {2}, .wanted = true};
    nodes[2] = (node){.type = PLAIN, .bytes = 10000, .wanted = true};
    rig_settle(graph.engine);
    nodes[1].wanted = false;
    nodes[3] = (node){.type = PLAIN, .bytes = 20000, .wanted = true, .priority = 1};
    RIG_RUN_UNTIL(graph.engine, !nodes[2].seen.data);
    ck_assert_ptr_null(nodes[1].seen.data);
    graph_destroy();
}
END_TEST

START_TEST(a_deterministic_run_does_not_admit_the_need_of_a_deferred_parent) {
    graph_create(_i, (hw_engine_desc){.time.deterministic = true, .limits.content_bytes = 25000},
                 2);
    nodes[1] = (node){.needs = {2}, .bytes = 20000, .wanted = true};
    nodes[2] = (node){.type = PLAIN, .bytes = 10000};
    rig_frame(graph.engine);
    EXPECT_STATE(1, DEFERRED);
    ck_assert_ptr_null(nodes[2].seen.data);
    rig_frame(graph.engine);
    EXPECT_STATE(2, ABSENT);
    graph_destroy();
}
END_TEST

START_TEST(a_disabled_need_defers_its_parents_and_a_removed_one_fails_them) {
    create_diamond(_i, (hw_engine_desc){0});
    nodes[2].optional = 3;
    hw_content_type_set_enabled(graph.engine, graph.types[PLAIN], false);
    rig_settle(graph.engine);
    EXPECT_STATE(1, DEFERRED);
    EXPECT_STATE(2, READY);
    hw_content_type_set_enabled(graph.engine, graph.types[PLAIN], true);
    rig_settle(graph.engine);
    ck_assert(graph_data(1)->needs[0] == graph_data(2)->needs[1]);

    hw_content_type_remove(graph.engine, graph.types[PLAIN]);
    graph.count = 3;
    rig_settle(graph.engine);
    EXPECT_STATE(1, FAILED);
    ck_assert_str_eq(nodes[3].seen.error, "hw_load_need: the content type is not set, or is stale");
    RIG_RUN_UNTIL(graph.engine, nodes[4].unloads == 1);
    forget_messages();
    graph_destroy();
}
END_TEST

SUITE(TEST_EACH(shared_content_is_loaded_and_counted_once, BOTH_MODES),
      TEST_EACH(a_parent_that_waits_holds_no_loader_and_closing_cancels_it, BOTH_MODES),
      TEST_EACH(a_need_inherits_the_priority_of_its_most_urgent_parent, 2),
      TEST_EACH(a_failed_need_fails_its_parents_unless_it_is_optional_and_mending_it_mends_them,
                BOTH_MODES),
      TEST_EACH(a_finish_that_always_names_a_need_fails, BOTH_MODES),
      TEST_EACH(a_parent_that_failed_on_admission_lets_go_of_a_removed_need, BOTH_MODES),
      TEST(the_trace_names_a_load_by_its_label), TEST_EACH(a_cycle_is_a_named_error, 3),
      TEST_EACH(the_old_result_is_drawn_until_it_has_been_rebuilt_on_a_reloaded_need, BOTH_MODES),
      TEST_EACH(a_cached_parent_catches_up_with_its_needs_when_it_is_wanted_again, BOTH_MODES),
      TEST_EACH(the_second_stage_can_name_more_needs, BOTH_MODES),
      TEST_EACH(a_parent_has_room_only_together_with_its_needs, BOTH_MODES),
      TEST_EACH(a_cached_parent_goes_in_the_frame_that_its_need_loses_its_room, BOTH_MODES),
      TEST_EACH(a_deterministic_run_does_not_admit_the_need_of_a_deferred_parent, BOTH_MODES),
      TEST_EACH(a_disabled_need_defers_its_parents_and_a_removed_one_fails_them, BOTH_MODES))
