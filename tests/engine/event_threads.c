/* Firing from other threads, while frames run and while the engine closes. */
#include "tests/engine/task_rig.h"

#include <pthread.h>
#include <sched.h>

enum { THREADS = 4, OUTCOMES_BEFORE_CLOSING = 4000 };

typedef struct payload {
    uint32_t thread;
    uint32_t number; /* among that thread's accepted events */
} payload;

typedef struct firer {
    pthread_t thread;
    uint32_t index;
    uint32_t accepted;
    uint64_t refused;
    /* The updater's. */
    uint32_t next_to_start;
    uint64_t outcomes, sum_of_numbers;
} firer;

static firer firers[THREADS];
static hw_event_type type;
static uint64_t outcomes;

static HW_TASK(handle, payload, fired) {
    firer *from = &firers[fired->thread];
    HW_BEGIN;
    if (hw_task_event(task)->policy == HW_POLICY_CONCURRENT) {
        ck_assert_uint_ge(fired->number, from->next_to_start);
        from->next_to_start = fired->number + 1;
    }
    if (fired->number % 2 == 0) {
        HW_YIELD;
    }
    HW_END;
}

static void count_outcome(const hw_event *event, hw_outcome outcome, void *user) {
    const payload *fired = event->data.data;
    (void)outcome, (void)user;
    firers[fired->thread].outcomes++;
    firers[fired->thread].sum_of_numbers += fired->number;
    outcomes++;
}

static void *fire_until_closed(void *argument) {
    firer *self = argument;
    hw_result result = HW_OK;
    while (result == HW_OK || result == HW_ERROR_LIMIT) {
        const payload data = {self->index, self->accepted};
        const hw_policy policy = (hw_policy)(data.number % (HW_POLICY_LATEST + 1));
        result = hw_event_fire(engine, &(hw_event){type, data.number % 3, policy, HW_BYTES(data)});
        self->accepted += result == HW_OK;
        self->refused += result != HW_OK;
        if (result == HW_ERROR_LIMIT) {
            sched_yield();
        }
    }
    ck_assert_int_eq(result, HW_ERROR_STATE);
    return NULL;
}

START_TEST(every_event_accepted_from_four_threads_has_one_outcome_even_across_closing) {
    const hw_threading threading = _i % 2 ? HW_THREADING_INLINE : HW_THREADING_THREADED;
    rig_open_with((hw_engine_desc){.threading = threading}, HW_MS(10));
    type = hw_event_type_add(engine, &(hw_event_type_desc){.handler.task = handle,
                                                           .on_outcome = count_outcome,
                                                           .max_events = _i < 2 ? 256 : 20000});
    for (uint32_t i = 0; i < THREADS; i++) {
        firers[i].index = i;
        ck_assert_int_eq(pthread_create(&firers[i].thread, NULL, fire_until_closed, &firers[i]), 0);
    }
    while (outcomes < OUTCOMES_BEFORE_CLOSING) {
        run_frames(1);
    }
    ck_assert_int_eq(hw_engine_close(engine), HW_OK);

    uint64_t refused = 0;
    for (firer *each = firers; each < firers + THREADS; each++) {
        pthread_join(each->thread, NULL);
        ck_assert_uint_eq(each->outcomes, each->accepted);
        ck_assert_uint_eq(2 * each->sum_of_numbers, each->outcomes * (each->outcomes - 1));
        refused += each->refused;
    }
    const hw_event_stats stats = hw_event_type_stats(engine, type);
    ck_assert_uint_eq(stats.dispatched, outcomes);
    ck_assert_uint_eq(stats.completed + stats.stopped + stats.discarded, outcomes);
    ck_assert_uint_eq(stats.refused, refused);
    ck_assert_int_eq(count_messages("hw_event_fire"), count_messages(""));
    forget_messages();
    rig_close();
}
END_TEST

static void *fire_wrongly(void *argument) {
    (void)argument;
    const hw_event event = {.type = type, .policy = (hw_policy)99};
    ck_assert_int_eq(hw_event_fire(engine, &event), HW_ERROR_ARGUMENT);
    return NULL;
}

START_TEST(another_threads_refusal_is_logged_by_the_updater) {
    rig_open(HW_MS(10));
    type = hw_event_type_add(engine, &(hw_event_type_desc){.name = "ping", .handler.task = handle});
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, fire_wrongly, NULL), 0);
    pthread_join(thread, NULL);
    expect_no_message();
    run_frames(2);
    expect_message("the policy of a \"ping\"");
    rig_close();
}
END_TEST

static HW_TASK(note_number, payload, fired) {
    HW_BEGIN;
    note("%u", fired->number);
    HW_END;
}

static hw_result fire_number(uint32_t number) {
    const payload data = {.number = number};
    return hw_event_fire(engine, &(hw_event){.type = type, .data = HW_BYTES(data)});
}

static void *fire_three(void *argument) {
    (void)argument;
    ck_assert_int_eq(fire_number(2), HW_OK);
    ck_assert_int_eq(fire_number(3), HW_OK);
    ck_assert_int_eq(fire_number(99), HW_ERROR_LIMIT);
    return NULL;
}

START_TEST(the_updater_and_other_threads_share_one_order_but_not_their_room) {
    rig_open(HW_MS(10));
    type = hw_event_type_add(engine,
                             &(hw_event_type_desc){.handler.task = note_number, .max_events = 2});
    fire_number(1);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, fire_three, NULL), 0);
    pthread_join(thread, NULL);
    ck_assert_int_eq(fire_number(4), HW_OK);
    run_frames(1);
    EXPECT_JOURNAL("1 2 3 4");
    expect_message("max_events");
    rig_close();
}
END_TEST

SUITE(TEST(the_updater_and_other_threads_share_one_order_but_not_their_room),
      TEST_EACH(every_event_accepted_from_four_threads_has_one_outcome_even_across_closing, 4),
      TEST(another_threads_refusal_is_logged_by_the_updater))
