/* A vector is a row of a table with four columns, and the list runs down each column in turn. So
 * all but three steps compare whole rows. */
#include "base/network.h"

#include "base/vector.h"

/* With a constant number of rows, the loops unroll and the table mostly stays in registers. */
#define INLINED static inline __attribute__((always_inline))
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* sanitizers keep some loops from unrolling */
#define UNROLLED _Pragma("clang loop unroll(full)") for
#else
#define UNROLLED _Pragma("GCC unroll 32") for
#endif

static void exchange(hw__float4 *low, hw__float4 *high) {
    const hw__float4 least = hw__min4(*low, *high);
    *high = hw__max4(*low, *high);
    *low = least;
}

/* Finishes a merge: sorts each run of 2^`bits` rows, whose columns each rise and fall once. */
INLINED void merge_rows(hw__float4 *rows, int count, int bits) {
    UNROLLED(int bit = bits - 1; bit >= 0; bit--) {
        UNROLLED(int i = 0; i < count; i++) {
            if (!(i >> bit & 1)) {
                exchange(&rows[i], &rows[i | 1 << bit]);
            }
        }
    }
}

INLINED void sort_columns(hw__float4 *rows, int bits) {
    UNROLLED(int bit = 0; bit < bits; bit++) {
        UNROLLED(int i = 0; i < 1 << bits; i++) {
            if (!(i >> bit & 1)) {
                exchange(&rows[i], &rows[i ^ ((2 << bit) - 1)]);
            }
        }
        merge_rows(rows, 1 << bits, bit);
    }
}

/* Compares the even columns of two rows with `odd`, and puts the greater in the odd columns. */
static void exchange_columns(hw__float4 *a, hw__float4 *b, hw__float4 odd) {
    hw__float4 even = HW__SHUFFLE4(*a, *b, 0, 2, 4, 6);
    exchange(&even, &odd);
    *a = HW__SHUFFLE4(even, odd, 0, 4, 1, 5);
    *b = HW__SHUFFLE4(even, odd, 2, 6, 3, 7);
}

/* Each merge begins by comparing one list with the other read backwards. */
INLINED void merge_columns(hw__float4 *rows, int bits) {
    const int count = 1 << bits;
    UNROLLED(int i = 0; i < count / 2; i++) {
        hw__float4 *a = &rows[i], *b = &rows[count - 1 - i];
        exchange_columns(a, b, HW__SHUFFLE4(*b, *a, 1, 3, 5, 7));
    }
    merge_rows(rows, count, bits);
    UNROLLED(int i = 0; i < count / 2; i++) {
        hw__float4 *a = &rows[i], *b = &rows[count - 1 - i];
        hw__float4 left = HW__SHUFFLE4(*a, *b, 0, 1, 4, 5);
        hw__float4 right = HW__SHUFFLE4(*b, *a, 3, 2, 7, 6);
        exchange(&left, &right);
        *a = HW__SHUFFLE4(left, right, 0, 1, 4, 5);
        *b = HW__SHUFFLE4(left, right, 2, 3, 6, 7);
        exchange_columns(a, b, HW__SHUFFLE4(*a, *b, 1, 3, 5, 7));
    }
    merge_rows(rows, count, bits);
}

/* A key above its place is unlike any other. They are made normal floats, which order as their bits
 * do, since SSE2 has no instruction for the lesser of two integers. */
static hw__float4 pack(const uint32_t keys[4], hw__uint4 places) {
    const hw__uint4 coarse = (hw__uint4)hw__load4(keys) >> HW__NETWORK_IGNORED_BITS;
    return (hw__float4)(coarse * HW__NETWORK_SIZE | places | 1 << 29);
}

INLINED void sort_table(uint32_t *keys, uint32_t used, int bits) {
    const size_t count = (size_t)1 << bits;
    hw__float4 rows[HW__NETWORK_SIZE / 4];
    memset(&keys[used], 0xff, (4 * count - used) * sizeof *keys);
    UNROLLED(uint32_t i = 0; i < 4 * count; i += 4) {
        rows[i / 4] = pack(&keys[i], (hw__uint4){0, 1, 2, 3} + i);
    }
    sort_columns(rows, bits);
    merge_columns(rows, bits);
    UNROLLED(size_t i = 0; i < count; i += 4) {
        hw__float4 columns[4];
        hw__transpose4(columns, rows[i], rows[i + 1], rows[i + 2], rows[i + 3]);
        UNROLLED(size_t column = 0; column < 4; column++) {
            hw__store4(&keys[column * count + i],
                       (hw__float4)((hw__uint4)columns[column] % HW__NETWORK_SIZE));
        }
    }
}

void hw__network_order(uint32_t keys[HW__NETWORK_SIZE], uint32_t count) {
    if (count <= 16) {
        sort_table(keys, count, 2);
    } else if (count <= 32) {
        sort_table(keys, count, 3);
    } else if (count <= 64) {
        sort_table(keys, count, 4);
    } else {
        sort_table(keys, count, 5);
    }
}
