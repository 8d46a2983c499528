/* The figures that --stats writes. */
#pragma once

#include "tools/viewer/game/game.h"

#include <headway/stats.h>

/** Moments of a run, in seconds since the program began. The render thread's. */
typedef struct vw_milestones {
    double began_s; /* on the monotonic clock */
    double first_picture_s;
    double settled_s; /* the first frame that counted: all that it wanted had arrived */
} vw_milestones;

vw_milestones milestones_begin(void);

/** For hw_profile_desc.on_frame. */
void milestones_on_frame(const hw_frame_stats *stats, void *user);

/** Writes one JSON object. Thread: updater. */
void report_write(FILE *file, hw_engine *engine, const vw_game *game,
                  const vw_milestones *milestones);
