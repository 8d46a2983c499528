#include "base/sort.h"

#include "base/common.h"

enum {
    DIGITS = 3,
    DIGIT_BITS = 11,
    DIGIT_VALUES = 1 << DIGIT_BITS,
    SHORT_LIST = 96, /* below this, clearing the radix sort's counts costs more than inserting */
};

static uint32_t digit_of(uint32_t key, uint32_t digit) {
    if (digit == 0) {
        return key & HW__SORT_FINE_BITS;
    }
    return key >> (32 - (DIGITS - digit) * DIGIT_BITS) & (DIGIT_VALUES - 1);
}

static void insertion_sort(hw__sort_item *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const hw__sort_item item = items[i];
        uint32_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

static void radix_sort(hw__sort_item *items, hw__sort_item *scratch, uint32_t count) {
    uint32_t places[DIGITS][DIGIT_VALUES] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t digit = 0; digit < DIGITS; digit++) {
            places[digit][digit_of(items[i].key, digit)]++;
        }
    }
    hw__sort_item *from = items;
    hw__sort_item *to = scratch;
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        uint32_t *place = places[digit];
        if (place[digit_of(from[0].key, digit)] == count) {
            continue; /* every key has the same digit here */
        }
        for (uint32_t value = 0, next = 0; value < DIGIT_VALUES; value++) {
            const uint32_t holders = place[value];
            place[value] = next;
            next += holders;
        }
        for (uint32_t i = 0; i < count; i++) {
            to[place[digit_of(from[i].key, digit)]++] = from[i];
        }
        HW__SWAP(hw__sort_item *, from, to);
    }
    if (from != items) {
        memcpy(items, from, count * sizeof *items);
    }
}

void hw__sort(hw__sort_item *items, hw__sort_item *scratch, uint32_t count) {
    if (count < SHORT_LIST) {
        insertion_sort(items, count);
    } else {
        radix_sort(items, scratch, count);
    }
}
