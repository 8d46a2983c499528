#include "threads/stopwatch.h"

#define SHORTEST_MEASURED_PERIOD_NS HW_US(100)

hw__stopwatch hw__stopwatch_of(const hw_clock *clock) {
    return (hw__stopwatch){.clock = clock, .stopped_ns = hw__clock_now(clock)};
}

void hw__stopwatch_start(hw__stopwatch *watch) {
    const hw_ns now_ns = hw__clock_now(watch->clock);
    watch->reads_cpu =
        watch->clock->now || now_ns - watch->started_ns >= SHORTEST_MEASURED_PERIOD_NS;
    watch->started_ns = now_ns;
    if (watch->reads_cpu) {
        watch->thread = hw__os_this_thread();
        watch->started_cpu_ns = hw__os_cpu_time(watch->thread);
    }
}

hw__lap hw__stopwatch_stop(hw__stopwatch *watch) {
    const hw_ns cpu_ns =
        watch->reads_cpu ? hw__os_cpu_time(watch->thread) - watch->started_cpu_ns : 0;
    const hw_ns wait_ns = watch->started_ns - watch->stopped_ns;
    watch->stopped_ns = hw__clock_now(watch->clock);
    const hw_ns busy_ns = watch->stopped_ns - watch->started_ns;
    return (hw__lap){
        .wait_ns = wait_ns, .busy_ns = busy_ns, .cpu_ns = watch->reads_cpu ? cpu_ns : busy_ns};
}
