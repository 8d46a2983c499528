/* Loads that wait for storage without a loader. */
#include "tests/loader/graph.h"

static void want_slow_nodes(int mode, int count) {
    graph_create(mode, (hw_engine_desc){0}, count);
    for (int i = 1; i <= count; i++) {
        nodes[i] = (node){.type = PLAIN, .read = READ_WAITS, .wanted = true, .priority = (float)-i};
    }
}

START_TEST(one_loader_keeps_the_most_urgent_reads_in_flight_up_to_the_limit) {
    want_slow_nodes(_i, 300);
    RIG_RUN_UNTIL(graph.engine, nodes[256].suspensions == 1);
    for (int i = 0; i < 10; i++) {
        rig_frame_and_yield(graph.engine);
    }
    ck_assert_int_eq(graph.loads, 256);
    for (int i = 1; i <= 300; i++) {
        RIG_RUN_UNTIL(graph.engine, nodes[i].suspensions == 1);
        ck_assert(hw_load_resume(nodes[i].suspension));
        ck_assert(!hw_load_resume(nodes[i].suspension));
    }
    rig_settle(graph.engine);
    ck_assert_uint_eq(graph_stats().resident, 300);
    graph_destroy();
}
END_TEST

START_TEST(an_unwanted_read_is_unloaded_and_its_suspension_cannot_resume_a_later_one) {
    want_slow_nodes(_i, 1);
    RIG_RUN_UNTIL(graph.engine, nodes[1].suspensions == 1);
    const hw_suspension first = nodes[1].suspension;
    nodes[1].wanted = false;
    RIG_RUN_UNTIL(graph.engine, nodes[1].unloads == 1);
    nodes[1].wanted = true;
    RIG_RUN_UNTIL(graph.engine, nodes[1].suspensions == 2);
    ck_assert(!hw_load_resume(first) && !hw_load_resume((hw_suspension){0}));
    graph_destroy();
}
END_TEST

START_TEST(a_read_that_fails_is_unloaded_at_once) {
    want_slow_nodes(_i, 1);
    nodes[1].read = READ_IS_QUICK;
    nodes[1].fails = true;
    rig_settle(graph.engine);
    expect_message("node (1, 0, 0, 0) failed to load: corrupt");
    ck_assert_int_eq(nodes[1].unloads, 1);
    graph_destroy();
}
END_TEST

static int withdrawn, withdrawn_by_first_stop = -1;

bool __real_hw__requests_withdraw(hw_load *load);
bool __wrap_hw__requests_withdraw(hw_load *load);
bool __wrap_hw__requests_withdraw(hw_load *load) {
    const bool was_queued = __real_hw__requests_withdraw(load);
    withdrawn += was_queued;
    if (!was_queued && withdrawn_by_first_stop < 0) {
        withdrawn_by_first_stop = withdrawn;
    }
    return was_queued;
}

START_TEST(the_places_that_closing_frees_start_no_load) {
    want_slow_nodes(_i, NODES - 1);
    RIG_RUN_UNTIL(graph.engine, graph.loads == 256);
    graph_destroy();
    ck_assert_int_eq(withdrawn_by_first_stop, NODES - 1 - 256);
}
END_TEST

SUITE(TEST_EACH(the_places_that_closing_frees_start_no_load, BOTH_MODES),
      TEST_EACH(one_loader_keeps_the_most_urgent_reads_in_flight_up_to_the_limit, BOTH_MODES),
      TEST_EACH(an_unwanted_read_is_unloaded_and_its_suspension_cannot_resume_a_later_one,
                BOTH_MODES),
      TEST_EACH(a_read_that_fails_is_unloaded_at_once, BOTH_MODES))
