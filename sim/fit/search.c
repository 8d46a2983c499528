#include "sim/fit/search.h"

#include "sim/common/memory.h"

#define NO_ARC UINT32_MAX
#define SIDING_COST 20.0
/* Weaving through passing loops makes a run a little longer, but no better. */
#define WORTHWHILE_GAIN 1.02

enum { EXHAUSTIVE_STEPS = 3000000 };

typedef struct queued {
    double cost_m;
    sim_arc arc, previous;
} queued;

typedef struct label {
    uint32_t sweep; /* the last one to reach the arc; 0 if none has */
    sim_arc previous;
} label;

/* Dijkstra's algorithm over arcs, since where a train can go depends on how it arrived. */
typedef struct search {
    const sim_network *network;
    double siding_cost; /* for each metre; INFINITY closes the sidings */
    uint32_t sweep;
    label *labels;
    queued *heap;
    size_t queued_count;
} search;

static double arc_cost_m(const search *s, sim_arc arc) {
    const sim_edge *edge = &s->network->edges[arc / 2];
    return edge->length_m * (edge->minor ? s->siding_cost : 1);
}

static void push(search *s, double cost_m, sim_arc arc, sim_arc previous) {
    const queued item = {cost_m + arc_cost_m(s, arc), arc, previous};
    if (!isfinite(item.cost_m)) {
        return;
    }
    size_t at = SIM_APPEND(s->heap, s->queued_count, item);
    for (; at > 0 && s->heap[(at - 1) / 2].cost_m > item.cost_m; at = (at - 1) / 2) {
        s->heap[at] = s->heap[(at - 1) / 2];
    }
    s->heap[at] = item;
}

static queued pop(search *s) {
    const queued top = s->heap[0];
    const queued last = s->heap[--s->queued_count];
    size_t at = 0;
    for (size_t child = 1; child < s->queued_count; at = child, child = 2 * child + 1) {
        child += child + 1 < s->queued_count && s->heap[child + 1].cost_m < s->heap[child].cost_m;
        if (s->heap[child].cost_m >= last.cost_m) {
            break;
        }
        s->heap[at] = s->heap[child];
    }
    s->heap[at] = last;
    return top;
}

/* Spreads from the queued arcs. Returns the cheapest finish or, with no `finish_m`, the farthest
 * arc, in which case no edge is used in both directions. */
static queued sweep(search *s, const double *finish_m) {
    const sim_network *n = s->network;
    queued best = {finish_m != NULL ? INFINITY : 0, NO_ARC, NO_ARC};
    s->sweep++;
    while (s->queued_count > 0) {
        const queued item = pop(s);
        const bool returning = finish_m == NULL && item.previous != NO_ARC &&
                               s->labels[item.arc ^ 1].sweep == s->sweep;
        if (s->labels[item.arc].sweep == s->sweep || returning) {
            continue;
        }
        s->labels[item.arc] = (label){s->sweep, item.previous};
        if (finish_m == NULL) {
            best = item;
        } else if (item.cost_m + finish_m[item.arc] < best.cost_m) {
            best = (queued){item.cost_m + finish_m[item.arc], item.arc, item.previous};
        }
        const uint32_t node = sim_arc_head(n, item.arc);
        for (uint32_t i = n->first_departure[node]; i < n->first_departure[node + 1]; i++) {
            if (sim_network_can_follow(n, item.arc, n->departures[i])) {
                push(s, item.cost_m, n->departures[i], item.arc);
            }
        }
    }
    return best;
}

static sim_run trace_back(const search *s, sim_arc last) {
    sim_run run = {0};
    for (sim_arc arc = last; arc != NO_ARC; arc = s->labels[arc].previous) {
        run.count++;
    }
    run.arcs = SIM_NEW(sim_arc, run.count);
    for (size_t i = run.count; i-- > 0; last = s->labels[last].previous) {
        run.arcs[i] = last;
    }
    return run;
}

static search begin_search(const sim_network *network, double siding_cost, const double *start_m) {
    search s = {.network = network,
                .siding_cost = siding_cost,
                .labels = SIM_NEW(label, 2 * network->edge_count)};
    for (sim_arc arc = 0; start_m != NULL && arc < 2 * network->edge_count; arc++) {
        push(&s, start_m[arc], arc, NO_ARC);
    }
    return s;
}

static void end_search(search *s) {
    free(s->heap);
    free(s->labels);
}

sim_run sim_shortest_run(const sim_network *network, const double *start_m,
                         const double *finish_m) {
    search s = begin_search(network, SIDING_COST, start_m);
    const sim_run run = trace_back(&s, sweep(&s, finish_m).arc);
    end_search(&s);
    return run;
}

static double run_length_m(const sim_network *network, sim_run run) {
    double length_m = 0;
    for (size_t i = 0; i < run.count; i++) {
        length_m += network->edges[run.arcs[i] / 2].length_m;
    }
    return length_m;
}

/* In each connected part, goes as far as possible and then as far as possible back again. */
static sim_run sweep_every_part(search *s) {
    sim_run best = {0};
    double best_m = 0;
    for (sim_arc arc = 0; arc < 2 * s->network->edge_count; arc += 2) {
        if (s->labels[arc].sweep > 0 || s->labels[arc + 1].sweep > 0 ||
            !isfinite(arc_cost_m(s, arc))) {
            continue;
        }
        push(s, 0, arc, NO_ARC);
        push(s, 0, sweep(s, NULL).arc ^ 1, NO_ARC);
        const queued farthest = sweep(s, NULL);
        if (farthest.cost_m > best_m) {
            free(best.arcs);
            best = trace_back(s, farthest.arc);
            best_m = farthest.cost_m;
        }
    }
    return best;
}

typedef struct step {
    sim_arc arc;
    uint32_t next_departure;
    double length_m;
} step;

/* A depth-first walk over every run that visits no node twice. */
typedef struct walk {
    const search *search;
    step *steps;
    bool *visited;
    long budget;
    sim_run best;
    double to_beat_m;
} walk;

static void enter(walk *w, size_t depth, sim_arc arc) {
    const sim_network *n = w->search->network;
    const double before_m = depth > 0 ? w->steps[depth - 1].length_m : 0;
    w->steps[depth] = (step){arc, n->first_departure[sim_arc_head(n, arc)],
                             before_m + n->edges[arc / 2].length_m};
    w->visited[sim_arc_head(n, arc)] = true;
}

static void keep_if_longest(walk *w, size_t depth) {
    if (w->steps[depth - 1].length_m <= w->to_beat_m) {
        return;
    }
    w->to_beat_m = w->steps[depth - 1].length_m * WORTHWHILE_GAIN;
    free(w->best.arcs);
    w->best = (sim_run){SIM_NEW(sim_arc, depth), depth};
    for (size_t i = 0; i < depth; i++) {
        w->best.arcs[i] = w->steps[i].arc;
    }
}

static void walk_from(walk *w, sim_arc first) {
    const sim_network *n = w->search->network;
    w->visited[sim_arc_tail(n, first)] = true;
    enter(w, 0, first);
    for (size_t depth = 1; depth > 0 && w->budget > 0; w->budget--) {
        step *at = &w->steps[depth - 1];
        const uint32_t node = sim_arc_head(n, at->arc);
        if (at->next_departure == n->first_departure[node + 1]) {
            keep_if_longest(w, depth--);
            w->visited[node] = false;
            continue;
        }
        const sim_arc next = n->departures[at->next_departure++];
        if (!w->visited[sim_arc_head(n, next)] && isfinite(arc_cost_m(w->search, next)) &&
            sim_network_can_follow(n, at->arc, next)) {
            enter(w, depth++, next);
        }
    }
    w->visited[sim_arc_tail(n, first)] = false;
}

/* No open track leads into the arc. */
static bool is_dead_end(const search *s, sim_arc arc) {
    const sim_network *n = s->network;
    const uint32_t node = sim_arc_tail(n, arc);
    for (uint32_t i = n->first_departure[node]; i < n->first_departure[node + 1]; i++) {
        if (isfinite(arc_cost_m(s, n->departures[i])) &&
            sim_network_can_follow(n, arc ^ 1, n->departures[i])) {
            return false;
        }
    }
    return true;
}

/* Sweeps find only direct runs. This looks for a longer one that goes the long way round. */
static sim_run improve(const search *s, sim_run run, const double *start_m) {
    const sim_network *n = s->network;
    walk w = {
        .search = s,
        .steps = SIM_NEW(step, n->edge_count),
        .visited = SIM_NEW(bool, n->linework->point_count),
        .budget = EXHAUSTIVE_STEPS,
        .best = run,
        .to_beat_m = run_length_m(n, run) * WORTHWHILE_GAIN,
    };
    for (sim_arc arc = 0; arc < 2 * n->edge_count && w.budget > 0; arc++) {
        const bool starts = start_m != NULL ? run.count > 0 && arc / 2 == run.arcs[0] / 2
                                            : isfinite(arc_cost_m(s, arc)) && is_dead_end(s, arc);
        if (starts) {
            walk_from(&w, arc);
        }
    }
    free(w.visited);
    free(w.steps);
    return w.best;
}

static sim_run longest_run(const sim_network *network, const double *start_m, double siding_cost) {
    search s = begin_search(network, siding_cost, start_m);
    const sim_run direct =
        start_m != NULL ? trace_back(&s, sweep(&s, NULL).arc) : sweep_every_part(&s);
    const sim_run run = improve(&s, direct, start_m);
    end_search(&s);
    return run;
}

sim_run sim_longest_run(const sim_network *network, const double *start_m) {
    const sim_run run = longest_run(network, start_m, INFINITY);
    if (run.count > 0) {
        return run;
    }
    free(run.arcs);
    return longest_run(network, start_m, 1);
}
