/* The render thread's waits between frames: for a reason to make one, for content, and for the sake
 * of starved loaders. None lasts long, so that the window and the host's loop stay alive. */
#pragma once

#include "engine/display/renderer.h"

/** On demand: whether a frame is needed, after sleeping a while for that if the window is ours. */
bool hw__idle_until_needed(hw__renderer *renderer);

/** In low-latency mode: uploads, and waits for the moment to begin a frame. Returns whether it did.
 */
bool hw__idle_until_start(hw__renderer *renderer);

/** Between a draw and its present: waits for the moment to begin the next frame, and uploads what
 *  has arrived meanwhile. */
void hw__idle_until_late_update(hw__renderer *renderer);

/** After a frame that did not count: uploads until the loaders are done, or the next held
 *  frame is worth its cost. */
void hw__idle_in_hold(hw__renderer *renderer);

/** While the updater is idle: sleeps for whatever the frames owe to starved loaders. */
void hw__idle_for_loaders(hw__renderer *renderer);
