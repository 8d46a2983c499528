/* A way: the pieces of the database's track that a journey runs over, in order. */
#pragma once

#include "sim/msts/formats/database.h"
#include "sim/msts/formats/path.h"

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

static inline double msts_step_length_m(msts_step step) {
    return fabs(step.to_m - step.from_m);
}

/** Lengthens the last step if this one goes on from it. One of no length is left out. */
void msts_add_step(msts_way *way, msts_step step);

/** Finds the track under a path. Where it leaves the track, the part before that is kept, with a
 *  warning. Fails if that is nothing, or longer than the limit. */
bool msts_follow_path(const msts_database *database, const msts_path *path, msts_way *way,
                      sim_error *error);

/** Whether a train must change ends between one step and the next. */
bool msts_reverses(const msts_database *database, msts_step step, msts_step next);

double msts_way_length_m(const msts_way *way);

/** Adds track to the end of a way, through switches as they are usually set, until it has grown
 *  by `length_m`, or the line ends or meets itself. */
void msts_extend_way(const msts_database *db, msts_way *way, double length_m);

/** Makes a way run from its end to its start. */
void msts_turn_way(msts_way *way);

/** Moves each reversal on, where the track allows, until a train that stands there is wholly on the
 *  rails by which it leaves. */
void msts_make_room_to_reverse(const msts_database *db, msts_way *way, double train_m);
