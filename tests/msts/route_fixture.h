/* Opens what a test has written, and keeps the warnings. */
#pragma once

#include "sim/msts/route.h"
#include "tests/msts/sample.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

#define ASSERT_NEAR(value, expected, tolerance) ck_assert_double_eq_tol(value, expected, tolerance)
#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" lacks \"%s\"", text, part)
#define ASSERT_OK(call) ck_assert_msg(call, "%s", failure.message)
#define ASSERT_REFUSED(call, why)                                                                  \
    do {                                                                                           \
        ck_assert(!(call));                                                                        \
        ASSERT_CONTAINS(failure.message, why);                                                     \
    } while (0)

/** For calls to put their errors in. */
extern sim_error failure;

/** Every warning so far, one a line. */
extern char warned[1 << 16];

msts_warnings *test_warnings(void);

/** Closed when the test ends, or by the next call. NULL if it fails. */
const msts_route *try_route(const char *path);
const msts_route *open_route(const char *path);

/** Writes the sample in an empty folder. */
void make_sample(encoding how);

/** A file under the current folder, which is listed at the first call. */
const msts_file *file_at(const char *path);

/** Compares with a place in the sample's first tile, as its files give it. */
void assert_at(sim_vec3 point, double x, double y, double z);
