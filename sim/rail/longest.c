/* The longest run: sweeps find the longest direct one, and a bounded walk looks for a longer. */
#include "sim/common/memory.h"
#include "sim/rail/frontier.h"
#include "sim/rail/search.h"

/* Weaving through passing loops makes a run a little longer, but no better. */
#define WORTHWHILE_GAIN 1.02

enum { EXHAUSTIVE_STEPS = 3000000 };

typedef struct label {
    uint32_t sweep; /* the last one to reach the arc; 0 if none has */
    sim_arc previous;
} label;

typedef struct search {
    const sim_graph *graph;
    const sim_waypoint *from; /* or NULL */
    bool sidings_open;
    uint32_t sweep;
    label *labels;
    sim_frontier frontier;
} search;

static bool is_open(const search *s, sim_arc arc) {
    return s->sidings_open || !sim_is_minor(s->graph->edges[arc / 2].tags);
}

static void push(search *s, double cost_m, sim_arc arc, sim_arc previous) {
    if (is_open(s, arc)) {
        const double length_m = s->graph->edges[arc / 2].length_m;
        sim_frontier_push(&s->frontier, (sim_arrival){cost_m + length_m, arc, previous});
    }
}

/* Spreads from the queued arcs, using no edge in both directions. Returns the farthest. */
static sim_arrival sweep(search *s) {
    sim_arrival farthest = {0, SIM_NO_ARC, SIM_NO_ARC};
    s->sweep++;
    while (s->frontier.count > 0) {
        const sim_arrival at = sim_frontier_pop(&s->frontier);
        const bool returning = at.previous != SIM_NO_ARC && s->labels[at.arc ^ 1].sweep == s->sweep;
        if (s->labels[at.arc].sweep == s->sweep || returning) {
            continue;
        }
        s->labels[at.arc] = (label){s->sweep, at.previous};
        farthest = at;
        const sim_arcs onward = sim_departures(s->graph, sim_arc_head(s->graph, at.arc));
        for (uint32_t i = 0; i < onward.count; i++) {
            if (sim_can_follow(s->graph, at.arc, onward.arcs[i])) {
                push(s, at.cost_m, onward.arcs[i], at.arc);
            }
        }
    }
    return farthest;
}

static sim_run trace_back(const search *s, sim_arc last) {
    sim_run run = {0};
    for (sim_arc arc = last; arc != SIM_NO_ARC; arc = s->labels[arc].previous) {
        SIM_APPEND(run.strides, run.count, (sim_stride){arc ^ 1, 0, 1});
    }
    sim_run_reverse(run);
    return run;
}

/* In each connected part, goes as far as possible and then as far as possible back again. */
static sim_run sweep_every_part(search *s) {
    sim_run best = {0};
    double best_m = 0;
    for (sim_arc arc = 0; arc < 2 * s->graph->edge_count; arc += 2) {
        if (s->labels[arc].sweep > 0 || s->labels[arc + 1].sweep > 0 || !is_open(s, arc)) {
            continue;
        }
        push(s, 0, arc, SIM_NO_ARC);
        push(s, 0, sweep(s).arc ^ 1, SIM_NO_ARC);
        const sim_arrival farthest = sweep(s);
        if (farthest.cost_m > best_m) {
            free(best.strides);
            best = trace_back(s, farthest.arc);
            best_m = farthest.cost_m;
        }
    }
    return best;
}

static sim_run sweep_from_platforms(search *s) {
    for (const sim_platform *p = s->from->platforms;
         p != SIM_END(s->from->platforms, s->from->count); p++) {
        const double unused_m = p->fraction * s->graph->edges[p->arc / 2].length_m;
        push(s, SIM_WALK_COST * p->walk_m - unused_m, p->arc, SIM_NO_ARC);
    }
    return trace_back(s, sweep(s).arc);
}

/* The platform on an arc, or NULL. */
static const sim_platform *platform_on(const sim_waypoint *waypoint, sim_arc arc) {
    for (size_t i = 0; i < waypoint->count; i++) {
        if (waypoint->platforms[i].arc == arc) {
            return &waypoint->platforms[i];
        }
    }
    return NULL;
}

typedef struct step {
    sim_arc arc;
    uint32_t tried; /* of the departures from its head */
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
    const sim_graph *graph = w->search->graph;
    const double before_m = depth > 0 ? w->steps[depth - 1].length_m : 0;
    w->steps[depth] = (step){arc, 0, before_m + graph->edges[arc / 2].length_m};
    w->visited[sim_arc_head(graph, arc)] = true;
}

static void keep_if_longest(walk *w, size_t depth) {
    if (w->steps[depth - 1].length_m <= w->to_beat_m) {
        return;
    }
    w->to_beat_m = w->steps[depth - 1].length_m * WORTHWHILE_GAIN;
    free(w->best.strides);
    w->best = (sim_run){0};
    for (size_t i = 0; i < depth; i++) {
        SIM_APPEND(w->best.strides, w->best.count, (sim_stride){w->steps[i].arc, 0, 1});
    }
}

static void walk_from(walk *w, sim_arc first) {
    const sim_graph *graph = w->search->graph;
    w->visited[sim_arc_tail(graph, first)] = true;
    enter(w, 0, first);
    for (size_t depth = 1; depth > 0 && w->budget > 0; w->budget--) {
        step *at = &w->steps[depth - 1];
        const uint32_t node = sim_arc_head(graph, at->arc);
        const sim_arcs onward = sim_departures(graph, node);
        if (at->tried == onward.count) {
            keep_if_longest(w, depth--);
            w->visited[node] = false;
            continue;
        }
        const sim_arc next = onward.arcs[at->tried++];
        if (!w->visited[sim_arc_head(graph, next)] && is_open(w->search, next) &&
            sim_can_follow(graph, at->arc, next)) {
            enter(w, depth++, next);
        }
    }
    w->visited[sim_arc_tail(graph, first)] = false;
}

/* No open track leads into the arc. */
static bool is_dead_end(const search *s, sim_arc arc) {
    const sim_arcs behind = sim_departures(s->graph, sim_arc_tail(s->graph, arc));
    for (uint32_t i = 0; i < behind.count; i++) {
        if (is_open(s, behind.arcs[i]) && sim_can_follow(s->graph, arc ^ 1, behind.arcs[i])) {
            return false;
        }
    }
    return true;
}

/* Sweeps find only direct runs. This looks for a longer one that goes the long way round. */
static sim_run improve(const search *s, sim_run run) {
    const sim_graph *graph = s->graph;
    const sim_arc first = run.strides[0].arc;
    walk w = {
        .search = s,
        .steps = SIM_NEW(step, graph->edge_count),
        .visited = SIM_NEW(bool, graph->linework->point_count),
        .budget = EXHAUSTIVE_STEPS,
        .best = run,
        .to_beat_m = sim_run_length_m(graph, run) * WORTHWHILE_GAIN,
    };
    for (sim_arc arc = 0; arc < 2 * graph->edge_count && w.budget > 0; arc++) {
        if (s->from != NULL ? arc / 2 == first / 2 && platform_on(s->from, arc) != NULL
                            : is_open(s, arc) && is_dead_end(s, arc)) {
            walk_from(&w, arc);
        }
    }
    free(w.visited);
    free(w.steps);
    return w.best;
}

static sim_run longest_run(const sim_graph *graph, const sim_waypoint *from, bool sidings_open) {
    search s = {graph, from, sidings_open, .labels = SIM_NEW(label, 2 * graph->edge_count)};
    sim_run run = from != NULL ? sweep_from_platforms(&s) : sweep_every_part(&s);
    free(s.frontier.heap);
    free(s.labels);
    if (run.count > 0) {
        run = improve(&s, run);
        const sim_platform *start = from != NULL ? platform_on(from, run.strides[0].arc) : NULL;
        run.strides[0].from = start != NULL ? start->fraction : 0;
    }
    return run;
}

sim_run sim_longest_run(const sim_graph *graph, const sim_waypoint *from) {
    const sim_run run = longest_run(graph, from, false);
    return run.count > 0 ? run : longest_run(graph, from, true);
}
