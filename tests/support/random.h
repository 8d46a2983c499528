/* Seeded random numbers, the same on every machine. Any seed will do. */
#pragma once

#include <stdint.h>

/** From 0 to `bound` - 1. */
static inline uint32_t random_below(uint64_t *state, uint32_t bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * bound >> 32);
}
