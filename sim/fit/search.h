/* Searches a network for runs that a train can make without reversing. */
#pragma once

#include "sim/fit/network.h"

/** Arcs in the order travelled. The caller frees them. No arcs means that no run was found. */
typedef struct sim_run {
    sim_arc *arcs;
    size_t count;
} sim_run;

/** The cheapest run, where a siding costs many times its length. Both arrays hold, for each arc,
 *  the cost of starting or finishing on it, on top of its whole length, or INFINITY if one cannot.
 */
sim_run sim_shortest_run(const sim_network *network, const double *start_m, const double *finish_m);

/** The longest run that keeps off the sidings, unless there is nothing else. It is exact in a small
 *  network, and in a large one it is the best that a bounded search finds. `start_m` is NULL to
 *  start anywhere. */
sim_run sim_longest_run(const sim_network *network, const double *start_m);
