#include "threads/semaphore.h"

#include "base/common.h"
#include "threads/os.h"

enum { TRIES_BETWEEN_CLOCK_READS = 8 };

void hw__semaphore_post(hw__semaphore *semaphore) {
    atomic_fetch_add(&semaphore->count, 1);
    if (atomic_load(&semaphore->sleepers) > 0) {
        hw__os_wake_one(&semaphore->count);
    }
}

void hw__semaphore_post_up_to(hw__semaphore *semaphore, uint32_t most) {
    /* Writes even when full, so that whoever takes a post also sees what this caller has done. */
    uint32_t count = atomic_load_explicit(&semaphore->count, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&semaphore->count, &count, count + (count < most))) {
    }
    if (count < most && atomic_load(&semaphore->sleepers) > 0) {
        hw__os_wake_one(&semaphore->count);
    }
}

bool hw__semaphore_try_wait(hw__semaphore *semaphore) {
    uint32_t count = atomic_load(&semaphore->count);
    while (count > 0) {
        if (atomic_compare_exchange_weak(&semaphore->count, &count, count - 1)) {
            return true;
        }
    }
    return false;
}

static bool spin_until(hw__semaphore *semaphore, hw_ns deadline_ns) {
    do {
        for (int i = 0; i < TRIES_BETWEEN_CLOCK_READS; i++) {
            hw__os_relax();
            if (hw__semaphore_try_wait(semaphore)) {
                return true;
            }
        }
    } while (hw__os_now() < deadline_ns);
    return false;
}

static bool sleep_until(hw__semaphore *semaphore, hw_ns deadline_ns) {
    atomic_fetch_add(&semaphore->sleepers, 1);
    bool taken = hw__semaphore_try_wait(semaphore);
    while (!taken && hw__os_now() < deadline_ns) {
        hw__os_wait_on(&semaphore->count, 0, deadline_ns);
        taken = hw__semaphore_try_wait(semaphore);
    }
    atomic_fetch_sub(&semaphore->sleepers, 1);
    return taken;
}

bool hw__semaphore_wait(hw__semaphore *semaphore, hw_ns timeout_ns) {
    if (hw__semaphore_try_wait(semaphore)) {
        return true;
    }
    if (timeout_ns <= 0) {
        return false;
    }
    const hw_ns now_ns = hw__os_now();
    const hw_ns spin_ns = HW__MIN(semaphore->spin_ns, timeout_ns);
    if (spin_ns > 0 && spin_until(semaphore, now_ns + spin_ns)) {
        return true;
    }
    return sleep_until(semaphore, now_ns + HW__MIN(timeout_ns, HW_FOREVER - now_ns));
}
