#include "base/sort.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

static const uint32_t counts[] = {0, 1, 2, 16, 17, 32, 33, 64, 65, 128, 129, 700, 5000};
static const uint32_t key_masks[] = {UINT32_MAX, 0x7, 0x3ff800, 0xffc00003, 0x7fffff, 0};

START_TEST(sorting_is_stable_whichever_digits_differ) {
    static hw__sort_item items[5000];
    static hw__sort_item scratch[5000];
    static uint32_t keys[5000];
    const uint32_t count = counts[(size_t)_i % COUNT_OF(counts)];
    uint64_t seed = (uint64_t)_i;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = random_below(&seed, UINT32_MAX) & key_masks[(size_t)_i / COUNT_OF(counts)];
        items[i] = (hw__sort_item){keys[i], i};
    }
    hw__sort(items, scratch, count);
    bool in_order = true;
    for (uint32_t i = 0; i < count; i++) {
        in_order &= items[i].key == keys[items[i].value];
        in_order &= i == 0 || items[i - 1].key < items[i].key ||
                    (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value);
    }
    ck_assert(in_order);
}
END_TEST

START_TEST(the_keys_of_floats_rise_with_them) {
    const float rising[] = {-INFINITY, -FLT_MAX, -1, -FLT_MIN, 0, FLT_MIN, 1, 1.0000001f, INFINITY};
    for (size_t i = 1; i < COUNT_OF(rising); i++) {
        ck_assert_uint_lt(hw__sort_key_of_float(rising[i - 1]), hw__sort_key_of_float(rising[i]));
    }
    ck_assert_uint_eq(hw__sort_key_of_float(-0.0f), hw__sort_key_of_float(0));
}
END_TEST

SUITE(TEST_EACH(sorting_is_stable_whichever_digits_differ, COUNT_OF(counts) * COUNT_OF(key_masks)),
      TEST(the_keys_of_floats_rise_with_them))
