/* Four numbers at once, in the compiler's own vectors: SSE2 or NEON, with no code for either. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef float hw__float4 __attribute__((vector_size(16)));
typedef int32_t hw__int4 __attribute__((vector_size(16)));

/** These take memory of any alignment. */
static inline hw__float4 hw__load4(const void *from) {
    hw__float4 numbers;
    memcpy(&numbers, from, sizeof numbers);
    return numbers;
}

static inline void hw__store4(void *to, hw__float4 numbers) {
    memcpy(to, &numbers, sizeof numbers);
}

static inline bool hw__any_bit4(hw__float4 numbers) {
    uint64_t halves[2];
    memcpy(halves, &numbers, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

static inline bool hw__all_finite4(hw__float4 numbers) {
    return !hw__any_bit4(numbers - numbers); /* NOLINT(misc-redundant-expression): inf gives NaN */
}

/** Takes two numbers from each; an index above 3 is one of `b`. */
#ifdef __clang__
#define HW__SHUFFLE4(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
#else
#define HW__SHUFFLE4(a, b, i, j, k, l) __builtin_shuffle(a, b, (hw__int4){i, j, k, l})
#endif
