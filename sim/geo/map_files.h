/* Reads what can be seen from a route out of maps. */
#pragma once

#include "sim/common/notices.h"
#include "sim/common/progress.h"
#include "sim/geo/frame.h"
#include "sim/map/map.h"
#include "sim/rail/track.h"

typedef struct geo_map_files {
    const char *const *paths; /* each must hold something that we draw */
    size_t count;
    const char *const *track_paths; /* of these, only OpenStreetMap's own formats are read */
    size_t track_count;
    sim_progress progress;

    const geo_frame *frame;
    const sim_track *track; /* or NULL, to keep all that can be seen from `bounds` */
    sim_box bounds;
    bool without_water;
} geo_map_files;

/** Fills and finishes a map of all zeros. Free it whether or not this succeeds. */
bool geo_read_map(sim_map *map, const geo_map_files *files, sim_notices *notices, sim_error *error);
