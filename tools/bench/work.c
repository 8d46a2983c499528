#include "tools/bench/work.h"

#include "tools/common/system.h"

#include <headway/engine.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static hw_ns read_ns(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return HW_SECONDS(time.tv_sec) + time.tv_nsec;
}

hw_ns now_ns(void) {
    return read_ns(CLOCK_MONOTONIC);
}

hw_ns process_cpu_ns(void) {
    return read_ns(CLOCK_PROCESS_CPUTIME_ID);
}

void sleep_until(hw_ns deadline_ns) {
    system_sleep_until(deadline_ns);
}

uint32_t usable_cores(void) {
    static uint32_t cores;
    if (cores == 0) {
        hw_engine *engine = hw_engine_create(&(hw_engine_desc){.backend = HW_BACKEND_NULL}, NULL);
        cores = engine ? hw_engine_get_info(engine)->cores : 1;
        hw_engine_destroy(engine);
    }
    return cores;
}

/* A turn of the loop that takes longer than the longest was off the processor for the rest. */
void burn(hw_ns cost_ns) {
    const hw_ns longest_turn_ns = HW_US(10);
    for (hw_ns before_ns = now_ns(); cost_ns > 0;) {
        const hw_ns turn_ns = now_ns() - before_ns;
        cost_ns -= turn_ns < longest_turn_ns ? turn_ns : longest_turn_ns;
        before_ns += turn_ns;
    }
}

double random_unit(uint64_t seed) {
    uint64_t bits = seed + 1;
    for (int round = 0; round < 3; round++) {
        bits *= UINT64_C(0x9e3779b97f4a7c15);
        bits ^= bits >> 29;
    }
    return (double)(bits >> 11) * 0x1p-53;
}

static int compare_numbers(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double percentile(double *values, size_t count, double percent) {
    if (count == 0) {
        return NAN;
    }
    qsort(values, count, sizeof *values, compare_numbers);
    return values[(size_t)fmax(ceil((double)count * percent / 100), 1) - 1];
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block) {
        die("out of memory");
    }
    return block;
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("headway-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}
