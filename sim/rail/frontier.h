/* The queue of Dijkstra's algorithm. The searches run over arcs and not nodes, since where a train
 * can go depends on how it arrived. */
#pragma once

#include "sim/rail/graph.h"

typedef struct sim_arrival {
    double cost_m; /* at the arc's head */
    sim_arc arc, previous;
} sim_arrival;

typedef struct sim_frontier {
    sim_arrival *heap; /* the caller frees it */
    size_t count;
} sim_frontier;

/** Ignores an arrival whose cost is infinite. */
void sim_frontier_push(sim_frontier *frontier, sim_arrival arrival);

/** Takes the cheapest. There must be one. */
sim_arrival sim_frontier_pop(sim_frontier *frontier);
