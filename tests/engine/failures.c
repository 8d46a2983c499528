/* What the system may refuse: memory and threads. Each refusal ends in an error or is survived. The
 * random host checks the rest: no leak, one `unload` a load, one outcome an event. */
#include "tests/engine/stress_host.h"
#include "tests/support/log.h"
#include "tests/support/suite.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

enum { FRAMES = 24, SEEDS = 2 };

static const hw_threading modes[] = {HW_THREADING_THREADED, HW_THREADING_INLINE};

/* Lives once for each n, with `count` allocations failing from the nth, until a life makes fewer
 * than n. */
static void fail_at_every_allocation(int run, uint64_t count) {
    uint64_t refused = 0;
    uint64_t survived = 0;
    for (uint64_t n = 1;; n++) {
        test_heap heap = {.fail_from = n, .fail_count = count};
        const stress_result life = stress_one_life(&(stress_plan){.seed = (uint64_t)run / 2 + 1,
                                                                  .threading = modes[run % 2],
                                                                  .loaders = 2,
                                                                  .workers = run == 2,
                                                                  .frames = FRAMES,
                                                                  .overlay = run < 2,
                                                                  .heap = &heap});
        if (heap.calls < n) {
            break;
        }
        ck_assert_msg(life.created == HW_OK || life.created == HW_ERROR_MEMORY,
                      "allocation %llu gave error %d", (unsigned long long)n, life.created);
        refused += life.created == HW_ERROR_MEMORY;
        survived += life.memory_errors > 0 && life.frames > 0;
    }
    ck_assert(refused > 0 && survived > 0);
}

START_TEST(any_one_allocation_may_fail) {
    fail_at_every_allocation(_i, 1);
}
END_TEST

START_TEST(memory_may_run_out_for_good_at_any_allocation) {
    fail_at_every_allocation(_i, UINT64_MAX);
}
END_TEST

static int threads_allowed = -1; /* before one is refused; negative for no end */

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    return threads_allowed-- == 0 ? EAGAIN
                                  : __real_pthread_create(thread, attributes, run, argument);
}

START_TEST(a_thread_that_cannot_start_is_named_and_the_others_are_joined) {
    static const char *const names[] = {"profile", "loader 0", "loader 1", "updater", NULL};
    test_heap heap = {0};
    const hw_engine_desc desc = {.backend = HW_BACKEND_NULL,
                                 .threading = HW_THREADING_THREADED,
                                 .loaders = 2,
                                 .allocator = test_heap_allocator(&heap)};
    hw_error error;
    threads_allowed = _i;
    hw_engine *engine = hw_engine_create(&desc, &error);
    if (names[_i]) {
        ck_assert(!engine && error.code == HW_ERROR_SYSTEM);
        ck_assert_msg(strstr(error.message, names[_i]), "%s", error.message);
    } else {
        ck_assert_msg(engine, "the list misses a thread: %s", error.message);
    }
    hw_engine_destroy(engine);
    ck_assert_uint_eq(heap.blocks, 0);
}
END_TEST

static void count_items(hw_frame *frame, hw_chunk chunk, void *items) {
    (void)frame;
    *(_Atomic uint32_t *)items += chunk.end - chunk.first;
}

static void count_in_parallel(hw_frame *frame, void *items) {
    REQUIRE(hw_parallel_for(frame, &(hw_parallel_desc){
                                       .run = count_items, .user = items, .count = 100}) == HW_OK);
}

START_TEST(a_worker_that_cannot_start_is_named_once_and_the_work_is_done) {
    _Atomic uint32_t items = 0;
    hw_engine *engine = hw_engine_create(&(hw_engine_desc){.update = count_in_parallel,
                                                           .user = &items,
                                                           .backend = HW_BACKEND_NULL,
                                                           .pacing.mode = HW_PACING_UNLIMITED,
                                                           .logger = test_logger(),
                                                           .workers = 3},
                                         NULL);
    threads_allowed = _i;
    hw_engine_run_frames(engine, 3);
    hw_engine_destroy(engine);
    ck_assert_uint_eq(items, 300);
    expect_message(_i ? "cannot start the worker 1" : "cannot start the worker 0");
}
END_TEST

SUITE(TEST_EACH(any_one_allocation_may_fail, 2 * SEEDS),
      TEST_EACH(memory_may_run_out_for_good_at_any_allocation, 2 * SEEDS),
      TEST_EACH(a_thread_that_cannot_start_is_named_and_the_others_are_joined, 5),
      TEST_EACH(a_worker_that_cannot_start_is_named_once_and_the_work_is_done, 2))
