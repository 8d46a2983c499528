/* The shortest run through waypoints. Each stage, from one waypoint to the next, starts at every
 * platform with the cost of getting there, so the whole run is the cheapest, not only each stage.
 */
#include "sim/common/memory.h"
#include "sim/rail/frontier.h"
#include "sim/rail/search.h"

#define SIDING_COST 20.0
#define REVERSAL_COST_M 2000.0
#define GAUGE_BREAK_COST_M 1e7
/* With that cost added, a run that reverses must be shorter than this share of one that does not.
 */
#define MUCH_SHORTER 0.8

/* In place of a previous arc, marks the index of the platform that a stage started from. */
#define FROM_PLATFORM 0x80000000u

/* How a train gets to a platform, and then leaves it. */
typedef struct call {
    double cost_m;
    sim_arc previous;
    double leaving_cost_m;
    bool turned; /* it leaves from here, having arrived the other way */
} call;

typedef struct stage {
    call *calls;       /* for each platform of the waypoint */
    sim_arc *previous; /* for each arc, on the way to the waypoint; SIM_NO_ARC if not reached */
} stage;

typedef struct search {
    const sim_graph *graph;
    double reversal_cost_m; /* INFINITY forbids reversals */
    sim_frontier frontier;
    double *cost_m; /* at the head of each arc that this stage has reached */
} search;

double sim_run_length_m(const sim_graph *graph, sim_run run) {
    double length_m = 0;
    for (const sim_stride *s = run.strides; s != SIM_END(run.strides, run.count); s++) {
        length_m += (s->to - s->from) * graph->edges[s->arc / 2].length_m;
    }
    return length_m;
}

static sim_stride turned(sim_stride stride) {
    return (sim_stride){stride.arc ^ 1, 1 - stride.to, 1 - stride.from};
}

void sim_run_reverse(sim_run run) {
    for (size_t i = 0; i < (run.count + 1) / 2; i++) {
        const sim_stride first = run.strides[i];
        run.strides[i] = turned(run.strides[run.count - 1 - i]);
        run.strides[run.count - 1 - i] = turned(first);
    }
}

bool sim_reverses_between(const sim_graph *graph, sim_stride stride, sim_stride next) {
    return next.arc != stride.arc && !sim_can_follow(graph, stride.arc, next.arc);
}

static double arc_cost_m(const sim_graph *graph, sim_arc arc) {
    const sim_edge *edge = &graph->edges[arc / 2];
    return edge->length_m * (sim_is_minor(edge->tags) ? SIDING_COST : 1);
}

/* Queues the arcs that lead on from the head of `arc`. */
static void run_on(search *s, sim_arc arc, double cost_m, sim_arc previous) {
    const sim_arcs onward = sim_departures(s->graph, sim_arc_head(s->graph, arc));
    for (const sim_arc *next = onward.arcs; next != SIM_END(onward.arcs, onward.count); next++) {
        const bool follows = sim_can_follow(s->graph, arc, *next);
        if (follows || sim_can_reverse_into(s->graph, arc, *next)) {
            const bool fits = sim_gauges_agree(s->graph->edges[arc / 2].tags.gauge_mm,
                                               s->graph->edges[*next / 2].tags.gauge_mm);
            const double more_m = arc_cost_m(s->graph, *next) + (follows ? 0 : s->reversal_cost_m) +
                                  (fits ? 0 : GAUGE_BREAK_COST_M);
            sim_frontier_push(&s->frontier, (sim_arrival){cost_m + more_m, *next, previous});
        }
    }
}

/* Returns a stage's `previous`. */
static sim_arc *spread(search *s, const sim_waypoint *from, const call *calls) {
    sim_arc *previous = SIM_NEW(sim_arc, 2 * s->graph->edge_count);
    for (sim_arc arc = 0; arc < 2 * s->graph->edge_count; arc++) {
        previous[arc] = SIM_NO_ARC;
    }
    for (uint32_t i = 0; i < from->count; i++) {
        const sim_platform *p = &from->platforms[i];
        const double rest_m = (1 - p->fraction) * arc_cost_m(s->graph, p->arc);
        run_on(s, p->arc, calls[i].leaving_cost_m + rest_m, FROM_PLATFORM | i);
    }
    while (s->frontier.count > 0) {
        const sim_arrival arrival = sim_frontier_pop(&s->frontier);
        if (previous[arrival.arc] == SIM_NO_ARC) {
            previous[arrival.arc] = arrival.previous;
            s->cost_m[arrival.arc] = arrival.cost_m;
            run_on(s, arrival.arc, arrival.cost_m, arrival.arc);
        }
    }
    return previous;
}

static call *first_calls(const sim_waypoint *start) {
    call *calls = SIM_NEW(call, start->count);
    for (size_t i = 0; i < start->count; i++) {
        calls[i].leaving_cost_m = SIM_WALK_COST * start->platforms[i].walk_m;
    }
    return calls;
}

/* A platform is reached from the tail of its arc, or from an earlier platform on the same arc. In
 * the second case alone, the call's `previous` is that platform; otherwise it is the arc. */
static call reach(const search *s, const sim_platform *to, const sim_arc *previous,
                  const sim_waypoint *from, const call *calls) {
    const double whole_m = arc_cost_m(s->graph, to->arc);
    call best = {.cost_m = INFINITY, .previous = to->arc};
    if (previous[to->arc] != SIM_NO_ARC) {
        best.cost_m = s->cost_m[to->arc] - (1 - to->fraction) * whole_m;
    }
    for (uint32_t i = 0; i < from->count; i++) {
        const double ahead = to->fraction - from->platforms[i].fraction;
        const double cost_m = calls[i].leaving_cost_m + ahead * whole_m;
        if (from->platforms[i].arc == to->arc && ahead >= 0 && cost_m < best.cost_m) {
            best = (call){.cost_m = cost_m, .previous = FROM_PLATFORM | i};
        }
    }
    best.cost_m += SIM_WALK_COST * to->walk_m;
    return best;
}

static stage run_stage(search *s, const sim_waypoint *from, const call *calls,
                       const sim_waypoint *to) {
    const stage next = {SIM_NEW(call, to->count), spread(s, from, calls)};
    for (size_t i = 0; i < to->count; i++) {
        next.calls[i] = reach(s, &to->platforms[i], next.previous, from, calls);
    }
    for (size_t i = 0; i < to->count; i++) {
        const double turning_m = next.calls[i ^ 1].cost_m + s->reversal_cost_m;
        next.calls[i].turned = turning_m < next.calls[i].cost_m;
        next.calls[i].leaving_cost_m = fmin(turning_m, next.calls[i].cost_m);
    }
    return next;
}

/* The index of the cheapest call, or `count` if none can be made. */
static size_t cheapest(const call *calls, size_t count) {
    size_t best = count;
    for (size_t i = 0; i < count; i++) {
        best = calls[i].cost_m < (best < count ? calls[best].cost_m : INFINITY) ? i : best;
    }
    return best;
}

static sim_run trace_back(const sim_waypoint *waypoints, const stage *stages, size_t last,
                          size_t platform) {
    sim_run run = {0};
    for (size_t k = last; k > 0; k--) {
        double to = waypoints[k].platforms[platform].fraction;
        sim_arc arc = stages[k].calls[platform].previous;
        for (; !(arc & FROM_PLATFORM); arc = stages[k].previous[arc]) {
            SIM_APPEND(run.strides, run.count, turned((sim_stride){arc, 0, to}));
            to = 1;
        }
        platform = arc & ~FROM_PLATFORM;
        const sim_platform *start = &waypoints[k - 1].platforms[platform];
        SIM_APPEND(run.strides, run.count, turned((sim_stride){start->arc, start->fraction, to}));
        platform ^= stages[k - 1].calls[platform].turned;
    }
    sim_run_reverse(run);
    return run;
}

static sim_run cheapest_run(const sim_graph *graph, const sim_waypoint *waypoints, size_t count,
                            double reversal_cost_m, size_t *unreached) {
    search s = {graph, reversal_cost_m, .cost_m = SIM_NEW(double, 2 * graph->edge_count)};
    stage *stages = SIM_NEW(stage, count);
    stages[0].calls = first_calls(&waypoints[0]);
    size_t k = 1;
    size_t platform = 0;
    for (; k < count; k++) {
        stages[k] = run_stage(&s, &waypoints[k - 1], stages[k - 1].calls, &waypoints[k]);
        platform = cheapest(stages[k].calls, waypoints[k].count);
        if (platform == waypoints[k].count) {
            break;
        }
    }
    *unreached = k;
    const sim_run run = k == count ? trace_back(waypoints, stages, k - 1, platform) : (sim_run){0};
    for (size_t i = 0; i < count; i++) {
        free(stages[i].previous);
        free(stages[i].calls);
    }
    free(stages);
    free(s.frontier.heap);
    free(s.cost_m);
    return run;
}

sim_run sim_shortest_run(const sim_graph *graph, const sim_waypoint *waypoints, size_t count,
                         size_t *unreached) {
    const sim_run run = cheapest_run(graph, waypoints, count, REVERSAL_COST_M, unreached);
    double reversals_m = 0;
    for (size_t i = 1; i < run.count; i++) {
        reversals_m +=
            REVERSAL_COST_M * sim_reverses_between(graph, run.strides[i - 1], run.strides[i]);
    }
    if (reversals_m == 0) {
        return run;
    }
    size_t ignored;
    const sim_run direct = cheapest_run(graph, waypoints, count, INFINITY, &ignored);
    const bool reverse = direct.count == 0 || sim_run_length_m(graph, run) + reversals_m <
                                                  MUCH_SHORTER * sim_run_length_m(graph, direct);
    free(reverse ? direct.strides : run.strides);
    return reverse ? run : direct;
}

bool *sim_reachable_nodes(const sim_graph *graph, const sim_waypoint *from) {
    search s = {graph, REVERSAL_COST_M, .cost_m = SIM_NEW(double, 2 * graph->edge_count)};
    call *calls = first_calls(from);
    sim_arc *previous = spread(&s, from, calls);
    bool *reached = SIM_NEW(bool, graph->linework->point_count);
    for (size_t i = 0; i < from->count; i++) {
        reached[sim_arc_head(graph, from->platforms[i].arc)] = true;
    }
    for (sim_arc arc = 0; arc < 2 * graph->edge_count; arc++) {
        reached[sim_arc_head(graph, arc)] |= previous[arc] != SIM_NO_ARC;
    }
    free(previous);
    free(calls);
    free(s.frontier.heap);
    free(s.cost_m);
    return reached;
}
