/* Streaming ends, whatever wants depend on, and whether bytes or slots are short. */
#include "tests/loader/graph.h"

enum { NODE_BYTES = 10000 - sizeof(node_data) };

static void expect_no_more_loads(void) {
    const int loads = graph.loads;
    for (int i = 0; i < 40; i++) {
        rig_frame_and_yield(graph.engine);
    }
    ck_assert(graph.loads == loads && graph_stats().pending == 0);
}

START_TEST(a_tree_whose_children_outrank_their_parents_settles_with_the_budget_used) {
    graph_create(_i % 2,
                 (hw_engine_desc){.time.deterministic = _i / 2, .limits.content_bytes = 300000},
                 127);
    for (int i = 1; i <= graph.count; i++) {
        nodes[i] = (node){PLAIN, .bytes = NODE_BYTES, .wanted = true, .priority = (float)i,
                          .if_ready = i / 2};
    }
    rig_settle(graph.engine);
    expect_no_more_loads();
    int reachable = 0;
    for (int i = 1; i <= graph.count; i++) {
        int ancestor = i;
        while (ancestor > 0 && nodes[ancestor].seen.data) {
            ancestor /= 2;
        }
        reachable += ancestor == 0;
    }
    ck_assert_int_ge(reachable, 27);
    ck_assert_int_le(graph.loads, 3 * graph.count);
    graph_destroy();
}
END_TEST

static void want_by_the_last_frame(hw_frame *frame, void *user) {
    (void)frame, (void)user;
    nodes[2].wanted = nodes[1].seen.data != NULL && nodes[3].wanted;
    nodes[3].wanted = nodes[1].seen.data != NULL;
}

START_TEST(wants_that_follow_the_states_some_frames_late_settle_too) {
    graph_create(_i,
                 (hw_engine_desc){.update = want_by_the_last_frame,
                                  .time.deterministic = true,
                                  .limits.content_bytes = 15000},
                 2);
    nodes[1] = (node){PLAIN, .bytes = NODE_BYTES, .wanted = true};
    nodes[2] = (node){PLAIN, .bytes = NODE_BYTES, .priority = 1};
    hw_engine_run_frames(graph.engine, 40);
    expect_no_more_loads();
    graph_destroy();
}
END_TEST

START_TEST(views_that_take_turns_are_never_taken_for_a_cycle) {
    graph_create(RIG_INLINE,
                 (hw_engine_desc){.time.deterministic = true, .limits.content_bytes = 15000}, 2);
    nodes[1] = nodes[2] = (node){PLAIN, .bytes = NODE_BYTES, .wanted = true};
    for (int turn = 0; turn < 20; turn++) {
        node *now = &nodes[1 + turn % 2], *before = &nodes[2 - turn % 2];
        now->wanted = true;
        now->priority = _i ? before->priority + 1 : 0;
        before->wanted = _i;
        rig_frame(graph.engine);
        ck_assert_int_eq(now->seen.state, HW_CONTENT_READY);
    }
    graph_destroy();
}
END_TEST

START_TEST(what_has_room_keeps_it_against_a_want_that_is_as_urgent) {
    graph_create(RIG_THREADED, (hw_engine_desc){.limits.content_bytes = 15000}, 2);
    const int resident = 1 + _i, other = 2 - _i;
    nodes[resident] = (node){PLAIN, .bytes = NODE_BYTES, .wanted = true, .priority = 2};
    nodes[other] = (node){PLAIN, .bytes = NODE_BYTES, .wanted = true, .priority = 1};
    rig_settle(graph.engine);
    nodes[other].priority = 2;
    expect_no_more_loads();
    ck_assert(nodes[resident].seen.data && !nodes[other].seen.data);
    graph_destroy();
}
END_TEST

START_TEST(a_lack_of_slots_evicts_defers_and_retries_like_a_lack_of_bytes) {
    graph_create(RIG_THREADED, (hw_engine_desc){.loaders = _i ? 4 : 1, .limits.max_textures = 44},
                 24);
    for (int first = 1; first <= graph.count; first += 6) {
        for (int i = 1; i <= graph.count; i++) {
            nodes[i].wanted = i >= first && i < first + 6;
            nodes[i].priority = (float)-i;
            if (first == 1) {
                nodes[i].textures = 8;
            }
        }
        rig_settle(graph.engine);
        for (int i = 0; i < 6; i++) {
            ck_assert_int_eq(nodes[first + i].seen.state,
                             i < 5 ? HW_CONTENT_READY : HW_CONTENT_DEFERRED);
        }
    }
    expect_no_more_loads();
    expect_message("raise limits.max_textures");
    graph_destroy();
}
END_TEST

START_TEST(a_load_that_takes_more_slots_than_there_are_fails) {
    graph_create(RIG_INLINE, (hw_engine_desc){.limits.max_textures = 8}, 1);
    nodes[1] = (node){.textures = 9, .wanted = true};
    rig_settle(graph.engine);
    ck_assert_int_eq(nodes[1].seen.state, HW_CONTENT_FAILED);
    expect_message("raise limits.max_textures");
    graph_destroy();
}
END_TEST

START_TEST(a_deterministic_frame_holds_little_more_than_the_budget_at_once) {
    graph_create(_i, (hw_engine_desc){.time.deterministic = true, .limits.content_bytes = 100000},
                 300);
    for (int i = 1; i <= graph.count; i++) {
        nodes[i] = (node){PLAIN, .bytes = NODE_BYTES, .wanted = true, .priority = (float)-i};
    }
    rig_frame(graph.engine);
    ck_assert(nodes[10].seen.data && nodes[11].seen.state == HW_CONTENT_DEFERRED);
    ck_assert_int_le(graph.most_alive, 16);
    graph_destroy();
}
END_TEST

SUITE(TEST_EACH(a_tree_whose_children_outrank_their_parents_settles_with_the_budget_used, 4),
      TEST_EACH(wants_that_follow_the_states_some_frames_late_settle_too, BOTH_MODES),
      TEST_EACH(views_that_take_turns_are_never_taken_for_a_cycle, 2),
      TEST_EACH(what_has_room_keeps_it_against_a_want_that_is_as_urgent, 2),
      TEST_EACH(a_lack_of_slots_evicts_defers_and_retries_like_a_lack_of_bytes, 2),
      TEST(a_load_that_takes_more_slots_than_there_are_fails),
      TEST_EACH(a_deterministic_frame_holds_little_more_than_the_budget_at_once, BOTH_MODES))
