/* The pieces of a linework, joined into a graph. */
#pragma once

#include "sim/geo/linework.h"

/** A named point farther than this from the track is not one of its stations. */
#define SIM_STATION_REACH_M 300.0

/** One straight segment, in the direction in which it was drawn. */
typedef struct sim_edge {
    uint32_t nodes[2]; /* indices of the linework's points */
    sim_tags tags;
    bool minor;
    double length_m;
} sim_edge;

/** An arc is an edge with a direction: arc 2e runs along edge e, and arc 2e + 1 against it. */
typedef uint32_t sim_arc;

typedef struct sim_network {
    const geo_linework *linework;
    sim_edge *edges;
    size_t edge_count;
    sim_arc *departures;       /* grouped by the node that they leave */
    uint32_t *first_departure; /* for each node, and one past the last */
    bool *joined;              /* for each node: pieces meet here */
} sim_network;

/** The linework must outlive the network. */
sim_network sim_network_build(const geo_linework *linework);

void sim_network_free(sim_network *network);

static inline uint32_t sim_arc_tail(const sim_network *network, sim_arc arc) {
    return network->edges[arc / 2].nodes[arc % 2];
}

static inline uint32_t sim_arc_head(const sim_network *network, sim_arc arc) {
    return sim_arc_tail(network, arc ^ 1);
}

static inline uint32_t sim_node_degree(const sim_network *network, uint32_t node) {
    return network->first_departure[node + 1] - network->first_departure[node];
}

/** Whether a train can leave by `next` after arriving by `arc`, without reversing. */
bool sim_network_can_follow(const sim_network *network, sim_arc arc, sim_arc next);

/** For each of the linework's stations, whether it stands beside any track. The caller frees it. */
bool *sim_network_served_stations(const sim_network *network);
