/* A counting semaphore with no lock inside, so that a low-priority waiter cannot hold up a poster.
 * A post happens before the wait that takes it. All zero is a count of zero that never spins. */
#pragma once

#include <headway/core.h>

#include <stdatomic.h>

/** Long enough to catch a hand-off between two running threads, which sleeping would make dearer.
 */
#define HW__SPIN_NS HW_US(50)

typedef struct hw__semaphore {
    /* Both are sequentially consistent: a poster that misses a sleeper is seen by that sleeper. */
    _Atomic uint32_t count;
    _Atomic uint32_t sleepers;
    hw_ns spin_ns; /* how long a wait spins before it sleeps; only its waiters read it */
} hw__semaphore;

/** Never blocks, and is safe in a signal handler. */
void hw__semaphore_post(hw__semaphore *semaphore);

/** Posts unless the count is already `most`: a signal to look, however often it is given. */
void hw__semaphore_post_up_to(hw__semaphore *semaphore, uint32_t most);

bool hw__semaphore_try_wait(hw__semaphore *semaphore);

/** False if `timeout_ns`, which may be HW_FOREVER, passes first. Signals do not cut it short. */
bool hw__semaphore_wait(hw__semaphore *semaphore, hw_ns timeout_ns);
