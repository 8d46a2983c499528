/* The budget's decision, and the table that it is applied to. */
#include "loader/budget.h"
#include "loader/table.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define WANTED(size, urgency, age)                                                                 \
    { .bytes = (size), .wanted = true, .priority = (urgency), .seniority = (age) }
#define CACHED(size, frames)                                                                       \
    { .bytes = (size), .idle = (frames), .seniority = 1 }

/* The answer as text, with a digit for each claim. */
static const char *share(hw__claim *claims, size_t count, uint64_t budget, uint32_t refuse) {
    static char answer[16];
    hw__sort_item scratch[2 * sizeof answer];
    hw__budget_share(claims, (uint32_t)count, budget, refuse, scratch);
    for (size_t i = 0; i < count; i++) {
        answer[i] = claims[i].granted ? '1' : '0';
    }
    answer[count] = '\0';
    return answer;
}

START_TEST(unwanted_content_goes_first_and_the_least_recently_wanted_before_the_rest) {
    hw__claim claims[] = {CACHED(1, 9), WANTED(5, -100, 0), CACHED(3, 2), CACHED(3, 5)};
    ck_assert_str_eq(share(claims, COUNT_OF(claims), 12, 0), "1111");
    ck_assert_str_eq(share(claims, COUNT_OF(claims), 11, 0), "0111");
    ck_assert_str_eq(share(claims, COUNT_OF(claims), 10, 0), "0110");
    ck_assert_str_eq(share(claims, COUNT_OF(claims), 5, 0), "0100");
}
END_TEST

START_TEST(wanted_content_gives_way_only_to_something_more_urgent) {
    hw__claim tied[] = {WANTED(6, 1, 0), WANTED(6, 1, 1)};
    hw__claim urgent[] = {WANTED(6, 2, 0), WANTED(6, 1, 1)};
    ck_assert_str_eq(share(tied, 2, 10, 0), "01");
    ck_assert_str_eq(share(urgent, 2, 10, 0), "10");
}
END_TEST

START_TEST(what_can_never_fit_evicts_nothing) {
    hw__claim claims[] = {WANTED(11, 9, 0), WANTED(4, 1, 1), CACHED(4, 3)};
    ck_assert_str_eq(share(claims, COUNT_OF(claims), 10, 0), "011");
}
END_TEST

START_TEST(a_shortage_of_slots_refuses_the_oldest_even_with_bytes_to_spare) {
    hw__claim claims[] = {CACHED(0, 3), CACHED(0, 1), WANTED(0, 0, 1), CACHED(0, 2)};
    ck_assert_str_eq(share(claims, COUNT_OF(claims), 10, 2), "0110");
    ck_assert_str_eq(share(claims, COUNT_OF(claims), 10, 9), "0010");
}
END_TEST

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
      TEST(unwanted_content_goes_first_and_the_least_recently_wanted_before_the_rest),
      TEST(wanted_content_gives_way_only_to_something_more_urgent),
      TEST(what_can_never_fit_evicts_nothing),
      TEST(a_shortage_of_slots_refuses_the_oldest_even_with_bytes_to_spare),
      TEST(the_table_finds_exactly_what_it_holds_as_keys_come_and_go))
