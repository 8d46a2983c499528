#include "tests/support/suite.h"

#include <stdlib.h>

/* Only there to end a hang: no test may depend on how fast it runs. */
enum { TIMEOUT_S = 120 };

int suite_run(const char *name, const suite_entry *entries, size_t count) {
    Suite *suite = suite_create(name);
    for (size_t i = 0; i < count; i++) {
        TCase *test_case = tcase_create(entries[i].test->name);
        tcase_set_timeout(test_case, TIMEOUT_S);
        tcase_add_loop_test(test_case, entries[i].test, 0, entries[i].runs);
        suite_add_tcase(suite, test_case);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
