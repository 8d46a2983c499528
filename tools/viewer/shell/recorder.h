/* Pipes frames to ffmpeg, and shows how far the film has come. */
#pragma once

#include "tools/common/progress.h"
#include "tools/viewer/shell/capture.h"
#include "tools/viewer/shell/options.h"
#include "tools/viewer/shell/output.h"

typedef struct vw_recorder {
    const char *path;
    system_child ffmpeg; /* its input is NULL unless it is recording */
    uint64_t frames;
    progress_bar progress;
} vw_recorder;

/** Starts ffmpeg, which writes the output's file, with `credit` as its copyright. */
bool recorder_start(vw_recorder *recorder, const vw_output *output, const vw_options *options,
                    const char *credit, sim_error *error);

/** Sends the frames that `capture` holds, and empties it. `done` is the share of the film that
 *  they complete. False once ffmpeg has given up. */
bool recorder_write(vw_recorder *recorder, vw_capture *capture, double done);

/** Waits for ffmpeg, and fails if it did. */
bool recorder_finish(vw_recorder *recorder, sim_error *error);

/** Ends ffmpeg, if it was started, when there will be no frames. */
void recorder_abandon(vw_recorder *self);
