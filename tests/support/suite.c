#include "tests/support/suite.h"

#include "tests/support/os.h"

#include <stdlib.h>

int test_run_with_check(const char *name, const suite_entry *entries, size_t count, int first_run) {
    Suite *suite = suite_create(name);
    for (size_t i = 0; i < count; i++) {
        TCase *test_case = tcase_create(entries[i].test->name);
        tcase_set_timeout(test_case, SUITE_TIMEOUT_S);
        tcase_add_loop_test(test_case, entries[i].test, first_run, entries[i].runs);
        suite_add_tcase(suite, test_case);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed;
}

int suite_run(const char *name, const suite_entry *entries, size_t count) {
    return test_os_run_apart(name, entries, count) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
