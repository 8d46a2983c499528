/* Between hw_ns and the C library's time. */
#pragma once

#include <headway/core.h>

#include <time.h>

static inline struct timespec hw__timespec_of(hw_ns time_ns) {
    return (struct timespec){.tv_sec = time_ns / HW_SECONDS(1), .tv_nsec = time_ns % HW_SECONDS(1)};
}

/** Zero if there is no such clock. */
static inline hw_ns hw__read_clock(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return HW_SECONDS(time.tv_sec) + time.tv_nsec;
}
