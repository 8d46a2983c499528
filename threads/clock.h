/* The engine's clock: the host's if it gave one, and otherwise the system's. */
#pragma once

#include <headway/time.h>

#include "threads/os.h"

static inline hw_ns hw__clock_now(const hw_clock *clock) {
    return clock->now ? clock->now(clock->user) : hw__os_now();
}

/** Returns at `deadline_ns` or soon after. The last `spin_ns` of the wait are spun instead of
 * slept, since a sleep ends late by the kernel's timer slack and the time to wake. */
void hw__clock_wait_until(const hw_clock *clock, hw_ns deadline_ns, hw_ns spin_ns);

/** Stands in for work: uses this much processor time, or moves a replaced clock on by as much. */
void hw__clock_burn(const hw_clock *clock, hw_ns cost_ns);
