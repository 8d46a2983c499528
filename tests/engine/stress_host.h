/* A host that uses the whole API at random, and checks all that it can from outside. */
#pragma once

#include <headway/headway.h>

#include "tests/support/heap.h"

#include <check.h>

/** For any thread. Check's own assertions take a lock even when they pass, which would hide races.
 */
#define REQUIRE(condition) ((condition) ? (void)0 : ck_abort_msg("failed: %s", #condition))

typedef struct stress_plan {
    uint64_t seed;
    hw_threading threading;
    uint32_t loaders, workers;
    uint32_t frames; /* to run before the engine is ended, in whatever state it then is */
    bool outsider;   /* a thread of the host's own fires events, wakes and quits */
    bool files;      /* writes a trace and a CSV file */
    bool overlay;    /* draws it, and so text */
    test_heap *heap;
} stress_plan;

typedef struct stress_result {
    hw_result created;
    uint64_t frames, loads, events, tasks;
    uint32_t memory_errors; /* messages that say "out of memory" */
} stress_result;

/** One engine, from creation to destruction. Unless the heap is set to fail, any message that the
 *  host did not provoke fails the test. */
stress_result stress_one_life(const stress_plan *plan);
