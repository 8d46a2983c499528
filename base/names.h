/* Copies of the host's names that stay put for the engine's life, so that the trace and the
 * watchdog can read one after the thing it named has gone. All zero is empty. */
#pragma once

#include "base/arena.h"

typedef struct hw__names {
    hw__arena arena;
    struct hw__name *newest;
} hw__names;

/** The one copy of `text`, or NULL if there is no memory. */
const char *hw__names_keep(hw__names *names, const hw_allocator *allocator, const char *text);

void hw__names_free(hw__names *names, const hw_allocator *allocator);
