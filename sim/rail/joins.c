#include "sim/rail/joins.h"

#include "sim/common/memory.h"
#include "sim/common/nearby.h"

#define SAME_NODE_M 0.02
#define LONGEST_GAP_M 2000.0
#define FACING_COSINE 0.5 /* how squarely two ends must point across such a gap */
#define RING_COSINE 0.7   /* two ends that point more alike than this lie side by side */
#define SMALLEST_RING_M 50.0

/* A loose end is pulled to another line within these, trying the smaller everywhere first. That of
 * a mapped piece is pulled only within the first. */
static const double SNAP_RADII_M[] = {1, 5, 25};

typedef struct joiner {
    const sim_linework *linework;
    sim_graph *graph; /* its `node_of` is a union-find forest of the points */
    sim_nearby nearby;
    uint32_t *piece_of; /* each point's */
    uint32_t *group_of; /* a union-find forest of the pieces that are connected */
} joiner;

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
    j->graph->joined[a] = j->graph->joined[b] = true;
}

static void merge(const joiner *j, uint32_t moved, uint32_t kept) {
    uint32_t *node_of = j->graph->node_of;
    node_of[root(node_of, moved)] = root(node_of, kept);
    connect(j, moved, kept);
}

static const sim_piece *piece_of(const joiner *j, uint32_t point) {
    return &j->linework->pieces[j->piece_of[point]];
}

static bool is_end(const joiner *j, uint32_t point) {
    const sim_piece *piece = piece_of(j, point);
    return point == piece->first || point == piece->first + piece->count - 1;
}

/* A piece that crosses itself, as a spiral does, is not joined there. */
static void merge_shared_points(const joiner *j) {
    const sim_vec3 *points = j->linework->points;
    const sim_nearby_entry *sorted = j->nearby.entries;
    for (size_t i = 1; i < j->nearby.count; i++) {
        const uint32_t a = sorted[i].index;
        for (size_t k = i; k-- > 0 && sorted[i].key_m - sorted[k].key_m < SAME_NODE_M;) {
            const uint32_t b = sorted[k].index;
            const bool may_join = piece_of(j, a)->kind == SIM_PIECE_PINNED
                                      ? is_end(j, a) && is_end(j, b)
                                      : j->piece_of[a] != j->piece_of[b];
            if (may_join && sim_distance(points[a], points[b]) < SAME_NODE_M) {
                merge(j, a, b);
                break;
            }
        }
    }
}

/* The direction in which an end points. */
static sim_vec3 heading(const joiner *j, uint32_t end) {
    const uint32_t inner = end == piece_of(j, end)->first ? end + 1 : end - 1;
    return sim_normalize(sim_sub(j->linework->points[end], j->linework->points[inner]));
}

static bool faces(const joiner *j, uint32_t end, uint32_t other) {
    const sim_vec3 gap =
        sim_normalize(sim_sub(j->linework->points[other], j->linework->points[end]));
    return is_end(j, other) && !j->graph->joined[other] && group(j, end) != group(j, other) &&
           sim_dot(heading(j, end), gap) > FACING_COSINE &&
           sim_dot(heading(j, other), gap) < -FACING_COSINE;
}

/* An end meets any track that it is not yet connected to, and its own where that closes a ring. */
static bool meets(const joiner *j, uint32_t end, uint32_t other) {
    if (group(j, end) != group(j, other)) {
        return true;
    }
    const sim_vec3 *points = j->linework->points;
    const sim_piece *piece = piece_of(j, end);
    const bool is_speck =
        piece == piece_of(j, other) &&
        sim_distance(points[end], points[piece->first + piece->count / 2]) < SMALLEST_RING_M;
    return other != end && is_end(j, other) && !is_speck &&
           sim_dot(heading(j, end), heading(j, other)) < RING_COSINE;
}

typedef bool suits_fn(const joiner *j, uint32_t end, uint32_t other);

/* The nearest point that suits, or `end` itself if none does. */
static uint32_t nearest(const joiner *j, uint32_t end, double radius_m, suits_fn *suits) {
    const sim_vec3 *points = j->linework->points;
    const sim_nearby near = sim_nearby_candidates(j->nearby, points[end], radius_m);
    uint32_t best = end;
    for (size_t i = 0; i < near.count; i++) {
        const uint32_t other = near.entries[i].index;
        const double distance_m = sim_distance(points[end], points[other]);
        if (distance_m < radius_m && suits(j, end, other)) {
            best = other;
            radius_m = distance_m;
        }
    }
    return best;
}

static uint32_t nth_end(const joiner *j, size_t n) {
    const sim_piece *piece = &j->linework->pieces[n / 2];
    return n % 2 == 0 ? piece->first + piece->count - 1 : piece->first;
}

static void snap_loose_ends(const joiner *j, double radius_m) {
    for (size_t n = 0; n < 2 * j->linework->piece_count; n++) {
        const uint32_t end = nth_end(j, n);
        const sim_piece_kind kind = piece_of(j, end)->kind;
        const bool fixed = j->graph->joined[end] || kind == SIM_PIECE_PINNED ||
                           (kind == SIM_PIECE_MAPPED && radius_m > SNAP_RADII_M[0]);
        const uint32_t other = fixed ? end : nearest(j, end, radius_m, meets);
        if (other != end) {
            merge(j, end, other);
        }
    }
}

static void span_gaps(const joiner *j) {
    for (size_t n = 0; n < 2 * j->linework->piece_count; n++) {
        const uint32_t end = nth_end(j, n);
        const sim_piece *piece = piece_of(j, end);
        const bool fixed = j->graph->joined[end] || piece->kind == SIM_PIECE_MAPPED ||
                           piece->kind == SIM_PIECE_PINNED;
        const uint32_t other = fixed ? end : nearest(j, end, LONGEST_GAP_M, faces);
        if (other != end && nearest(j, other, LONGEST_GAP_M, faces) == end) {
            sim_edge edge = {.nodes = {end, other}, .tags = piece->tags};
            edge.tags.flags = SIM_TAG_GAP | (edge.tags.flags & (SIM_TAG_SIDING | SIM_TAG_NO_WIRES));
            j->graph->edges[j->graph->edge_count++] = edge;
            connect(j, end, other);
        }
    }
}

static void add_pieces(const joiner *j) {
    sim_graph *graph = j->graph;
    for (uint32_t p = 0; p < j->linework->piece_count; p++) {
        const sim_piece *piece = &j->linework->pieces[p];
        j->group_of[p] = p;
        for (uint32_t i = piece->first; i < piece->first + piece->count; i++) {
            j->piece_of[i] = p;
            graph->node_of[i] = i;
            if (i > piece->first) {
                graph->edges[graph->edge_count++] = (sim_edge){
                    .nodes = {i - 1, i}, .tags = piece->tags, .tags_only = piece->tags_only};
            }
        }
    }
}

void sim_join_pieces(sim_graph *graph) {
    const sim_linework *linework = graph->linework;
    const joiner j = {
        .linework = linework,
        .graph = graph,
        .nearby = sim_nearby_sort(linework->points, linework->point_count),
        .piece_of = SIM_NEW(uint32_t, linework->point_count),
        .group_of = SIM_NEW(uint32_t, linework->piece_count),
    };
    add_pieces(&j);
    merge_shared_points(&j);
    for (size_t i = 0; i < sizeof SNAP_RADII_M / sizeof *SNAP_RADII_M; i++) {
        snap_loose_ends(&j, SNAP_RADII_M[i]);
    }
    span_gaps(&j);
    for (uint32_t i = 0; i < linework->point_count; i++) {
        graph->node_of[i] = root(graph->node_of, i);
    }
    free(j.group_of);
    free(j.piece_of);
    free(j.nearby.entries);
}
