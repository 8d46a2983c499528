/* The content table, and keys. */
#include "loader/table.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

START_TEST(the_table_finds_exactly_what_it_holds_as_keys_come_and_go) {
    enum { KEYS = 600 };
    const hw_allocator allocator = hw__allocator_or_default((hw_allocator){0});
    hw__content_type types[2] = {0};
    hw__table table = {0};
    bool held[KEYS] = {0};
    bool agrees = true;
    uint64_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        const int number = (int)random_below(&seed, KEYS);
        const hw_key key = HW_KEY(number / 2 % 10 - 5, 0, number / 20);
        hw__entry *entry = hw__table_find(&table, &types[number % 2], &key);
        agrees &= (entry != NULL) == held[number];
        if (entry) {
            hw__table_remove(&table, entry);
        } else {
            hw__table_add(&table, &allocator, &types[number % 2], &key);
        }
        held[number] = !entry;
    }
    ck_assert(agrees);
    ck_assert_uint_le(table.entries.count, KEYS + 1);
    ck_assert_uint_eq(types[0].uses + types[1].uses, table.count);
    hw__table_free(&table, &allocator);
}
END_TEST

static int compare_keys(const void *left, const void *right) {
    return memcmp(left, right, sizeof(hw_key));
}

START_TEST(similar_paths_get_different_keys_and_equal_ones_the_same) {
    static hw_key keys[100000];
    char path[32];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        snprintf(path, sizeof path, "tiles/%zu/%zu.png", i / 300, i % 300);
        keys[i] = hw_key_from_text(path);
    }
    const hw_key again = hw_key_from_text("tiles/0/7.png");
    ck_assert_int_eq(compare_keys(&again, &keys[7]), 0);
    qsort(keys, COUNT_OF(keys), sizeof *keys, compare_keys);
    size_t repeats = 0;
    for (size_t i = 1; i < COUNT_OF(keys); i++) {
        repeats += compare_keys(&keys[i - 1], &keys[i]) == 0;
    }
    ck_assert_uint_eq(repeats, 0);
}
END_TEST

SUITE(TEST(similar_paths_get_different_keys_and_equal_ones_the_same),
      TEST(the_table_finds_exactly_what_it_holds_as_keys_come_and_go))
