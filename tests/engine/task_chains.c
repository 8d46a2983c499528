/* Long chains and crowds of tasks and events: the stack is bounded, and the work is linear. */
#include "engine/tasks/lanes.h"
#include "tests/engine/task_rig.h"

enum { LINKS = 20000, MOST_NESTED = 2 * 256 + 1 };

typedef enum chain_kind { STOP_BLOCK_STOPS, CLEANUP_STOPS, CLEANUP_KILLS, CHAIN_KINDS } chain_kind;

static chain_kind kind;
static uint32_t nested, most_nested, ended;

static void enter(void) {
    most_nested = ++nested > most_nested ? nested : most_nested;
}

static void end_next(hw_task_id next) {
    enter();
    (kind == CLEANUP_KILLS ? hw_task_kill : hw_task_stop)(engine, next);
    nested--;
}

static HW_TASK(link_of_chain, hw_task_id, next) {
    HW_BEGIN;
    HW_SLEEP(HW_FOREVER);
    HW_ON_STOP {
        if (kind == STOP_BLOCK_STOPS) {
            end_next(*next);
        }
    }
    HW_END;
}

static void clean_up_link(void *next, hw_task_end end, void *user) {
    (void)end, (void)user;
    ended++;
    if (kind != STOP_BLOCK_STOPS) {
        end_next(*(hw_task_id *)next);
    }
}

START_TEST(a_chain_of_any_length_has_ended_when_the_first_stop_returns) {
    kind = (chain_kind)_i;
    rig_open(HW_MS(10));
    hw_task_id head = {0};
    for (int i = 0; i < LINKS; i++) {
        head = hw_task_start(engine, &(hw_task_desc){.task = link_of_chain,
                                                     .variables = HW_BYTES(head),
                                                     .cleanup = clean_up_link});
    }
    end_next(head);
    ck_assert(ended == LINKS && hw_task_count(engine) == 0);
    ck_assert_uint_le(most_nested, MOST_NESTED);
    rig_close();
}
END_TEST

static HW_TASK_PLAIN(slow_to_stop) {
    HW_BEGIN;
    HW_SLEEP(HW_FOREVER);
    HW_ON_STOP {
        HW_YIELD;
    }
    HW_END;
}

static void stop_next_lane(const hw_event *event, hw_outcome outcome, void *user) {
    (void)user;
    if (outcome == HW_OUTCOME_DISCARDED) {
        ended++;
        enter();
        hw_event_stop_lane(engine, event->type, event->key + 1);
        nested--;
    }
}

START_TEST(so_has_a_chain_of_outcomes_that_stop_lanes) {
    rig_open(HW_MS(10));
    const hw_event_type type =
        hw_event_type_add(engine, &(hw_event_type_desc){.handler.task = slow_to_stop,
                                                        .on_outcome = stop_next_lane,
                                                        .max_events = 2 * LINKS});
    for (uint64_t i = 0; i < 2 * LINKS; i++) {
        hw_event_fire(engine, &(hw_event){.type = type, .key = i / 2, .policy = HW_POLICY_BLOCK});
    }
    run_frames(1);
    hw_event_stop_lane(engine, type, 0);
    ck_assert_uint_eq(ended, LINKS);
    ck_assert_uint_le(most_nested, MOST_NESTED);
    rig_close();
}
END_TEST

/* ---- Lanes alone ---- */

enum { EVENTS = 1000 };

static hw__event events[EVENTS];
static hw__lanes lanes;

static hw__admission admit(uint32_t index, uint64_t key, hw_policy policy) {
    events[index].fired = (hw_event){.key = key, .policy = policy};
    const hw__admission admission = hw__lanes_admit(&lanes, &events[index]);
    events[index].state =
        admission.verdict == HW__VERDICT_START ? HW__EVENT_RUNNING : HW__EVENT_WAITING;
    return admission;
}

/* A walk that went back over the crowd would put back the mark that is rubbed out here. */
START_TEST(a_policy_does_not_walk_again_over_the_handlers_of_its_lane) {
    const hw_policy policy = _i ? HW_POLICY_LATEST : HW_POLICY_OVERRIDE;
    const hw_allocator allocator = test_heap_allocator(&rig.heap);
    ck_assert(hw__lanes_init(&lanes, &allocator, EVENTS));
    for (uint32_t i = 0; i <= EVENTS / 2; i++) {
        admit(i, 0, i < EVENTS / 2 ? HW_POLICY_CONCURRENT : policy);
    }
    events[EVENTS / 2 - 2].swept = HW__SWEEP_NONE;
    for (uint32_t i = EVENTS / 2 + 1; i < EVENTS; i++) {
        const hw__event *displaced = admit(i, 0, policy).displaced;
        ck_assert(displaced == &events[i - 1] && !displaced->next_displaced);
    }
    ck_assert_int_eq(events[EVENTS / 2 - 2].swept, HW__SWEEP_NONE);
    hw__lanes_free(&lanes, &allocator);
}
END_TEST

START_TEST(keys_spread_over_the_buckets_whichever_of_their_bits_differ) {
    const hw_allocator allocator = test_heap_allocator(&rig.heap);
    ck_assert(hw__lanes_init(&lanes, &allocator, EVENTS));
    for (uint32_t i = 0; i < EVENTS; i++) {
        admit(i, (uint64_t)i << 18 * _i, HW_POLICY_BLOCK);
    }
    uint32_t used = 0;
    for (uint32_t i = 0; i < lanes.count; i++) {
        used += lanes.buckets[i] != NULL;
    }
    ck_assert_uint_gt(used, EVENTS / 4);
    hw__lanes_free(&lanes, &allocator);
}
END_TEST

SUITE(TEST_EACH(a_chain_of_any_length_has_ended_when_the_first_stop_returns, CHAIN_KINDS),
      TEST(so_has_a_chain_of_outcomes_that_stop_lanes),
      TEST_EACH(a_policy_does_not_walk_again_over_the_handlers_of_its_lane, 2),
      TEST_EACH(keys_spread_over_the_buckets_whichever_of_their_bits_differ, 4))
