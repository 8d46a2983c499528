#include "sim/fit/network.h"

#include "sim/common/memory.h"

#define SAME_NODE_M 0.02
#define LONGEST_GAP_M 2000.0 /* as a receiver leaves in a tunnel */
#define FACING_COSINE 0.5    /* how squarely two ends must point across such a gap */
#define SWITCH_COSINE 0.25   /* the sharpest turn where three or more tracks meet */
#define JOINT_COSINE (-0.7)  /* and where two pieces do */

/* A loose end is pulled to another line within these, trying the smaller everywhere first. */
static const double SNAP_RADII_M[] = {1, 5, 25};

/* Points sorted along one axis, so that those near a place are a short run of the array. */
typedef struct keyed {
    double key_m;
    uint32_t index;
} keyed;

typedef struct joiner {
    const geo_linework *linework;
    sim_network *network;
    keyed *sorted;
    uint32_t *piece_of; /* each point's */
    uint32_t *node_of;  /* a union-find forest of the points */
    uint32_t *group_of; /* and one of the pieces that are connected */
} joiner;

/* The axis is askew, so that no meridian or parallel has one key all along it. */
static double key_of(sim_vec3 point) {
    return sim_dot(point, (sim_vec3){0.48, 0.6, 0.64});
}

static int compare_keys(const void *left, const void *right) {
    const keyed *a = left;
    const keyed *b = right;
    if (a->key_m != b->key_m) {
        return a->key_m < b->key_m ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static size_t first_key_from(const keyed *sorted, size_t count, double key_m) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (sorted[middle].key_m < key_m) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static uint32_t root(uint32_t *parents, uint32_t index) {
    while (parents[index] != index) {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    return index;
}

static uint32_t group(const joiner *j, uint32_t point) {
    return root(j->group_of, j->piece_of[point]);
}

static void connect(const joiner *j, uint32_t a, uint32_t b) {
    j->group_of[group(j, a)] = group(j, b);
    j->network->joined[a] = j->network->joined[b] = true;
}

static void merge(const joiner *j, uint32_t moved, uint32_t kept) {
    j->node_of[root(j->node_of, moved)] = root(j->node_of, kept);
    connect(j, moved, kept);
}

/* A piece that crosses itself, as a spiral does, is not joined there. */
static void merge_shared_points(const joiner *j) {
    const sim_vec3 *points = j->linework->points;
    for (size_t i = 1; i < j->linework->point_count; i++) {
        const uint32_t a = j->sorted[i].index;
        for (size_t k = i; k-- > 0 && j->sorted[i].key_m - j->sorted[k].key_m < SAME_NODE_M;) {
            const uint32_t b = j->sorted[k].index;
            if (j->piece_of[a] != j->piece_of[b] &&
                sim_distance(points[a], points[b]) < SAME_NODE_M) {
                merge(j, a, b);
                break;
            }
        }
    }
}

/* The direction in which a loose end points; zero for any other point. */
static sim_vec3 loose_heading(const joiner *j, uint32_t point) {
    const geo_piece *piece = &j->linework->pieces[j->piece_of[point]];
    const bool is_end = point == piece->first || point == piece->first + piece->count - 1;
    if (!is_end || j->network->joined[point]) {
        return (sim_vec3){0};
    }
    const uint32_t inner = point == piece->first ? point + 1 : point - 1;
    return sim_normalize(sim_sub(j->linework->points[point], j->linework->points[inner]));
}

static bool face_each_other(const joiner *j, uint32_t a, uint32_t b) {
    const sim_vec3 gap = sim_normalize(sim_sub(j->linework->points[b], j->linework->points[a]));
    return sim_dot(loose_heading(j, a), gap) > FACING_COSINE &&
           sim_dot(loose_heading(j, b), gap) < -FACING_COSINE;
}

/* The nearest point not yet connected to `end`, or `end` itself if there is none. */
static uint32_t nearest_stranger(const joiner *j, uint32_t end, double radius_m, bool facing) {
    const geo_linework *s = j->linework;
    const double key_m = key_of(s->points[end]);
    uint32_t nearest = end;
    for (size_t i = first_key_from(j->sorted, s->point_count, key_m - radius_m);
         i < s->point_count && j->sorted[i].key_m <= key_m + radius_m; i++) {
        const uint32_t other = j->sorted[i].index;
        const double distance_m = sim_distance(s->points[end], s->points[other]);
        if (distance_m < radius_m && group(j, other) != group(j, end) &&
            (!facing || face_each_other(j, end, other))) {
            nearest = other;
            radius_m = distance_m;
        }
    }
    return nearest;
}

static void add_edge(sim_network *network, uint32_t from, uint32_t to, const geo_piece *like) {
    network->edges[network->edge_count++] =
        (sim_edge){.nodes = {from, to}, .tags = like->tags, .minor = like->minor};
}

/* Either spans each gap with a new edge, or closes it by moving the loose end. */
static void join_loose_ends(const joiner *j, double radius_m, bool span) {
    for (size_t i = 0; i < 2 * j->linework->piece_count; i++) {
        const geo_piece *piece = &j->linework->pieces[i / 2];
        const uint32_t end = i % 2 == 0 ? piece->first + piece->count - 1 : piece->first;
        const uint32_t other =
            j->network->joined[end] ? end : nearest_stranger(j, end, radius_m, span);
        if (other != end && !span) {
            merge(j, end, other);
        } else if (other != end && nearest_stranger(j, other, radius_m, span) == end) {
            add_edge(j->network, end, other, &(geo_piece){.minor = piece->minor});
            connect(j, end, other);
        }
    }
}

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
    return a->minor != b->minor ? a->minor - b->minor : b->tags.flags - a->tags.flags;
}

/* Moves the edges onto the merged nodes, and drops those that repeat or have shrunk to nothing. */
static void settle_edges(const joiner *j) {
    sim_network *n = j->network;
    for (size_t i = 0; i < 2 * n->edge_count; i++) {
        uint32_t *node = &n->edges[i / 2].nodes[i % 2];
        *node = root(j->node_of, *node);
    }
    qsort(n->edges, n->edge_count, sizeof *n->edges, compare_edges);
    size_t kept = 0;
    for (size_t i = 0; i < n->edge_count; i++) {
        sim_edge edge = n->edges[i];
        edge.length_m =
            geo_globe_arc_m(j->linework->points[edge.nodes[0]], j->linework->points[edge.nodes[1]]);
        if (edge.nodes[0] != edge.nodes[1] &&
            (kept == 0 || edge_key(&edge) != edge_key(&n->edges[kept - 1]))) {
            n->edges[kept++] = edge;
        }
    }
    n->edge_count = kept;
}

static void list_departures(sim_network *n) {
    const size_t node_count = n->linework->point_count;
    n->first_departure = SIM_NEW(uint32_t, node_count + 1);
    n->departures = SIM_NEW(sim_arc, 2 * n->edge_count);
    for (sim_arc arc = 0; arc < 2 * n->edge_count; arc++) {
        n->first_departure[sim_arc_tail(n, arc)]++;
    }
    for (size_t node = 0; node < node_count; node++) {
        n->first_departure[node + 1] += n->first_departure[node];
    }
    for (sim_arc arc = 0; arc < 2 * n->edge_count; arc++) {
        n->departures[--n->first_departure[sim_arc_tail(n, arc)]] = arc;
    }
}

static void add_pieces(const joiner *j) {
    for (uint32_t p = 0; p < j->linework->piece_count; p++) {
        const geo_piece *piece = &j->linework->pieces[p];
        j->group_of[p] = p;
        for (uint32_t i = piece->first; i < piece->first + piece->count; i++) {
            j->sorted[i] = (keyed){key_of(j->linework->points[i]), i};
            j->piece_of[i] = p;
            j->node_of[i] = i;
            if (i > piece->first) {
                add_edge(j->network, i - 1, i, piece);
            }
        }
    }
    qsort(j->sorted, j->linework->point_count, sizeof *j->sorted, compare_keys);
}

sim_network sim_network_build(const geo_linework *linework) {
    /* A piece has one edge fewer than it has points, which leaves room for those that span gaps. */
    sim_network network = {.linework = linework,
                           .edges = SIM_NEW(sim_edge, linework->point_count),
                           .joined = SIM_NEW(bool, linework->point_count)};
    const joiner j = {
        .linework = linework,
        .network = &network,
        .sorted = SIM_NEW(keyed, linework->point_count),
        .piece_of = SIM_NEW(uint32_t, linework->point_count),
        .node_of = SIM_NEW(uint32_t, linework->point_count),
        .group_of = SIM_NEW(uint32_t, linework->piece_count),
    };
    add_pieces(&j);
    merge_shared_points(&j);
    const size_t radii = linework->mapped ? 1 : sizeof SNAP_RADII_M / sizeof *SNAP_RADII_M;
    for (size_t i = 0; i < radii; i++) {
        join_loose_ends(&j, SNAP_RADII_M[i], false);
    }
    if (!linework->mapped) {
        join_loose_ends(&j, LONGEST_GAP_M, true);
    }
    settle_edges(&j);
    list_departures(&network);
    free(j.group_of);
    free(j.node_of);
    free(j.piece_of);
    free(j.sorted);
    return network;
}

void sim_network_free(sim_network *network) {
    free(network->joined);
    free(network->first_departure);
    free(network->departures);
    free(network->edges);
}

static sim_vec3 heading(const sim_network *network, sim_arc arc) {
    const sim_vec3 *points = network->linework->points;
    return sim_normalize(
        sim_sub(points[sim_arc_head(network, arc)], points[sim_arc_tail(network, arc)]));
}

bool sim_network_can_follow(const sim_network *network, sim_arc arc, sim_arc next) {
    const uint32_t node = sim_arc_head(network, arc);
    if (next == (arc ^ 1) || !network->joined[node]) {
        return next != (arc ^ 1);
    }
    const double sharpest = sim_node_degree(network, node) > 2 ? SWITCH_COSINE : JOINT_COSINE;
    return sim_dot(heading(network, arc), heading(network, next)) > sharpest;
}

bool *sim_network_served_stations(const sim_network *network) {
    const geo_linework *s = network->linework;
    keyed *sorted = SIM_NEW(keyed, s->station_count);
    for (uint32_t i = 0; i < s->station_count; i++) {
        sorted[i] = (keyed){key_of(s->stations[i].point), i};
    }
    qsort(sorted, s->station_count, sizeof *sorted, compare_keys);
    bool *served = SIM_NEW(bool, s->station_count);
    for (size_t e = 0; e < network->edge_count; e++) {
        const sim_vec3 a = s->points[network->edges[e].nodes[0]];
        const sim_vec3 b = s->points[network->edges[e].nodes[1]];
        const double low_m = key_of(a) - network->edges[e].length_m - SIM_STATION_REACH_M;
        const double high_m = 2 * key_of(a) - low_m;
        for (size_t i = first_key_from(sorted, s->station_count, low_m);
             i < s->station_count && sorted[i].key_m <= high_m; i++) {
            const sim_vec3 point = s->stations[sorted[i].index].point;
            const sim_vec3 nearest = sim_mix(a, b, sim_nearest_on_segment(a, b, point));
            served[sorted[i].index] |= geo_globe_arc_m(nearest, point) <= SIM_STATION_REACH_M;
        }
    }
    free(sorted);
    return served;
}
