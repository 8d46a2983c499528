/* Stable passes, from the lowest bit in which keys differ to the highest. */
#include "base/sort.h"

#include "base/common.h"
#include "base/network.h"

enum { NETWORK_BITS = 32 - HW__NETWORK_IGNORED_BITS, WIDEST_DIGIT = 11 };

/* For a short list, where clearing a radix pass's counts would cost more than sorting. */
static void network_pass(const hw__sort_item *from, hw__sort_item *to, uint32_t count, int shift) {
    uint32_t order[HW__NETWORK_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        order[i] = from[i].key >> shift << HW__NETWORK_IGNORED_BITS;
    }
    hw__network_order(order, count);
    for (uint32_t i = 0; i < count; i++) {
        to[i] = from[order[i]];
    }
}

static void radix_pass(const hw__sort_item *from, hw__sort_item *to, uint32_t count, int shift,
                       int bits) {
    const uint32_t mask = (UINT32_C(1) << bits) - 1;
    uint32_t places[1 << WIDEST_DIGIT];
    memset(places, 0, (mask + 1) * sizeof *places);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        places[from[i].key >> shift & mask]++;
    }
#pragma GCC unroll 4
    for (uint32_t digit = 0, next = 0; digit <= mask; digit++) {
        const uint32_t holders = places[digit];
        places[digit] = next;
        next += holders;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const hw__sort_item item = from[i];
        to[places[item.key >> shift & mask]++] = item;
    }
}

/* The fewest passes, of equal width, that have at most four counts for each item. */
static int digit_bits(uint32_t count, int key_bits) {
    const int widest = HW__MIN(33 - __builtin_clz(count), WIDEST_DIGIT);
    const int passes = (key_bits + widest - 1) / widest;
    return (key_bits + passes - 1) / passes;
}

void hw__sort(hw__sort_item *items, hw__sort_item *scratch, uint32_t count) {
    uint32_t differing = 0;
    for (uint32_t i = 0; i < count; i++) {
        differing |= items[i].key ^ items[0].key;
    }
    if (differing == 0) {
        return;
    }
    const int low = __builtin_ctz(differing), high = 32 - __builtin_clz(differing);
    const bool is_short = count <= HW__NETWORK_SIZE;
    const int bits = is_short ? NETWORK_BITS : digit_bits(count, high - low);
    hw__sort_item *from = items, *to = scratch;
    for (int shift = low; shift < high; shift += bits) {
        if (is_short) {
            network_pass(from, to, count, shift);
        } else {
            radix_pass(from, to, count, shift, bits);
        }
        HW__SWAP(hw__sort_item *, from, to);
    }
    if (from != items) {
        memcpy(items, from, count * sizeof *items);
    }
}
