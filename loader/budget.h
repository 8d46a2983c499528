/* Who gets the memory: a pure decision over plain data. */
#pragma once

#include "base/sort.h"

#include <stdbool.h>

/** Content that has room, or that wants it and knows how much. */
typedef struct hw__claim {
    uint32_t entry; /* the caller's */
    uint64_t bytes;
    bool wanted;
    float priority;     /* if wanted */
    uint32_t idle;      /* if not: frames since it was */
    uint32_t seniority; /* settles ties: higher for what has had room longer, zero without room */
    bool granted;       /* the answer */
} hw__claim;

/** Grants wanted claims from the most urgent, passing over any that does not fit. What is left goes
 *  to the others, the most recently wanted first, until one does not fit or only `refuse_at_least`
 *  remain. `scratch` has room for twice `count` items.
 *
 *  The answer depends on nothing else, and a granted claim wins every tie, so steady wants settle.
 */
void hw__budget_share(hw__claim *claims, uint32_t count, uint64_t budget_bytes,
                      uint32_t refuse_at_least, hw__sort_item *scratch);
