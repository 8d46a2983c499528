/* The render thread's waits between frames: for a reason to make one, for content, and for the sake
 * of starved loaders. None lasts long, so that the window and the host's loop stay alive. */
#pragma once

#include "engine/engine.h"

/** On demand: whether a frame is needed, after sleeping a while for that if the window is ours. */
bool hw__idle_until_needed(hw_engine *engine);

/** In low-latency mode: uploads, and waits for the moment to begin a frame. Returns whether it did.
 */
bool hw__idle_until_start(hw_engine *engine);

/** Between a draw and its present: waits for the moment to begin the next frame, and uploads what
 *  has arrived meanwhile. */
void hw__idle_until_late_update(hw_engine *engine);

/** After a held frame that took `frame_ns`: uploads until the loaders are done, or the next held
 *  frame is worth its cost. */
void hw__idle_in_hold(hw_engine *engine, hw_ns frame_ns);

/** While the updater is idle: sleeps for whatever the frames owe to starved loaders. */
void hw__idle_for_loaders(hw_engine *engine);

/** Updater: for a request that the end of a frame carries out. Between frames, asks for one. */
void hw__idle_need_frame_end(hw_engine *engine);

/** Ends the render thread's sleep, so that it looks for work. Any thread; never blocks. */
void hw__idle_rouse(void *context);
