#include "base/report.h"
#include "tests/support/log.h"
#include "tests/support/suite.h"

#include <string.h>

static hw__repeats repeats;

START_TEST(a_message_is_one_line_and_never_ends_in_half_a_character) {
    hw__reporter reporter = {0};
    char long_name[2001] = "";
    for (size_t i = 0; i + 2 < sizeof long_name; i += 2) {
        memcpy(long_name + i, "é", sizeof "é");
    }
    hw__fail(&reporter, HW_ERROR_LOAD, "%s%s", _i ? "a\nbc" : "a\nb", long_name);
    const char *message = reporter.error.message;
    ck_assert_int_eq(strncmp(message, "a b", 3), 0);
    ck_assert_uint_gt(strlen(message), 500);
    ck_assert_str_eq(message + strlen(message) - 2, "é");
}
END_TEST

START_TEST(without_a_logger_the_first_error_stays) {
    hw__reporter reporter = {0};
    hw__fail(&reporter, HW_ERROR_LIMIT, "cause");
    ck_assert_int_eq(hw__fail(&reporter, HW_ERROR_LOAD, "consequence"), HW_ERROR_LOAD);
    ck_assert_int_eq(reporter.error.code, HW_ERROR_LIMIT);
    ck_assert_str_eq(reporter.error.message, "cause");
}
END_TEST

START_TEST(a_mistake_that_repeats_is_logged_once_but_is_always_the_last_error) {
    hw__reporter reporter = {.logger = test_logger(), .repeats = &repeats};
    for (int i = 0; i < 3; i++) {
        hw__fail_once_text(&reporter, HW_ERROR_LIMIT, "100% full");
        hw__fail_once(&reporter, HW_ERROR_STALE, "mesh %d", i);
    }
    ck_assert_int_eq(count_messages("100% full"), 1);
    ck_assert_int_eq(count_messages("mesh"), 1);
    ck_assert_str_eq(reporter.error.message, "mesh 2");
}
END_TEST

START_TEST(any_refusal_that_repeats_is_logged_a_few_times_and_then_with_its_count) {
    hw__reporter reporter = {.logger = test_logger(), .repeats = &repeats};
    for (int i = 0; i < 20; i++) {
        hw__fail(&reporter, HW_ERROR_STALE, "the same");
        hw__fail(&reporter, HW_ERROR_ARGUMENT, "scale is %g", -0.37 * i);
        hw__fail(&reporter, HW_ERROR_LOAD, "tile %d", i);
    }
    ck_assert_int_eq(count_messages("the same"), 4);
    ck_assert_int_eq(count_messages("scale is"), HW__VARIANTS);
    ck_assert_int_eq(count_messages("tile"), 20);
    forget_messages();
    for (int i = 20; i < 10000; i++) {
        hw__fail(&reporter, HW_ERROR_STALE, "the same");
    }
    ck_assert_int_eq(count_messages(""), 2);
    ck_assert_int_eq(count_messages("the same (10000 times so far)"), 1);
}
END_TEST

START_TEST(one_mistake_does_not_hide_another_however_many_there_are) {
    hw__reporter reporter = {.logger = test_logger(), .repeats = &repeats};
    for (int i = 0; i < 26 * 26 * 3; i++) {
        for (int again = 0; again < 3; again++) {
            hw__fail_once(&reporter, HW_ERROR_LIMIT, "\"%c%c%d\" is full", 'a' + i % 26,
                          'a' + i / 26 % 26, i / (26 * 26));
        }
        expect_message("is full");
    }
}
END_TEST

SUITE(TEST_EACH(a_message_is_one_line_and_never_ends_in_half_a_character, 2),
      TEST(without_a_logger_the_first_error_stays),
      TEST(a_mistake_that_repeats_is_logged_once_but_is_always_the_last_error),
      TEST(any_refusal_that_repeats_is_logged_a_few_times_and_then_with_its_count),
      TEST(one_mistake_does_not_hide_another_however_many_there_are))
