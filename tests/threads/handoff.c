/* The semaphore, the double buffer, the queue and the ring. */
#include "tests/support/suite.h"
#include "threads/double_buffer.h"
#include "threads/queue.h"
#include "threads/ring.h"
#include "threads/thread.h"

enum { ROUNDS = 5000 };

static void start(hw__thread *thread, void (*run)(void *), void *argument) {
    hw__reporter reporter = {0};
    ck_assert_int_eq(hw__thread_start(thread, "test", run, argument, &reporter), HW_OK);
}

START_TEST(a_semaphore_counts_and_a_capped_post_stops_at_its_cap) {
    hw__semaphore semaphore = {0};
    ck_assert(!hw__semaphore_wait(&semaphore, 0));
    ck_assert(!hw__semaphore_wait(&semaphore, 1));
    for (int i = 0; i < 5; i++) {
        hw__semaphore_post_up_to(&semaphore, 2);
    }
    hw__semaphore_post(&semaphore);
    int taken = 0;
    while (hw__semaphore_try_wait(&semaphore)) {
        taken++;
    }
    ck_assert_int_eq(taken, 3);
}
END_TEST

static void produce(void *buffer) {
    for (int round = 0; round < ROUNDS; round++) {
        int *back = hw__double_buffer_claim(buffer, HW_FOREVER);
        *back += 1;
        hw__double_buffer_publish(buffer);
    }
}

START_TEST(a_double_buffer_carries_every_message_both_ways_with_or_without_spinning) {
    int slots[2] = {0};
    hw__double_buffer buffer;
    hw__thread producer;
    hw__double_buffer_init(&buffer, &slots[0], &slots[1], _i ? HW_US(2) : 0);
    start(&producer, produce, &buffer);
    bool all_arrived = true;
    for (int round = 0; round < ROUNDS; round++) {
        *(int *)buffer.back = 10 * round;
        hw__double_buffer_offer(&buffer);
        all_arrived &= round == 0 || *(int *)buffer.front == 10 * (round - 1) + 1;
        all_arrived &= hw__double_buffer_swap(&buffer, HW_FOREVER);
    }
    hw__thread_join(&producer);
    ck_assert(all_arrived);
}
END_TEST

START_TEST(a_producer_takes_back_only_what_has_not_been_swapped) {
    int slots[2];
    hw__double_buffer buffer;
    hw__double_buffer_init(&buffer, &slots[0], &slots[1], 0);
    ck_assert_ptr_null(hw__double_buffer_claim(&buffer, 0));
    hw__double_buffer_offer(&buffer);
    ck_assert_ptr_eq(hw__double_buffer_claim(&buffer, 0), &slots[1]);
    hw__double_buffer_publish(&buffer);
    ck_assert_ptr_eq(hw__double_buffer_take_back(&buffer), &slots[1]);
    ck_assert(!hw__double_buffer_swap(&buffer, 0));
    ck_assert_ptr_eq(buffer.front, &slots[0]);

    hw__double_buffer_publish(&buffer);
    ck_assert(hw__double_buffer_swap(&buffer, 0));
    ck_assert_ptr_null(hw__double_buffer_take_back(&buffer));
    ck_assert_ptr_eq(buffer.front, &slots[1]);
}
END_TEST

enum { PUSHERS = 3 };
static hw__queue queue;
static hw__node nodes[PUSHERS][ROUNDS];

static void push_all(void *own_nodes) {
    for (int i = 0; i < ROUNDS; i++) {
        hw__queue_push(&queue, (hw__node *)own_nodes + i);
    }
}

START_TEST(a_queue_loses_nothing_and_keeps_each_threads_order) {
    hw__thread pushers[PUSHERS];
    ptrdiff_t next[PUSHERS] = {0};
    bool in_order = true;
    for (int i = 0; i < PUSHERS; i++) {
        start(&pushers[i], push_all, nodes[i]);
    }
    for (int taken = 0; taken < PUSHERS * ROUNDS;) {
        for (hw__node *chain = hw__queue_take_all(&queue); chain; taken++) {
            const ptrdiff_t number = hw__chain_pop(&chain) - &nodes[0][0];
            in_order &= number % ROUNDS == next[number / ROUNDS]++;
        }
    }
    for (int i = 0; i < PUSHERS; i++) {
        hw__thread_join(&pushers[i]);
    }
    ck_assert(in_order && hw__queue_is_empty(&queue));
}
END_TEST

START_TEST(a_full_ring_refuses_and_counts_instead_of_overwriting) {
    const hw_allocator allocator = hw__allocator_or_default((hw_allocator){0});
    hw__ring ring;
    int record = 0;
    ck_assert(hw__ring_init(&ring, &allocator, sizeof record, 3));
    for (int lap = 0; lap < 2; lap++) {
        for (int i = 0; i < 4; i++) {
            ck_assert(hw__ring_push(&ring, &i) == (i < 3));
        }
        for (int i = 0; i < 3; i++) {
            ck_assert(hw__ring_pop(&ring, &record) && record == i);
        }
        ck_assert(!hw__ring_pop(&ring, &record));
    }
    ck_assert_uint_eq(ring.refused, 2);
    hw__ring_free(&ring, &allocator);
}
END_TEST

SUITE(TEST(a_semaphore_counts_and_a_capped_post_stops_at_its_cap),
      TEST_EACH(a_double_buffer_carries_every_message_both_ways_with_or_without_spinning, 2),
      TEST(a_producer_takes_back_only_what_has_not_been_swapped),
      TEST(a_queue_loses_nothing_and_keeps_each_threads_order),
      TEST(a_full_ring_refuses_and_counts_instead_of_overwriting))
