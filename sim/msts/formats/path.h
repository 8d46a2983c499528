/* Paths (.pat), which are lists of places, and the track that they stand for. */
#pragma once

#include "sim/msts/formats/database.h"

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

/** Part of one run, in the direction of travel. */
typedef struct msts_step {
    uint32_t run;
    double from_m, to_m; /* never equal */
} msts_step;

/** Each step begins where the one before it ends. Free `steps`. */
typedef struct msts_way {
    msts_step *steps;
    size_t count;
} msts_way;

/** Finds the track under a path. Where it leaves the track, the part before that is kept, with a
 *  warning. Fails if that is nothing, or longer than the limit. */
bool msts_follow_path(const msts_database *database, const msts_path *path, msts_way *way,
                      sim_error *error);

/** Whether a train must change ends between one step and the next. */
bool msts_reverses(const msts_database *database, msts_step step, msts_step next);

double msts_way_length_m(const msts_way *way);

/** Adds track to the end of a way, through switches as they are usually set, until it has grown
 *  by `length_m`, or the line ends or meets itself. */
void msts_extend_way(const msts_database *database, msts_way *way, double length_m);
