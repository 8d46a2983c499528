/* A stable sort of 32-bit keys that allocates nothing. For a wider key, sort by each part in turn,
 * the least significant first. */
#pragma once

#include <stdint.h>
#include <string.h>

typedef struct hw__sort_item {
    uint32_t key;
    uint32_t value;
} hw__sort_item;

/** Sorts by rising key, and sooner if all keys begin or end alike. `scratch` has room for `count`
 *  items too. */
void hw__sort(hw__sort_item *items, hw__sort_item *scratch, uint32_t count);

/** A key that rises with the number, which is not NaN. */
static inline uint32_t hw__sort_key_of_float(float number) {
    uint32_t bits;
    number += 0.0f; /* makes -0 equal to +0 */
    memcpy(&bits, &number, sizeof bits);
    return bits ^ ((0 - (bits >> 31)) | UINT32_C(1) << 31);
}
