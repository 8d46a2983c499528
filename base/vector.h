/* Four numbers at once, in the compiler's own vectors: SSE2 or NEON, with no code for either. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef float hw__float4 __attribute__((vector_size(16)));
typedef int32_t hw__int4 __attribute__((vector_size(16)));

/** Takes two numbers from each; an index above 3 is one of `b`. */
#ifdef __clang__
#define HW__SHUFFLE4(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
#else
#define HW__SHUFFLE4(a, b, i, j, k, l) __builtin_shuffle(a, b, (hw__int4){i, j, k, l})
#endif

/** These take memory of any alignment. */
static inline hw__float4 hw__load4(const void *from) {
    hw__float4 numbers;
    memcpy(&numbers, from, sizeof numbers);
    return numbers;
}

static inline void hw__store4(void *to, hw__float4 numbers) {
    memcpy(to, &numbers, sizeof numbers);
}

static inline hw__float4 hw__abs4(hw__float4 numbers) {
    return (hw__float4)((hw__int4)numbers & INT32_MAX);
}

static inline float hw__sum4(hw__float4 numbers) {
    const hw__float4 halves = numbers + HW__SHUFFLE4(numbers, numbers, 2, 3, 6, 7);
    return halves[0] + halves[1];
}

/** Writes the first three rows of the matrix that has these columns. */
static inline void hw__store_rows(float rows[3][4], hw__float4 x, hw__float4 y, hw__float4 z,
                                  hw__float4 w) {
    const hw__float4 left = HW__SHUFFLE4(x, y, 0, 4, 1, 5), right = HW__SHUFFLE4(z, w, 0, 4, 1, 5);
    hw__store4(rows[0], HW__SHUFFLE4(left, right, 0, 1, 4, 5));
    hw__store4(rows[1], HW__SHUFFLE4(left, right, 2, 3, 6, 7));
    hw__store4(rows[2], HW__SHUFFLE4(HW__SHUFFLE4(x, y, 2, 6, 3, 7), HW__SHUFFLE4(z, w, 2, 6, 3, 7),
                                     0, 1, 4, 5));
}

static inline bool hw__any_bit4(hw__float4 numbers) {
    uint64_t halves[2];
    memcpy(halves, &numbers, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

static inline bool hw__all_finite4(hw__float4 numbers) {
    return !hw__any_bit4(numbers - numbers); /* NOLINT(misc-redundant-expression): inf gives NaN */
}
