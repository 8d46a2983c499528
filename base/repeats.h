/* Counts the mistakes that have been reported, so that one which repeats does not flood the log.
 * Any thread may use it, and none waits. All zero is empty. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { HW__MISTAKES = 512, HW__VARIANTS = 8 };

/** Messages that differ only in their numbers are variants of one mistake. No field orders
 *  anything: the worst that a race can do is to log a message once more. */
typedef struct hw__mistake {
    _Atomic uint64_t hash; /* zero in a free place */
    _Atomic uint64_t count;
    _Atomic uint32_t variants[HW__VARIANTS]; /* hashes of the first few; zero in a free place */
} hw__mistake;

typedef struct hw__repeats {
    hw__mistake mistakes[HW__MISTAKES]; /* a new one pushes out an old one if it must */
} hw__repeats;

typedef enum hw__variants_by {
    HW__ANY_NUMBER,
    HW__NUMBERS_IN_NAMES, /* only those between double quotes make a variant */
} hw__variants_by;

typedef struct hw__occurrence {
    uint64_t count; /* of the mistake, this time included */
    bool new_variant;
} hw__occurrence;

hw__occurrence hw__repeats_count(hw__repeats *repeats, const char *message, hw__variants_by by);
