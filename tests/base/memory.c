/* Arrays, arenas, names and handle pools. */
#include "base/arena.h"
#include "base/array.h"
#include "base/names.h"
#include "base/pool.h"
#include "tests/support/heap.h"
#include "tests/support/suite.h"

#include <pthread.h>
#include <string.h>

static test_heap heap;

START_TEST(an_array_that_cannot_grow_keeps_its_items) {
    const hw_allocator allocator = test_heap_allocator(&heap);
    HW__ARRAY(uint32_t) array = {0};
    heap.fail_from = 3;
    heap.fail_count = 1;
    for (uint32_t *item = HW__ARRAY_PUSH(&allocator, &array); item;
         item = HW__ARRAY_PUSH(&allocator, &array)) {
        *item = array.count;
    }
    ck_assert_uint_gt(array.count, 8);
    for (uint32_t i = 0; i < array.count; i++) {
        ck_assert_uint_eq(array.items[i], i + 1);
    }
    HW__ARRAY_FREE(&allocator, &array);
    ck_assert_uint_eq(heap.blocks, 0);
}
END_TEST

START_TEST(an_arena_keeps_its_pieces_in_place_and_allocates_nothing_the_second_time) {
    const hw_allocator allocator = test_heap_allocator(&heap);
    hw__arena arena = {0};
    uint64_t calls_when_warm = 0;
    for (int round = 0; round < 2; round++) {
        unsigned char *pieces[200];
        calls_when_warm = heap.calls;
        for (size_t i = 0; i < COUNT_OF(pieces); i++) {
            pieces[i] = memset(hw__arena_take(&arena, &allocator, 1 + i * 37), (int)i, 1 + i * 37);
            ck_assert_uint_eq((uintptr_t)pieces[i] % _Alignof(max_align_t), 0);
        }
        for (size_t i = 0; i < COUNT_OF(pieces); i++) {
            ck_assert(pieces[i][0] == i && pieces[i][i * 37] == i);
        }
        hw__arena_reset(&arena);
    }
    ck_assert_uint_eq(heap.calls, calls_when_warm);
    hw__arena_free(&arena, &allocator);
    ck_assert_uint_eq(heap.blocks, 0);
}
END_TEST

START_TEST(a_name_is_kept_once_and_outlives_the_hosts_copy) {
    const hw_allocator allocator = test_heap_allocator(&heap);
    hw__names names = {0};
    char text[] = "terrain";
    const char *kept = hw__names_keep(&names, &allocator, text);
    text[0] = 'T';
    ck_assert_ptr_ne(hw__names_keep(&names, &allocator, text), kept);
    ck_assert_ptr_eq(hw__names_keep(&names, &allocator, "terrain"), kept);
    hw__names_free(&names, &allocator);
}
END_TEST

START_TEST(an_id_stays_stale_when_its_slot_is_used_again) {
    const hw_allocator allocator = test_heap_allocator(&heap);
    hw__pool pool = {0};
    ck_assert(hw__pool_init(&pool, &allocator, 1));
    const uint64_t old = hw__pool_reserve(&pool);
    ck_assert(!hw__pool_is_live(&pool, old));
    hw__pool_make_live(&pool, old);
    ck_assert(hw__pool_is_live(&pool, old));
    ck_assert_uint_eq(hw__pool_reserve(&pool), 0);

    hw__pool_retire(&pool, old);
    hw__pool_release(&pool, hw__id_index(old));
    const uint64_t young = hw__pool_reserve(&pool);
    hw__pool_make_live(&pool, young);
    ck_assert_uint_eq(hw__id_index(young), hw__id_index(old));
    ck_assert(hw__pool_is_live(&pool, young) && !hw__pool_is_live(&pool, old));
    ck_assert(!hw__pool_is_live(&pool, 0) && !hw__pool_is_live(&pool, UINT64_MAX));
    hw__pool_free(&pool, &allocator);
}
END_TEST

enum { THREADS = 4, SLOTS = 3, ROUNDS = 20000 };
static hw__pool shared_pool;
static uint64_t uses[SLOTS + 1]; /* plain, so two holders of one slot would lose counts */

static void *use_slots(void *unused) {
    for (int done = 0; done < ROUNDS;) {
        const uint32_t slot = hw__id_index(hw__pool_reserve(&shared_pool));
        if (slot != 0) {
            uses[slot]++;
            done++;
            hw__pool_release(&shared_pool, slot);
        }
    }
    return unused;
}

START_TEST(a_slot_has_one_holder_whatever_the_threads_do) {
    const hw_allocator allocator = test_heap_allocator(&heap);
    pthread_t threads[THREADS];
    ck_assert(hw__pool_init(&shared_pool, &allocator, SLOTS));
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, use_slots, NULL), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    ck_assert_uint_eq(uses[1] + uses[2] + uses[3], THREADS * ROUNDS);
    ck_assert_uint_eq(hw__pool_used(&shared_pool), 0);
    hw__pool_free(&shared_pool, &allocator);
}
END_TEST

SUITE(TEST(an_array_that_cannot_grow_keeps_its_items),
      TEST(an_arena_keeps_its_pieces_in_place_and_allocates_nothing_the_second_time),
      TEST(a_name_is_kept_once_and_outlives_the_hosts_copy),
      TEST(an_id_stays_stale_when_its_slot_is_used_again),
      TEST(a_slot_has_one_holder_whatever_the_threads_do))
