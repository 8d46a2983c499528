/* Paths (.pat): lists of places, with no word of the track between them. */
#pragma once

#include "sim/msts/formats/space.h"

typedef struct msts_waypoint {
    sim_vec3 position;
    bool at_junction, reverses;
} msts_waypoint;

typedef struct msts_path {
    const msts_file *file;
    const char *name, *start, *end; /* "" if absent */
    bool for_player;
    msts_waypoint *points; /* in the order of travel; at least two */
    size_t point_count;
    msts_strings strings;
} msts_path;

/** Free the path in any case. */
bool msts_read_path(const msts_file *file, msts_path *path, sim_error *error);
void msts_path_free(msts_path *path);
