/* What is wrong with content that can be ridden all the same. Any thread may report. */
#pragma once

#include "sim/common/error.h"

#include <stddef.h>

typedef enum msts_problem {
    MSTS_MISSING_SHAPE,
    MSTS_MISSING_TEXTURE,
    MSTS_MISSING_FILE,
    MSTS_DAMAGED_FILE,
    MSTS_BAD_OBJECT,
    MSTS_BAD_TRACK,
    MSTS_NOTICE, /* of what was done in place of what was asked */
    MSTS_PROBLEM_KINDS,
} msts_problem;

typedef struct msts_warnings msts_warnings;

/** Gets one line, with no newline. Calls never overlap. */
typedef void msts_print_fn(void *user, const char *line);

/** Prints the first `shown_per_kind` warnings of each kind, and only counts the rest. */
msts_warnings *msts_warnings_create(msts_print_fn *print, void *user, size_t shown_per_kind);

/** Prints a line for each kind of which some were only counted. NULL is allowed. */
void msts_warnings_destroy(msts_warnings *warnings);

/** Reports a problem, unless one of that kind with that `subject` has been. A NULL subject stands
 *  for the message itself. With NULL for `warnings`, nothing happens. */
void msts_warn(msts_warnings *warnings, msts_problem kind, const char *subject, const char *format,
               ...) SIM_PRINTF(4, 5);

/** Of all kinds, shown or not. */
size_t msts_warnings_count(msts_warnings *warnings);
