/* Random delays before and after each of the library's synchronisation points, so that rare orders
 * of events become common. The linker's --wrap puts these between the library's own files. */
#include "base/pool.h"
#include "loader/requests.h"
#include "tests/support/random.h"
#include "threads/os.h"
#include "threads/queue.h"
#include "threads/semaphore.h"

#include <sched.h>

static void dither(void) {
    static _Thread_local uint64_t random;
    random = random ? random : (uint64_t)hw__os_now();
    const uint32_t choice = random_below(&random, 1024);
    if (choice == 0) {
        hw__os_sleep_until(hw__os_now() + HW_US(50));
    } else if (choice < 8) {
        sched_yield();
    } else if (choice < 64) {
        const hw_ns end_ns = hw__os_now() + random_below(&random, 5000);
        while (hw__os_now() < end_ns) {
        }
    }
}

/* On a busy machine, loaders of the lowest priority would hardly take part. */
void __wrap_hw__os_lower_priority(void);
void __wrap_hw__os_lower_priority(void) {
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists */
#define DELAY(name, parameters, arguments)                                                         \
    void __real_##name parameters;                                                                 \
    void __wrap_##name parameters;                                                                 \
    void __wrap_##name parameters {                                                                \
        dither();                                                                                  \
        __real_##name arguments;                                                                   \
        dither();                                                                                  \
    }

#define DELAY_RESULT(type, name, parameters, arguments)                                            \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        dither();                                                                                  \
        type result = __real_##name arguments;                                                     \
        dither();                                                                                  \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
DELAY(hw__semaphore_post, (hw__semaphore *semaphore), (semaphore))
DELAY(hw__semaphore_post_up_to, (hw__semaphore *semaphore, uint32_t most), (semaphore, most))
DELAY_RESULT(bool, hw__semaphore_try_wait, (hw__semaphore *semaphore), (semaphore))
DELAY_RESULT(bool, hw__semaphore_wait, (hw__semaphore *semaphore, hw_ns ns), (semaphore, ns))
DELAY(hw__os_wait_on, (_Atomic uint32_t *word, uint32_t value, hw_ns ns), (word, value, ns))
DELAY(hw__os_wake_one, (_Atomic uint32_t *word), (word))
DELAY(hw__queue_push, (hw__queue *queue, hw__node *node), (queue, node))
DELAY_RESULT(hw__node *, hw__queue_take_all, (hw__queue *queue), (queue))
DELAY_RESULT(uint64_t, hw__pool_reserve, (hw__pool *pool), (pool))
DELAY(hw__pool_release, (hw__pool *pool, uint32_t index), (pool, index))
DELAY_RESULT(bool, hw__requests_withdraw, (hw_load *load), (load))
DELAY_RESULT(hw__job, hw__requests_take, (hw__requests *all, bool run, hw_load **load), (all, run, load))
/* clang-format on */
