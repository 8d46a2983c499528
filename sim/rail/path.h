/* A journey as a line of straight segments, and the track that follows it. */
#pragma once

#include "sim/rail/track.h"

typedef struct sim_vertex {
    sim_vec3 position;
    sim_tags tags; /* of the segment that starts here */
    bool reverses; /* the train's head stops here, and it leaves the way that it came */
} sim_vertex;

typedef struct sim_path {
    sim_vertex *vertices; /* the caller frees them */
    size_t count;
} sim_path;

double sim_path_length_m(const sim_path *path);

/** A track along a path of two or more vertices in a world's frame, with its heights and tags as
 *  they are, sampled about `step_m` apart on the map. A reversal moves back by less than a step. It
 *  still needs its index, spans and stations (sim/rail/track_data.h). */
sim_track *sim_track_along(const sim_path *path, double step_m);
