/* Turns a line drawn with straight segments into a smooth one on the map. */
#pragma once

#include "sim/rail/track_data.h"

typedef struct sim_vertex {
    sim_vec3 position;
    sim_tags tags; /* of the segment that starts here */
} sim_vertex;

typedef struct sim_path {
    sim_vertex *vertices;
    size_t count;
} sim_path;

double sim_path_length_m(const sim_path *path);

/** Drops the places where the path doubles back: the wandering of a GPS receiver at rest, or a
 *  run into a dead end and out again. */
void sim_path_remove_spikes(sim_path *path);

/** A level, indexed track along a path whose heights are zero and whose length is 50 m or more. */
sim_track *sim_plan_track(const sim_path *path);
