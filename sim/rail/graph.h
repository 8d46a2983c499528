/* The track as a graph: the pieces of a linework, joined where they meet. */
#pragma once

#include "sim/rail/linework.h"

/** One straight segment, in the direction in which it was drawn. */
typedef struct sim_edge {
    uint32_t nodes[2]; /* indices of the linework's points */
    sim_tags tags;
    bool tags_only; /* only while the graph is built */
    double length_m;
} sim_edge;

/** An arc is an edge with a direction: arc 2e runs along edge e, and arc 2e + 1 against it. */
typedef uint32_t sim_arc;

#define SIM_NO_ARC UINT32_MAX

/** The track that a site belongs to. */
typedef struct sim_service {
    sim_mode mode;
    double offset_m; /* to the nearest track of that mode; INFINITY if none is within reach */
} sim_service;

typedef struct sim_graph {
    const sim_linework *linework;
    sim_edge *edges;
    size_t edge_count;
    uint32_t *node_of;         /* for each point: itself, or the one that it was merged into */
    bool *joined;              /* for each node: pieces meet here */
    sim_arc *departures;       /* grouped by the node that they leave */
    uint32_t *first_departure; /* for each node, and one past the last */
    sim_service *services;     /* for each site */
} sim_graph;

/** The linework must outlive the graph. */
sim_graph sim_graph_build(const sim_linework *linework);

void sim_graph_free(sim_graph *graph);

static inline uint32_t sim_arc_tail(const sim_graph *graph, sim_arc arc) {
    return graph->edges[arc / 2].nodes[arc % 2];
}

static inline uint32_t sim_arc_head(const sim_graph *graph, sim_arc arc) {
    return sim_arc_tail(graph, arc ^ 1);
}

/** The point at `fraction` of the way along an arc. */
static inline sim_vec3 sim_arc_point(const sim_graph *graph, sim_arc arc, double fraction) {
    const sim_vec3 *points = graph->linework->points;
    return sim_mix(points[sim_arc_tail(graph, arc)], points[sim_arc_head(graph, arc)], fraction);
}

typedef struct sim_arcs {
    const sim_arc *arcs;
    uint32_t count;
} sim_arcs;

static inline sim_arcs sim_departures(const sim_graph *graph, uint32_t node) {
    const uint32_t first = graph->first_departure[node];
    return (sim_arcs){&graph->departures[first], graph->first_departure[node + 1] - first};
}

/** Whether a train that arrives by `arc` can run on by `next`. */
bool sim_can_follow(const sim_graph *graph, sim_arc arc, sim_arc next);

/** Whether it can leave by `next` once it has changed ends: beyond a switch, or where two tracks
 *  end together. */
bool sim_can_reverse_into(const sim_graph *graph, sim_arc arc, sim_arc next);
