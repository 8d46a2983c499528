/* Searches a graph for runs that a train can make. */
#pragma once

#include "sim/rail/graph.h"

/** A part of an arc, between two fractions of the way along it. */
typedef struct sim_stride {
    sim_arc arc;
    double from, to;
} sim_stride;

/** Strides in the order travelled. The caller frees them. None means that no run was found. */
typedef struct sim_run {
    sim_stride *strides;
    size_t count;
} sim_run;

/** Where a station lies beside an arc. */
typedef struct sim_platform {
    sim_arc arc;
    double fraction; /* of the way along the arc */
    double walk_m;   /* from the station */
} sim_platform;

/** A station that a run must touch, at any of its platforms. */
typedef struct sim_waypoint {
    sim_platform *platforms; /* for the shortest run, 2i and 2i + 1 are one place in both ways */
    size_t count;
} sim_waypoint;

/** For each metre of a platform's walk, so that the nearest track is used if it can be. */
#define SIM_WALK_COST 10.0

double sim_run_length_m(const sim_graph *graph, sim_run run);

/** Turns a run round. */
void sim_run_reverse(sim_run run);

/** Whether the train changes ends between two strides. */
bool sim_reverses_between(const sim_graph *graph, sim_stride stride, sim_stride next);

/** The shortest run through two or more waypoints in turn, where a siding counts many times its
 *  length. It reverses only if it must, or if that makes it much shorter. If there is none,
 *  `*unreached` is the first waypoint that cannot be reached. */
sim_run sim_shortest_run(const sim_graph *graph, const sim_waypoint *waypoints, size_t count,
                         size_t *unreached);

/** For each node, whether a train from the waypoint can reach it. The caller frees the array. */
bool *sim_reachable_nodes(const sim_graph *graph, const sim_waypoint *from);

/** The longest run with no reversal that keeps off the sidings, unless there is nothing else. It is
 *  exact in a small graph, and in a large one the best that a bounded search finds. `from` is NULL
 *  to start anywhere. */
sim_run sim_longest_run(const sim_graph *graph, const sim_waypoint *from);
