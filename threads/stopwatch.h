/* Times a piece of work that a thread does again and again: on a clock, and on the processor. */
#pragma once

#include "threads/clock.h"

typedef struct hw__stopwatch {
    const hw_clock *clock;
    hw_ns started_ns, stopped_ns;
    bool reads_cpu; /* in this lap */
    hw__os_thread thread;
    hw_ns started_cpu_ns;
} hw__stopwatch;

typedef struct hw__lap {
    hw_ns wait_ns; /* since the lap before */
    hw_ns busy_ns;
    hw_ns cpu_ns; /* `busy_ns`, if laps come so fast that asking the system would slow them */
} hw__lap;

hw__stopwatch hw__stopwatch_of(const hw_clock *clock);

/** One thread makes both calls of a lap. */
void hw__stopwatch_start(hw__stopwatch *watch);
hw__lap hw__stopwatch_stop(hw__stopwatch *watch);
