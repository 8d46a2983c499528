/* Small things that C lacks. The macros evaluate their arguments more than once. */
#pragma once

#include <headway/core.h>

#define HW__MIN(a, b) ((a) < (b) ? (a) : (b))
#define HW__MAX(a, b) ((a) > (b) ? (a) : (b))
#define HW__CLAMP(value, low, high) HW__MIN(HW__MAX(value, low), high)
#define HW__COUNT(array) (sizeof(array) / sizeof((array)[0]))

/** A descriptor's field, or its default where it is zero. */
#define HW__OR(value, fallback) ((value) ? (value) : (fallback))

#define HW__SWAP(type, a, b)                                                                       \
    do {                                                                                           \
        type hw__swapped = (a);                                                                    \
        (a) = (b);                                                                                 \
        (b) = hw__swapped;                                                                         \
    } while (0)

/** Marks the root of a hot path, to inline all that it calls but what is marked below. */
#define HW__FLATTEN __attribute__((flatten))

/** Mark the function of a less common or a rare path, to keep it out of the hot one. */
#define HW__NOINLINE __attribute__((noinline))
#define HW__COLD __attribute__((cold, noinline))

static inline double hw__seconds(hw_ns time_ns) {
    return (double)time_ns / 1e9;
}

/** Stirs `value` into a hash. Every bit of the input reaches the result's upper and lower half. */
static inline uint64_t hw__hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}
