/* Reads the lines and stations of track files. */
#pragma once

#include "sim/common/notices.h"
#include "sim/common/progress.h"
#include "sim/rail/linework.h"

typedef struct geo_track_files {
    const char *const *paths; /* one or more */
    size_t count;
    const char *line; /* the name of the only line to keep, or NULL */
    sim_progress progress;
} geo_track_files;

/** The points are on the globe (geo_globe_point), and there is at least one piece. Free the
 *  linework whether or not this succeeds. */
bool geo_read_track_files(sim_linework *linework, const geo_track_files *files,
                          sim_notices *notices, sim_error *error);
