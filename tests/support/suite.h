/* A test file is one program: its tests, then SUITE(TEST(a), TEST_EACH(b, 2), ...). */
#pragma once

#include "tests/support/files.h"

#include <check.h>
#include <stddef.h>

typedef struct suite_entry {
    const TTest *test;
    int runs; /* the test sees the number of its run as Check's `_i` */
} suite_entry;

#define TEST(test) ((suite_entry){test, 1})
#define TEST_EACH(test, runs) ((suite_entry){test, (int)(runs)})
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define SUITE(...)                                                                                 \
    int main(void) {                                                                               \
        const suite_entry entries[] = {__VA_ARGS__};                                               \
        return suite_run(__FILE__, entries, COUNT_OF(entries));                                    \
    }

/** Runs each test in a process of its own, and returns the program's exit status.
 *  CK_RUN_CASE=name in the environment picks one test, and CK_FORK=no suits a debugger. */
int suite_run(const char *name, const suite_entry *entries, size_t count);
