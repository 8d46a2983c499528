#include "threads/clock.h"

#include "base/common.h"

/* A turn of a loop that takes longer was off the processor for the rest. Not every system has a
 * processor clock that is fine enough to ask instead. */
#define LONGEST_TURN_NS HW_US(10)

void hw__clock_wait_until(const hw_clock *clock, hw_ns deadline_ns, hw_ns spin_ns) {
    const hw_ns now_ns = hw__clock_now(clock);
    if (now_ns >= deadline_ns) {
        return;
    }
    if (clock->now) {
        if (clock->sleep_until) {
            clock->sleep_until(deadline_ns, clock->user);
        }
        return;
    }
    if (now_ns < deadline_ns - spin_ns) {
        hw__os_sleep_until(deadline_ns - spin_ns);
    }
    while (hw__os_now() < deadline_ns) {
        hw__os_relax();
    }
}

void hw__clock_burn(const hw_clock *clock, hw_ns cost_ns) {
    if (cost_ns <= 0) {
        return;
    }
    if (clock->now) {
        hw__clock_wait_until(clock, hw__clock_now(clock) + cost_ns, 0);
        return;
    }
    for (hw_ns before_ns = hw__os_now(); cost_ns > 0;) {
        const hw_ns now_ns = hw__os_now();
        cost_ns -= HW__MIN(now_ns - before_ns, LONGEST_TURN_NS);
        before_ns = now_ns;
    }
}
