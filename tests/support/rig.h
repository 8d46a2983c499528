/* An engine for tests: the null back end, a clock that moves only when it is waited on, the
 * capturing logger, and a heap that must end empty. One at a time. */
#pragma once

#include <headway/headway.h>

#include "tests/support/heap.h"
#include "tests/support/log.h"
#include "tests/support/suite.h"
#include "threads/semaphore.h"

/** For TEST_EACH: a test that passes its `_i` to rig_create runs threaded, and then inline. */
enum { RIG_THREADED, RIG_INLINE, BOTH_MODES };

typedef struct rig_state {
    _Atomic hw_ns now_ns; /* orders nothing, so that it hides no race */
    test_heap heap;
} rig_state;

extern rig_state rig;

hw_clock rig_clock(void);

/** Moves the clock, as work or a stall would. Any thread. */
void rig_pass_time(hw_ns time_ns);

/** With the default pacing, frames are a 60th of a second apart on the rig's clock. */
hw_engine *rig_create(int mode, hw_engine_desc desc);

/** Destroys the engine, and checks that it left no memory and no unexpected message. */
void rig_destroy(hw_engine *engine);

/** Runs one frame that counts. Afterwards the caller is the updater. */
void rig_frame(hw_engine *engine);

/** Holds until all that is wanted has settled, and then runs one frame. */
void rig_settle(hw_engine *engine);

/** Runs a frame, and gives the loaders a turn. */
void rig_frame_and_yield(hw_engine *engine);

/** Runs frames until the condition holds. If it never does, the suite's timeout fails the test. */
#define RIG_RUN_UNTIL(engine, condition)                                                           \
    while (!(condition)) {                                                                         \
        rig_frame_and_yield(engine);                                                               \
    }

/** Lets one thread wait for another. All zero is closed; each opening lets one waiter through. */
typedef hw__semaphore gate;

static inline void gate_open(gate *which) {
    hw__semaphore_post(which);
}

static inline void gate_wait(gate *which) {
    hw__semaphore_wait(which, HW_FOREVER);
}

/** Goes through if it is open. Never waits. */
static inline bool gate_try(gate *which) {
    return hw__semaphore_try_wait(which);
}

/** One triangle. */
hw_mesh_desc rig_triangle(void);
