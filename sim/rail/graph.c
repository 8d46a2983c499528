#include "sim/rail/graph.h"

#include "sim/common/memory.h"
#include "sim/common/nearby.h"
#include "sim/rail/joins.h"

#define SWITCH_COSINE 0.25  /* the sharpest turn where three or more tracks meet */
#define JOINT_COSINE (-0.7) /* and where two pieces do */
#define STUB_M 30.0         /* a piece's first metres may point anywhere */
#define ON_TRACK_M 2.0

enum { MAX_STUB_EDGES = 64 };

static uint64_t edge_key(const sim_edge *edge) {
    const bool ascending = edge->nodes[0] < edge->nodes[1];
    return (uint64_t)edge->nodes[!ascending] << 32 | edge->nodes[ascending];
}

/* Of edges between the same nodes, the one to keep comes first: a main line, with tags. */
static int compare_edges(const void *left, const void *right) {
    const sim_edge *a = left;
    const sim_edge *b = right;
    if (edge_key(a) != edge_key(b)) {
        return edge_key(a) < edge_key(b) ? -1 : 1;
    }
    if (a->tags_only != b->tags_only) {
        return a->tags_only - b->tags_only;
    }
    const int minor = sim_is_minor(a->tags) - sim_is_minor(b->tags);
    return minor != 0 ? minor : b->tags.flags - a->tags.flags;
}

static uint16_t either(uint16_t value, uint16_t fallback) {
    return value != 0 ? value : fallback;
}

static void borrow_tags(sim_tags *tags, sim_tags from) {
    tags->flags = either(tags->flags, from.flags & (uint16_t)~SIM_TAG_SIDING);
    tags->incline_permille = either(tags->incline_permille, from.incline_permille);
    tags->maxspeed_kmh = either(tags->maxspeed_kmh, from.maxspeed_kmh);
    tags->gauge_mm = either(tags->gauge_mm, from.gauge_mm);
}

/* Moves the edges onto the merged nodes, and drops those that repeat or have shrunk to nothing. */
static void settle_edges(sim_graph *graph) {
    for (size_t i = 0; i < 2 * graph->edge_count; i++) {
        uint32_t *node = &graph->edges[i / 2].nodes[i % 2];
        *node = graph->node_of[*node];
    }
    qsort(graph->edges, graph->edge_count, sizeof *graph->edges, compare_edges);
    const sim_vec3 *points = graph->linework->points;
    size_t kept = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        sim_edge edge = graph->edges[i];
        edge.length_m = sim_distance(points[edge.nodes[0]], points[edge.nodes[1]]);
        if (kept > 0 && edge_key(&edge) == edge_key(&graph->edges[kept - 1])) {
            borrow_tags(&graph->edges[kept - 1].tags, edge.tags);
        } else if (edge.nodes[0] != edge.nodes[1] && !edge.tags_only) {
            graph->edges[kept++] = edge;
        }
    }
    graph->edge_count = kept;
}

static void list_departures(sim_graph *graph) {
    const size_t node_count = graph->linework->point_count;
    graph->first_departure = SIM_NEW(uint32_t, node_count + 1);
    graph->departures = SIM_NEW(sim_arc, 2 * graph->edge_count);
    for (sim_arc arc = 0; arc < 2 * graph->edge_count; arc++) {
        graph->first_departure[sim_arc_tail(graph, arc)]++;
    }
    for (size_t node = 0; node < node_count; node++) {
        graph->first_departure[node + 1] += graph->first_departure[node];
    }
    for (sim_arc arc = 0; arc < 2 * graph->edge_count; arc++) {
        graph->departures[--graph->first_departure[sim_arc_tail(graph, arc)]] = arc;
    }
}

/* How much farther from a site a track counts, for being of the wrong kind. A station that names no
 * kind is most likely a railway's, though a tram stops nearer its door. */
static double handicap_m(const sim_site *site, sim_mode track, double offset_m) {
    if (site->mode == SIM_MODE_UNKNOWN) {
        const bool fits = track <= SIM_MODE_RAIL || (site->secondary && offset_m < ON_TRACK_M);
        return fits ? 0 : (track == SIM_MODE_TRAM ? SIM_STATION_REACH_M : 100);
    }
    if (sim_modes_agree(site->mode, track)) {
        return 0;
    }
    /* Light rail is mapped on the tracks of every other kind, and they on its. */
    return site->mode == SIM_MODE_LIGHT_RAIL || track == SIM_MODE_LIGHT_RAIL ? 100 : INFINITY;
}

static void find_services(sim_graph *graph) {
    const sim_site *sites = graph->linework->sites;
    const size_t count = graph->linework->site_count;
    sim_vec3 *points = SIM_NEW(sim_vec3, count);
    double *best_m = SIM_NEW(double, count);
    graph->services = SIM_NEW(sim_service, count);
    for (size_t i = 0; i < count; i++) {
        points[i] = sites[i].point;
        best_m[i] = graph->services[i].offset_m = INFINITY;
    }
    const sim_nearby all = sim_nearby_sort(points, count);
    for (sim_arc arc = 0; arc < 2 * graph->edge_count; arc += 2) {
        const sim_edge *edge = &graph->edges[arc / 2];
        const sim_vec3 a = sim_arc_point(graph, arc, 0);
        const sim_vec3 b = sim_arc_point(graph, arc, 1);
        const sim_nearby near = sim_nearby_candidates(all, a, edge->length_m + SIM_STATION_REACH_M);
        for (size_t k = 0; k < near.count; k++) {
            const uint32_t i = near.entries[k].index;
            const double offset_m =
                sim_distance(sim_mix(a, b, sim_nearest_on_segment(a, b, points[i])), points[i]);
            const double cost_m = offset_m + handicap_m(&sites[i], edge->tags.mode, offset_m);
            if (offset_m <= SIM_STATION_REACH_M && cost_m < best_m[i]) {
                best_m[i] = cost_m;
                graph->services[i] = (sim_service){edge->tags.mode, offset_m};
            }
        }
    }
    free(all.entries);
    free(best_m);
    free(points);
}

sim_graph sim_graph_build(const sim_linework *linework) {
    sim_graph graph = {.linework = linework,
                       .edges = SIM_NEW(sim_edge, linework->point_count),
                       .node_of = SIM_NEW(uint32_t, linework->point_count),
                       .joined = SIM_NEW(bool, linework->point_count)};
    sim_join_pieces(&graph);
    settle_edges(&graph);
    list_departures(&graph);
    find_services(&graph);
    return graph;
}

void sim_graph_free(sim_graph *graph) {
    free(graph->services);
    free(graph->first_departure);
    free(graph->departures);
    free(graph->joined);
    free(graph->node_of);
    free(graph->edges);
}

/* The direction in which an arc leads, judged `reach_m` away or at the next junction. */
static sim_vec3 heading(const sim_graph *graph, sim_arc arc, double reach_m) {
    const sim_vec3 start = sim_arc_point(graph, arc, 0);
    for (int i = 0;
         i < MAX_STUB_EDGES && sim_distance(start, sim_arc_point(graph, arc, 1)) < reach_m; i++) {
        const sim_arcs onward = sim_departures(graph, sim_arc_head(graph, arc));
        if (onward.count != 2) {
            break;
        }
        arc = onward.arcs[onward.arcs[0] == (arc ^ 1)];
    }
    return sim_normalize(sim_sub(sim_arc_point(graph, arc, 1), start));
}

static double turn_cosine(const sim_graph *graph, sim_arc arc, sim_arc next, double reach_m) {
    return -sim_dot(heading(graph, arc ^ 1, reach_m), heading(graph, next, reach_m));
}

bool sim_can_follow(const sim_graph *graph, sim_arc arc, sim_arc next) {
    const uint32_t node = sim_arc_head(graph, arc);
    if (next == (arc ^ 1) || !graph->joined[node]) {
        return next != (arc ^ 1);
    }
    const double sharpest = sim_departures(graph, node).count > 2 ? SWITCH_COSINE : JOINT_COSINE;
    return turn_cosine(graph, arc, next, 0) > sharpest ||
           turn_cosine(graph, arc, next, STUB_M) > sharpest;
}

bool sim_can_reverse_into(const sim_graph *graph, sim_arc arc, sim_arc next) {
    if (next == (arc ^ 1)) {
        return false;
    }
    const sim_arcs onward = sim_departures(graph, sim_arc_head(graph, arc));
    for (uint32_t i = 0; i < onward.count; i++) {
        if (sim_can_follow(graph, arc, onward.arcs[i]) &&
            sim_can_follow(graph, onward.arcs[i] ^ 1, next)) {
            return true;
        }
    }
    return turn_cosine(graph, arc, next, 0) <= JOINT_COSINE;
}
