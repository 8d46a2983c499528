/* Events: each policy's timeline, lanes, outcomes and refusals. */
#include "tests/engine/task_rig.h"

#define FRAME_NS HW_MS(10)

enum { WALK_FRAMES = 6, SLOW_FRAMES = 3 };

struct walk_vars {
    char name; /* the event's data */
    int stop_frame;
};

static HW_TASK(walk, struct walk_vars, v) {
    HW_BEGIN;
    ck_assert_int_eq(v->stop_frame, 0);
    ck_assert_int_eq(v->name, *(const char *)hw_task_event(task)->data.data);
    note("%c@%d", v->name, frame_number());
    HW_SLEEP(WALK_FRAMES * FRAME_NS);
    HW_ON_STOP {
        v->stop_frame = frame_number();
        HW_AWAIT(frame_number() == v->stop_frame + SLOW_FRAMES);
    }
    HW_END;
}

static void note_outcome(const hw_event *event, hw_outcome outcome, void *user) {
    static const char *const words[] = {"completed", "stopped", "discarded"};
    (void)user;
    note("%c:%s@%d", *(const char *)event->data.data, words[outcome], frame_number());
}

static hw_event_type add_type(hw_event_type_desc desc) {
    desc.handler.task = desc.handler.task ? desc.handler.task : walk;
    desc.data_size = sizeof(char);
    desc.on_outcome = note_outcome;
    return hw_event_type_add(engine, &desc);
}

static hw_event_type walks;

static void open_walks(hw_event_type_desc desc) {
    rig_open(FRAME_NS);
    walks = add_type(desc);
}

static hw_result fire(char name, hw_policy policy, uint64_t key) {
    return hw_event_fire(engine, &(hw_event){walks, key, policy, HW_BYTES(name)});
}

START_TEST(each_policy_has_its_timeline_when_b_and_c_come_during_a) {
    static const char *const timelines[] = {
        [HW_POLICY_CONCURRENT] = "A@1 B@2 C@3 A:completed@7 B:completed@8 C:completed@9",
        [HW_POLICY_BLOCK] = "A@1 A:completed@7 B@7 B:completed@13 C@13 C:completed@19",
        [HW_POLICY_OVERRIDE] = "A@1 B:discarded@3 A:stopped@5 C@5 C:completed@11",
        [HW_POLICY_CANCEL] = "A@1 B:discarded@2 C:discarded@3 A:completed@7",
        [HW_POLICY_LATEST] = "A@1 B:discarded@3 A:completed@7 C@7 C:completed@13",
    };
    open_walks((hw_event_type_desc){0});
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(fire((char)('A' + i), (hw_policy)_i, 0), HW_OK);
        run_frames(1);
    }
    run_frames(20);
    EXPECT_JOURNAL(timelines[_i]);
    ck_assert(!hw_event_lane_is_busy(engine, walks, 0));
    rig_close();
}
END_TEST

START_TEST(a_waiting_event_does_not_wait_for_a_concurrent_one_fired_after_it) {
    open_walks((hw_event_type_desc){0});
    fire('A', HW_POLICY_BLOCK, 0);
    fire('B', HW_POLICY_BLOCK, 0);
    run_frames(3);
    fire('C', HW_POLICY_CONCURRENT, 0);
    run_frames(5);
    EXPECT_JOURNAL("A@1 C@4 A:completed@7 B@7");
    rig_close();
}
END_TEST

START_TEST(lanes_of_other_keys_and_types_are_left_alone_and_all_are_listed_in_order) {
    open_walks((hw_event_type_desc){.name = "first"});
    const hw_event_type first = walks;
    fire('A', HW_POLICY_OVERRIDE, 0);
    fire('B', HW_POLICY_OVERRIDE, UINT64_C(1) << 40);
    walks = add_type((hw_event_type_desc){0});
    fire('C', HW_POLICY_CANCEL, 0);
    fire('D', HW_POLICY_BLOCK, 0);
    run_frames(1);
    EXPECT_JOURNAL("A@1 B@1 C@1");
    ck_assert(hw_event_lane_is_busy(engine, first, 0) && !hw_event_lane_is_busy(engine, first, 1));

    hw_event_info infos[4] = {0};
    ck_assert_uint_eq(hw_event_list(engine, NULL, 0), 4);
    ck_assert_uint_eq(hw_event_list(engine, infos, 3), 4);
    ck_assert_ptr_null(infos[3].name);
    hw_event_list(engine, infos, 4);
    for (size_t i = 0; i < 4; i++) {
        note("%s/%c/%d", infos[i].name, *(const char *)infos[i].event.data.data,
             hw_task_get_state(engine, infos[i].handler) == HW_TASK_ACTIVE);
    }
    EXPECT_JOURNAL("first/A/1 first/B/1 walk/C/1 walk/D/0");
    rig_close();
}
END_TEST

START_TEST(a_handler_killed_from_outside_is_stopped_and_its_lane_moves_on) {
    open_walks((hw_event_type_desc){.handler = {.cleanup = note_end, .user = "cleanup"}});
    fire('A', HW_POLICY_BLOCK, 0);
    fire('B', HW_POLICY_BLOCK, 0);
    fire('C', HW_POLICY_BLOCK, 0);
    run_frames(1);
    hw_event_info running;
    hw_event_list(engine, &running, 1);
    hw_task_kill(engine, running.handler);
    run_frames(1);
    EXPECT_JOURNAL("A@1 cleanup:killed A:stopped@1 B@2");
    ck_assert_int_eq(hw_event_stop_lane(engine, walks, 0), HW_OK);
    run_frames(10);
    EXPECT_JOURNAL("C:discarded@2 cleanup:stopped B:stopped@5");
    rig_close();
}
END_TEST

START_TEST(an_override_outlives_a_handler_that_will_not_stop) {
    open_walks((hw_event_type_desc){.name = "stroll", .handler.stop_timeout_ns = FRAME_NS});
    fire('A', HW_POLICY_OVERRIDE, 0);
    fire('B', HW_POLICY_OVERRIDE, 0);
    run_frames(2);
    EXPECT_JOURNAL("A@1 A:stopped@2 B@2");
    expect_message("\"stroll\" was killed");
    rig_close();
}
END_TEST

static HW_TASK(echo, char, name) {
    HW_BEGIN;
    if (*name < 'C') {
        fire((char)(*name + 1), HW_POLICY_BLOCK, 0);
    }
    HW_END;
}

START_TEST(an_event_fired_during_dispatch_waits_for_the_next_frame) {
    open_walks((hw_event_type_desc){.handler.task = echo});
    fire('A', HW_POLICY_BLOCK, 0);
    run_frames(4);
    EXPECT_JOURNAL("A:completed@1 B:completed@2 C:completed@3");
    rig_close();
}
END_TEST

START_TEST(a_full_type_refuses_until_an_event_ends_and_others_are_unaffected) {
    open_walks((hw_event_type_desc){.max_events = 2});
    const hw_event_type other = add_type((hw_event_type_desc){.handler.task = echo});
    fire('A', HW_POLICY_BLOCK, 0);
    fire('B', HW_POLICY_BLOCK, 0);
    ck_assert_int_eq(fire('x', HW_POLICY_BLOCK, 0), HW_ERROR_LIMIT);
    run_frames(1);
    ck_assert_int_eq(fire('x', HW_POLICY_BLOCK, 0), HW_ERROR_LIMIT);
    expect_message("2 \"walk\" events have not ended; raise the type's max_events");
    const char name = 'Z';
    ck_assert_int_eq(hw_event_fire(engine, &(hw_event){.type = other, .data = HW_BYTES(name)}),
                     HW_OK);
    run_frames(WALK_FRAMES);
    ck_assert_int_eq(fire('C', HW_POLICY_CANCEL, 0), HW_OK);
    run_frames(1);
    const hw_event_stats stats = hw_event_type_stats(engine, walks);
    const hw_event_stats expected = {
        .dispatched = 3, .completed = 1, .discarded = 1, .refused = 2, .running = 1};
    ck_assert_mem_eq(&stats, &expected, sizeof stats);
    rig_close();
}
END_TEST

START_TEST(an_event_whose_handler_cannot_start_is_discarded_with_a_message) {
    rig_open_with((hw_engine_desc){.limits.max_tasks = 1}, FRAME_NS);
    walks = add_type((hw_event_type_desc){0});
    fire('A', HW_POLICY_CONCURRENT, 0);
    fire('B', HW_POLICY_CONCURRENT, 0);
    run_frames(1);
    EXPECT_JOURNAL("A@1 B:discarded@1");
    expect_message("limits.max_tasks");
    rig_close();
}
END_TEST

START_TEST(closing_gives_every_accepted_event_its_outcome_and_refuses_more) {
    open_walks((hw_event_type_desc){0});
    fire('A', HW_POLICY_BLOCK, 0);
    fire('B', HW_POLICY_BLOCK, 0);
    run_frames(1);
    fire('C', HW_POLICY_CONCURRENT, 0);
    hw_engine_close(engine);
    EXPECT_JOURNAL("A@1 B:discarded@1 C:discarded@1 A:stopped@1");
    ck_assert_int_eq(fire('D', HW_POLICY_CONCURRENT, 0), HW_ERROR_STATE);
    ck_assert_uint_eq(hw_event_type_stats(engine, walks).dispatched, 3);
    rig_close();
    EXPECT_JOURNAL("");
}
END_TEST

START_TEST(a_wrong_event_is_refused_by_name) {
    open_walks((hw_event_type_desc){0});
    const int too_large = 0;
    ck_assert_int_eq(hw_event_fire(engine, NULL), HW_ERROR_ARGUMENT);
    expect_message("event is NULL");
    ck_assert_int_eq(hw_event_fire(engine, &(hw_event){0}), HW_ERROR_STALE);
    expect_message("type is not from hw_event_type_add");
    ck_assert_int_eq(fire('A', (hw_policy)5, 0), HW_ERROR_ARGUMENT);
    expect_message("not an hw_policy");
    ck_assert_int_eq(hw_event_fire(engine, &(hw_event){.type = walks, .data = HW_BYTES(too_large)}),
                     HW_ERROR_ARGUMENT);
    expect_message("must be empty or 1 bytes");
    ck_assert_int_eq(hw_event_stop_lane(engine, (hw_event_type){9}, 0), HW_ERROR_STALE);
    expect_message("hw_event_stop_lane: type");
    run_frames(1);
    EXPECT_JOURNAL("");
    rig_close();
}
END_TEST

START_TEST(a_wrong_type_is_refused_by_name) {
    rig_open_with((hw_engine_desc){.limits.max_event_types = 1}, FRAME_NS);
    add_type((hw_event_type_desc){0});
    const struct walk_vars vars = {0};
    const struct {
        hw_event_type_desc desc;
        const char *message;
    } cases[] = {
        {{.name = "idle"}, "handler.task is NULL"},
        {{.handler = {.task = walk, .variables = HW_BYTES(vars)}}, "handler.variables"},
        {{.handler.task = echo, .data_size = 2}, "data_size is 2"},
        {{.handler.task = echo}, "limits.max_event_types"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_uint_eq(hw_event_type_add(engine, &cases[i].desc).id, 0);
        expect_message(cases[i].message);
    }
    rig_close();
}
END_TEST

static HW_TASK(expect_zero, uint64_t, data) {
    HW_BEGIN;
    ck_assert_uint_eq(*data, hw_task_event(task)->key % 2);
    HW_YIELD;
    HW_END;
}

START_TEST(once_warm_events_allocate_nothing_and_missing_data_is_zero) {
    enum { EVENTS = 500, ROUNDS = 5 };
    rig_open(FRAME_NS);
    const hw_event_type type =
        hw_event_type_add(engine, &(hw_event_type_desc){.handler.task = expect_zero});
    const uint64_t one = 1;
    uint64_t allocations = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        allocations = round <= 1 ? allocations_so_far() : allocations;
        for (uint64_t key = round; key < round + EVENTS; key++) {
            const hw_bytes data = key % 2 ? HW_BYTES(one) : (hw_bytes){0};
            hw_event_fire(engine, &(hw_event){type, key, HW_POLICY_CANCEL, data});
        }
        run_frames(2);
    }
    ck_assert_uint_eq(hw_event_type_stats(engine, type).completed, ROUNDS * EVENTS);
    ck_assert_uint_eq(allocations_so_far(), allocations);
    rig_close();
}
END_TEST

SUITE(TEST_EACH(each_policy_has_its_timeline_when_b_and_c_come_during_a, 5),
      TEST(a_waiting_event_does_not_wait_for_a_concurrent_one_fired_after_it),
      TEST(lanes_of_other_keys_and_types_are_left_alone_and_all_are_listed_in_order),
      TEST(a_handler_killed_from_outside_is_stopped_and_its_lane_moves_on),
      TEST(an_override_outlives_a_handler_that_will_not_stop),
      TEST(an_event_fired_during_dispatch_waits_for_the_next_frame),
      TEST(a_full_type_refuses_until_an_event_ends_and_others_are_unaffected),
      TEST(an_event_whose_handler_cannot_start_is_discarded_with_a_message),
      TEST(closing_gives_every_accepted_event_its_outcome_and_refuses_more),
      TEST(a_wrong_event_is_refused_by_name), TEST(a_wrong_type_is_refused_by_name),
      TEST(once_warm_events_allocate_nothing_and_missing_data_is_zero))
