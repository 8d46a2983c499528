/* What the suites of tasks and events share: one engine with virtual time, and a journal. */
#pragma once

#include "tests/support/rig.h"

extern hw_engine *engine;

/** Creates `engine`, deterministic, with frames of this length. Frame 0 has run. */
void rig_open(hw_ns frame_ns);

/** rig_open, for a descriptor of the test's own. With a `frame_ns` of zero, its time is its own. */
void rig_open_with(hw_engine_desc desc, hw_ns frame_ns);

/** Destroys `engine`, and checks that it leaked nothing and logged nothing unexpected. */
void rig_close(void);

void run_frames(uint64_t count);

/** The number of the frame that is running, or that ran last. */
int frame_number(void);

/** Adds a word to the journal. */
void note(const char *format, ...) HW_PRINTF(1, 2);

/** Returns the journal's words since the last call, with spaces between them. */
const char *take_journal(void);
#define EXPECT_JOURNAL(expected) ck_assert_str_eq(take_journal(), expected)

uint64_t allocations_so_far(void);

/** A `cleanup` that notes "NAME:how it ended", for a `user` that is the name. */
void note_end(void *variables, hw_task_end end, void *user);

/** Starts a task whose `user` is `name`, and whose end is noted. */
hw_task_id start_named(const char *name, hw_task_desc desc);

/** Notes its name at each run, for ever, and has no stop block. */
HW_TASK_DECLARE(chatter);
