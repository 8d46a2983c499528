/* What Headway's runs and the baselines share, so that both are given the same work and clock. */
#pragma once

#include <headway/core.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/** The system's monotonic clock, which is also an engine's default. */
hw_ns now_ns(void);
void sleep_until(hw_ns deadline_ns);

/** The processor time of all the process's threads. */
hw_ns process_cpu_ns(void);

/** As an engine counts them. */
uint32_t usable_cores(void);

/** Uses this much of the calling thread's processor time, however long that takes. */
void burn(hw_ns cost_ns);

/** From 0 up to 1: a fixed function of `seed`, with no pattern from one seed to the next. */
double random_unit(uint64_t seed);

/** The smallest of `values` that at least `percent` of them do not exceed; NaN if there are none.
 *  Sorts them. */
double percentile(double *values, size_t count, double percent);

/** Zeroed items, to be freed. Ends the program if there is no memory. */
void *allocate(size_t count, size_t size);

/** Prints an error and ends the program. */
__attribute__((noreturn)) void die(const char *format, ...) HW_PRINTF(1, 2);

static inline double milliseconds(hw_ns time_ns) {
    return (double)time_ns / 1e6;
}
