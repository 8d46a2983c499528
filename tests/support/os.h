/* What the support code asks of the system. Each has one file in os/. */
#pragma once

#include "tests/support/suite.h"

#include <stdbool.h>

/* Only there to end a hang: no test may depend on how fast it runs. */
enum { SUITE_TIMEOUT_S = 120 };

/** Runs each test in a process of its own, and returns how many failed. */
int test_os_run_apart(const char *name, const suite_entry *entries, size_t count);

/** Runs these tests as Check sees fit, and returns how many failed. */
int test_run_with_check(const char *name, const suite_entry *entries, size_t count, int first_run);

const char *test_os_temporary_folder(void);

/** False if it exists, or cannot be made. */
bool test_os_make_folder(const char *path);

/** Of this process. */
int test_os_count_threads(void);

/** Something that is no ordinary file: a pipe that nobody writes to, where paths can name one. */
void test_os_make_special_file(const char *path);

/** Has Mesa leave out extensions, named as "-GL_A -GL_B". False where it cannot be told to. */
bool test_os_hide_gl_extensions(const char *list);
