/* What a track is made of, for the code that builds one. */
#pragma once

#include "sim/rail/track.h"

#include <stdint.h>

/** The journey turns back at `sample`. For k up to `shared`, samples `sample - k` and `sample + k`
 *  are the same place on the same rails. */
typedef struct sim_reversal {
    size_t sample, shared;
} sim_reversal;

struct sim_track {
    /* Samples `step_m` apart on the map: the control points of a cubic B-spline. */
    size_t count;
    double step_m;
    double *x, *y, *z;
    float *ground_m;
    sim_tags *tags;
    uint16_t *limit_kmh;
    uint8_t (*beside_m)[2]; /* see sim_track_beside_m: left, then right. NULL with no map */

    /* A complete binary tree of boxes: node 1 is the root, and node n has children 2n and 2n + 1.
     */
    sim_box *boxes;
    size_t leaf_count;

    sim_span *spans;
    size_t span_count;
    sim_station *stations; /* which own their names */
    size_t station_count;
    sim_reversal *reversals; /* in order */
    size_t reversal_count;
};

/** A level track of `count` samples (two or more), all zero. */
sim_track *sim_track_create(size_t count, double step_m);

/** NULL is allowed. */
void sim_track_destroy(sim_track *track);

/** Sets the speed limits and the tree of boxes. Call it once, when x and z are final. */
void sim_track_index(sim_track *track);

/** Appends a station, with copies of its names. Add them in order of distance. */
void sim_track_add_station(sim_track *track, sim_station station);

/** A copy that is measured from the other end. */
sim_track *sim_track_turned_round(const sim_track *track);

sim_box sim_track_bounds(const sim_track *track);

/** The sample at or before a distance; never the last one. */
size_t sim_track_sample_at(const sim_track *track, double distance_m);

/** A sample's place on the map, with a height of zero. */
static inline sim_vec3 sim_track_map_point(const sim_track *track, size_t sample) {
    return (sim_vec3){track->x[sample], 0, track->z[sample]};
}
