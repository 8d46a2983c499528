#include "sim/common/names.h"
#include "tests/support/suite.h"

static const struct {
    const char *typed, *name;
    bool matches;
} pairs[] = {
    {"zurich hb", "Zürich HB", true},  {"Zu\xcc\x88rich", "ZÜRICH", true},
    {"st-moritz", "St. Moritz", true}, {"москва", "МОСКВА", true},
    {"Zurich", "Zürich HB", false},    {"かき", "がき", false},
};

START_TEST(a_name_matches_whatever_its_case_accents_and_punctuation) {
    sim_name_search *search = sim_name_search_begin(pairs[_i].typed);
    ck_assert_int_eq(sim_name_matches(search, pairs[_i].name), pairs[_i].matches);
    ck_assert_int_eq(*sim_name_suggestion(search) != '\0', !pairs[_i].matches);
    sim_name_search_end(search);
}
END_TEST

SUITE(TEST_EACH(a_name_matches_whatever_its_case_accents_and_punctuation, COUNT_OF(pairs)))
