/* The render thread's loop, and its half of the hand-off of frames. The caller has checked that it
 * is that thread, and outside every callback. */
#pragma once

#include "engine/display/renderer.h"

/** Shows one frame. False if that has ended the run. */
bool hw__loop_step(hw__renderer *renderer);

/** Steps until the run ends, which is after `frames` at the latest. */
void hw__loop_run(hw__renderer *renderer, uint64_t frames);

/** Waits for the frame being prepared, if there is one, and makes the caller the updater. */
void hw__loop_sync(hw__renderer *renderer);

/** Ends the frames for good: the updater's thread is told to end, and read-backs are finished. The
 *  caller is then the updater, until hw__loop_end_close. */
void hw__loop_begin_close(hw__renderer *renderer, hw__thread *updater_thread);
void hw__loop_end_close(hw__renderer *renderer);
