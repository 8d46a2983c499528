#include "threads/clock.h"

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
    const hw__os_thread self = hw__os_this_thread();
    const hw_ns end_ns = hw__os_cpu_time(self) + cost_ns;
    while (hw__os_cpu_time(self) < end_ns) {
    }
}
