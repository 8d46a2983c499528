/* Four numbers at once, in the compiler's own vectors: SSE2 or NEON, with no code for either. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef float hw__float4 __attribute__((vector_size(16)));
typedef double hw__double2 __attribute__((vector_size(16)));
typedef int32_t hw__int4 __attribute__((vector_size(16)));
typedef uint32_t hw__uint4 __attribute__((vector_size(16)));

/** An index above 3 is one of `b`. */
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

static inline hw__double2 hw__load2(const double *from) {
    hw__double2 numbers;
    memcpy(&numbers, from, sizeof numbers);
    return numbers;
}

static inline hw__float4 hw__narrow(hw__double2 a, hw__double2 b) {
    typedef double double4 __attribute__((vector_size(32)));
    return __builtin_convertvector((double4){a[0], a[1], b[0], b[1]}, hw__float4);
}

/** Takes from `a` where a comparison has held, and from `b` elsewhere. */
static inline hw__float4 hw__choose4(hw__int4 holds, hw__float4 a, hw__float4 b) {
    return (hw__float4)(((hw__int4)a & holds) | ((hw__int4)b & ~holds));
}

static inline hw__float4 hw__abs4(hw__float4 numbers) {
    return (hw__float4)((hw__int4)numbers & INT32_MAX);
}

/* SSE2 has each as one instruction, which compilers do not find by themselves. Neither takes NaN.
 */
#ifdef __SSE2__
#define hw__min4 __builtin_ia32_minps
#define hw__max4 __builtin_ia32_maxps
#else
static inline hw__float4 hw__min4(hw__float4 a, hw__float4 b) {
    return hw__choose4(a < b, a, b);
}

static inline hw__float4 hw__max4(hw__float4 a, hw__float4 b) {
    return hw__choose4(a < b, b, a);
}
#endif

static inline float hw__sum4(hw__float4 numbers) {
    const hw__float4 halves = numbers + HW__SHUFFLE4(numbers, numbers, 2, 3, 6, 7);
    return halves[0] + halves[1];
}

/** Gives the rows of the matrix that has these columns. */
static inline void hw__transpose4(hw__float4 rows[4], hw__float4 x, hw__float4 y, hw__float4 z,
                                  hw__float4 w) {
    const hw__float4 top_left = HW__SHUFFLE4(x, y, 0, 4, 1, 5);
    const hw__float4 top_right = HW__SHUFFLE4(z, w, 0, 4, 1, 5);
    const hw__float4 bottom_left = HW__SHUFFLE4(x, y, 2, 6, 3, 7);
    const hw__float4 bottom_right = HW__SHUFFLE4(z, w, 2, 6, 3, 7);
    rows[0] = HW__SHUFFLE4(top_left, top_right, 0, 1, 4, 5);
    rows[1] = HW__SHUFFLE4(top_left, top_right, 2, 3, 6, 7);
    rows[2] = HW__SHUFFLE4(bottom_left, bottom_right, 0, 1, 4, 5);
    rows[3] = HW__SHUFFLE4(bottom_left, bottom_right, 2, 3, 6, 7);
}

/** Writes the first three rows of the matrix that has these columns. */
static inline void hw__store_rows(float rows[3][4], hw__float4 x, hw__float4 y, hw__float4 z,
                                  hw__float4 w) {
    hw__float4 all[4];
    hw__transpose4(all, x, y, z, w);
    for (size_t i = 0; i < 3; i++) {
        hw__store4(rows[i], all[i]);
    }
}

static inline bool hw__any_bit4(hw__float4 numbers) {
    uint64_t halves[2];
    memcpy(halves, &numbers, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

static inline bool hw__all_finite4(hw__float4 numbers) {
    return !hw__any_bit4(numbers - numbers); /* NOLINT(misc-redundant-expression): inf gives NaN */
}
