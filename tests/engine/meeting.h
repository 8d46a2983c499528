/* Makes sure that every thread takes part in a parallel-for, however few cores there are. */
#pragma once

#include "tests/support/rig.h"

typedef struct meeting {
    uint32_t threads;
    gate turns[HW_MAX_CHUNKS];
} meeting;

/** The first `threads` chunks wait for each other, and then go on from the last to the first. */
static inline void meet(meeting *place, hw_chunk chunk) {
    if (chunk.index + 1 < place->threads) {
        gate_wait(&place->turns[chunk.index]);
    }
    if (chunk.index > 0 && chunk.index < place->threads) {
        gate_open(&place->turns[chunk.index - 1]);
    }
}

static const uint32_t worker_counts[] = {HW_NO_WORKERS, 1, 7};

static inline meeting meeting_of(const hw_engine *engine) {
    return (meeting){.threads = hw_engine_get_info(engine)->workers + 1};
}
