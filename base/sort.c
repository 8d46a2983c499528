#include "base/sort.h"

#include "base/common.h"

enum {
    RANKED_LIST = 128, /* up to here, clearing a radix sort's counts costs more than ranking */
    LONG_LIST = 768,   /* from here, fewer and wider digits pay for their counts */
    RANK_STEP = 32,    /* keys that are ranked at once */
};

typedef int16_t short8 __attribute__((vector_size(16)));

/* Writes the top 15 bits in which the keys differ, with enough after them to fill a vector. */
static void shorten_keys(const hw__sort_item *items, uint32_t count, int16_t *keys) {
    uint32_t least = UINT32_MAX, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        least = HW__MIN(least, items[i].key);
        most = HW__MAX(most, items[i].key);
    }
    const int shift = 17 - __builtin_clz((most - least) | 0x4000);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (int16_t)((items[i].key - least) >> shift);
    }
    memset(&keys[count], 0, RANK_STEP * sizeof *keys);
}

/* An item's place is the number of smaller keys. Counting them takes the square of the length, but
 * many at a time, and with no branch to mispredict. Insertion then settles the bits left out. */
static void rank_sort(hw__sort_item *items, hw__sort_item *scratch, uint32_t count) {
    int16_t keys[RANKED_LIST + RANK_STEP];
    int16_t ranks[RANKED_LIST];
    uint8_t ties[RANKED_LIST] = {0};
    shorten_keys(items, count, keys);
    for (uint32_t first = 0; first < count; first += RANK_STEP) {
        short8 own[4];
        short8 smaller[4] = {{0}};
        memcpy(own, &keys[first], sizeof own);
        for (uint32_t i = 0; i < count; i++) {
            smaller[0] -= own[0] > keys[i];
            smaller[1] -= own[1] > keys[i];
            smaller[2] -= own[2] > keys[i];
            smaller[3] -= own[3] > keys[i];
        }
        memcpy(&ranks[first], smaller, sizeof smaller);
    }
    for (uint32_t i = 0; i < count; i++) {
        scratch[ranks[i] + ties[ranks[i]]++] = items[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = i;
        for (; place > 0 && items[place - 1].key > scratch[i].key; place--) {
            items[place] = items[place - 1];
        }
        items[place] = scratch[i];
    }
}

/* The lowest digit is the fine bits, and the others share the rest. */
static inline uint32_t digit_of(uint32_t key, uint32_t digit, uint32_t bits) {
    return digit == 0 ? key & HW__SORT_FINE_BITS
                      : key >> (10 + (digit - 1) * bits) & ((UINT32_C(1) << bits) - 1);
}

/* One pass. `places` comes with the count of each value of the digit. */
static inline void scatter(const hw__sort_item *from, hw__sort_item *to, uint32_t count,
                           uint32_t *places, uint32_t digit, uint32_t bits) {
    for (uint32_t value = 0, next = 0; value <= digit_of(UINT32_MAX, digit, bits); value++) {
        const uint32_t holders = places[value];
        places[value] = next;
        next += holders;
    }
    for (uint32_t i = 0; i < count; i++) {
        to[places[digit_of(from[i].key, digit, bits)]++] = from[i];
    }
}

static inline void radix_sort(hw__sort_item *items, hw__sort_item *scratch, uint32_t count,
                              uint32_t digits, uint32_t bits) {
    uint32_t differing = 0;
    for (uint32_t i = 1; i < count; i++) {
        differing |= items[i].key ^ items[0].key;
    }
    hw__sort_item *from = items;
    hw__sort_item *to = scratch;
#pragma GCC unroll 4
    for (uint32_t digit = 0; digit < digits; digit++) {
        if (digit_of(differing, digit, bits) == 0) {
            continue;
        }
        uint32_t places[1 << 11];
        memset(places, 0, (digit_of(UINT32_MAX, digit, bits) + 1) * sizeof *places);
        for (uint32_t i = 0; i < count; i++) {
            places[digit_of(from[i].key, digit, bits)]++;
        }
        scatter(from, to, count, places, digit, bits);
        HW__SWAP(hw__sort_item *, from, to);
    }
    if (from != items) {
        memcpy(items, from, count * sizeof *items);
    }
}

HW__FLATTEN void hw__sort(hw__sort_item *items, hw__sort_item *scratch, uint32_t count) {
    if (count >= LONG_LIST) {
        radix_sort(items, scratch, count, 3, 11);
    } else if (count > RANKED_LIST) {
        radix_sort(items, scratch, count, 4, 8);
    } else if (count > 1) {
        rank_sort(items, scratch, count);
    }
}
