#include "sim/rail/route.h"

#include "sim/common/nearby.h"
#include "sim/rail/waypoints.h"

#define SHORTEST_LINE_M 100.0
#define LONGEST_LINE_KM 5000
#define LENGTH_TOLERANCE 1.01 /* lengths on the globe are approximate */
#define MOSTLY_USED 0.9
#define BESIDE_M 40.0 /* a track this near to the route is a part of the same line */
#define NAMESAKES_APART_M 3000.0
#define SWITCH_CLEARANCE_M 50.0 /* between a train that reverses and the switch */

static sim_arc arc_between(const sim_graph *graph, uint32_t from, uint32_t to) {
    const sim_arcs onward = sim_departures(graph, from);
    for (uint32_t i = 0; i < onward.count; i++) {
        if (sim_arc_head(graph, onward.arcs[i]) == to) {
            return onward.arcs[i];
        }
    }
    return SIM_NO_ARC;
}

static sim_run run_along(const sim_graph *graph, const sim_piece *piece) {
    sim_run run = {0};
    for (uint32_t i = piece->first + 1; i < piece->first + piece->count; i++) {
        const sim_arc arc = arc_between(graph, graph->node_of[i - 1], graph->node_of[i]);
        if (arc != SIM_NO_ARC) {
            SIM_APPEND(run.strides, run.count, (sim_stride){arc, 0, 1});
        }
    }
    return run;
}

static bool is_mostly_against_drawing(const sim_graph *graph, sim_run run) {
    double along_m = 0;
    for (const sim_stride *s = run.strides; s != SIM_END(run.strides, run.count); s++) {
        along_m += (s->arc % 2 == 0 ? 1 : -1) * graph->edges[s->arc / 2].length_m;
    }
    return along_m < 0;
}

/* A piece that is as long as any run is ridden as it was drawn, with its reversals. */
static sim_run longest_journey(const sim_graph *graph) {
    sim_run best = sim_longest_run(graph, NULL);
    if (is_mostly_against_drawing(graph, best)) {
        sim_run_reverse(best);
    }
    const bool minor = best.count > 0 && sim_is_minor(graph->edges[best.strides[0].arc / 2].tags);
    double to_beat_m = sim_run_length_m(graph, best) - 1;
    for (size_t i = 0; i < graph->linework->piece_count; i++) {
        const sim_piece *piece = &graph->linework->pieces[i];
        if (piece->tags_only || sim_is_minor(piece->tags) != minor) {
            continue;
        }
        const sim_run drawn = run_along(graph, piece);
        const double length_m = sim_run_length_m(graph, drawn);
        if (length_m > to_beat_m) {
            free(best.strides);
            best = drawn;
            to_beat_m = length_m + 1;
        } else {
            free(drawn.strides);
        }
    }
    return best;
}

/* Goes on from the end of a run, as far as the track does. */
static void extend(const sim_graph *graph, sim_run *run) {
    const sim_stride last = run->strides[run->count - 1];
    const sim_run more =
        sim_longest_run(graph, &(sim_waypoint){&(sim_platform){last.arc, last.to, 0}, 1});
    for (size_t i = 0; i < more.count; i++) {
        SIM_APPEND(run->strides, run->count, more.strides[i]);
    }
    free(more.strides);
}

/* The journey's stations, in order. */
typedef struct itinerary {
    const char *names[SIM_MAX_VIAS + 2];
    sim_waypoint waypoints[SIM_MAX_VIAS + 2];
    size_t count;
} itinerary;

static bool same_platforms(const sim_waypoint *a, const sim_waypoint *b) {
    return a->count == b->count && a->platforms[0].arc == b->platforms[0].arc &&
           a->platforms[0].fraction == b->platforms[0].fraction;
}

static bool add_stop(const sim_graph *graph, const char *name, itinerary *plan, sim_error *error) {
    if (name == NULL) {
        return true;
    }
    const size_t i = plan->count++;
    plan->names[i] = name;
    return sim_find_waypoint(graph, name, &plan->waypoints[i], error) &&
           (i == 0 || !same_platforms(&plan->waypoints[i], &plan->waypoints[i - 1]) ||
            SIM_FAIL(error,
                     "\"%s\" and \"%s\" are one place; choose two stations, or put another between "
                     "them with --via",
                     plan->names[i - 1], name));
}

static bool plan_stops(const sim_graph *graph, const sim_journey *journey, itinerary *plan,
                       sim_error *error) {
    if (journey->via_count > SIM_MAX_VIAS) {
        return SIM_FAIL(error, "--via is given %zu times, past the limit of %d", journey->via_count,
                        SIM_MAX_VIAS);
    }
    bool ok = add_stop(graph, journey->from, plan, error);
    for (size_t i = 0; ok && i < journey->via_count; i++) {
        ok = add_stop(graph, journey->vias[i], plan, error);
    }
    return ok && add_stop(graph, journey->to, plan, error);
}

static bool find_run(const sim_graph *graph, const sim_journey *journey, const itinerary *plan,
                     sim_run *run, sim_error *error) {
    if (plan->count == 0) {
        *run = longest_journey(graph);
        return true;
    }
    size_t unreached = 1;
    *run = plan->count == 1 ? sim_longest_run(graph, &plan->waypoints[0])
                            : sim_shortest_run(graph, plan->waypoints, plan->count, &unreached);
    if (run->count == 0) {
        sim_explain_break(graph, &plan->waypoints[unreached - 1], &plan->names[unreached - 1],
                          error);
        return false;
    }
    if (plan->count == 1 && journey->to != NULL) {
        sim_run_reverse(*run);
        return true;
    }
    if (plan->count > 1 && journey->to == NULL) {
        extend(graph, run);
    }
    if (journey->from == NULL) {
        sim_run_reverse(*run);
        extend(graph, run);
        sim_run_reverse(*run);
    }
    return true;
}

/* Runs on from `arc` for up to `length_m`, keeping to the main line. */
static sim_run run_on(const sim_graph *graph, sim_arc arc, double length_m) {
    sim_run run = {0};
    while (arc != SIM_NO_ARC && length_m > 0 && run.count < graph->edge_count) {
        const double edge_m = graph->edges[arc / 2].length_m;
        SIM_APPEND(run.strides, run.count, (sim_stride){arc, 0, fmin(1, length_m / edge_m)});
        length_m -= edge_m;
        const sim_arcs onward = sim_departures(graph, sim_arc_head(graph, arc));
        sim_arc best = SIM_NO_ARC;
        for (const sim_arc *next = onward.arcs; next != SIM_END(onward.arcs, onward.count);
             next++) {
            if (sim_can_follow(graph, arc, *next) &&
                (best == SIM_NO_ARC || sim_is_minor(graph->edges[best / 2].tags))) {
                best = *next;
            }
        }
        arc = best;
    }
    return run;
}

/* The track beyond a switch on which a train that arrives by `arc` reverses, to leave by `next`. */
static sim_run find_headshunt(const sim_graph *graph, sim_arc arc, sim_arc next, double length_m) {
    const sim_arcs onward = sim_departures(graph, sim_arc_head(graph, arc));
    sim_run best = {0};
    for (const sim_arc *h = onward.arcs; h != SIM_END(onward.arcs, onward.count); h++) {
        if (sim_can_follow(graph, arc, *h) && sim_can_follow(graph, *h ^ 1, next)) {
            const sim_run run = run_on(graph, *h, length_m);
            const bool longer = sim_run_length_m(graph, run) > sim_run_length_m(graph, best) + 1;
            free(longer ? best.strides : run.strides);
            best = longer ? run : best;
        }
    }
    return best;
}

/* The path ends with the vertex at which the stride starts. */
static void add_stride(const sim_graph *graph, sim_stride stride, sim_path *path) {
    if (stride.to > stride.from) {
        path->vertices[path->count - 1].tags = graph->edges[stride.arc / 2].tags;
        const sim_vertex end = {.position = sim_arc_point(graph, stride.arc, stride.to)};
        SIM_APPEND(path->vertices, path->count, end);
    }
}

static void add_reversal(const sim_graph *graph, sim_arc arc, sim_arc next, double headshunt_m,
                         sim_path *path) {
    const sim_run shunt =
        next != (arc ^ 1) ? find_headshunt(graph, arc, next, headshunt_m) : (sim_run){0};
    for (int way = 0; way < 2; way++) {
        for (size_t i = 0; i < shunt.count; i++) {
            add_stride(graph, shunt.strides[i], path);
        }
        path->vertices[path->count - 1].reverses |= way == 0;
        sim_run_reverse(shunt);
    }
    free(shunt.strides);
}

static sim_path path_of(const sim_graph *graph, sim_run run, double headshunt_m) {
    sim_path path = {0};
    for (size_t i = 0; i < run.count; i++) {
        const sim_stride stride = run.strides[i];
        if (i == 0) {
            const sim_vertex start = {.position = sim_arc_point(graph, stride.arc, stride.from)};
            SIM_APPEND(path.vertices, path.count, start);
        } else if (sim_reverses_between(graph, run.strides[i - 1], stride) &&
                   (stride.arc == (run.strides[i - 1].arc ^ 1) ||
                    sim_can_reverse_into(graph, run.strides[i - 1].arc, stride.arc))) {
            add_reversal(graph, run.strides[i - 1].arc, stride.arc, headshunt_m, &path);
        }
        add_stride(graph, stride, &path);
    }
    return path;
}

/* The length of the main lines, less the tracks that only run beside the route. */
static double other_lines_m(const sim_graph *graph, sim_run run) {
    sim_vec3 *middles = SIM_NEW(sim_vec3, graph->edge_count);
    bool *beside = SIM_NEW(bool, graph->edge_count);
    for (sim_arc arc = 0; arc < 2 * graph->edge_count; arc += 2) {
        middles[arc / 2] = sim_arc_point(graph, arc, 0.5);
    }
    const sim_nearby all = sim_nearby_sort(middles, graph->edge_count);
    for (const sim_stride *s = run.strides; s != SIM_END(run.strides, run.count); s++) {
        const sim_vec3 a = sim_arc_point(graph, s->arc, 0);
        const sim_vec3 b = sim_arc_point(graph, s->arc, 1);
        const sim_nearby around =
            sim_nearby_candidates(all, middles[s->arc / 2], sim_distance(a, b) / 2 + BESIDE_M);
        for (size_t i = 0; i < around.count; i++) {
            const sim_vec3 middle = middles[around.entries[i].index];
            const sim_vec3 foot = sim_mix(a, b, sim_nearest_on_segment(a, b, middle));
            beside[around.entries[i].index] |= sim_distance(foot, middle) < BESIDE_M;
        }
    }
    double length_m = 0;
    for (size_t i = 0; i < graph->edge_count; i++) {
        const sim_edge *edge = &graph->edges[i];
        length_m += beside[i] || edge->tags.flags & SIM_TAG_SIDING ? 0 : edge->length_m;
    }
    free(all.entries);
    free(beside);
    free(middles);
    return length_m;
}

static void note_namesakes(const sim_graph *graph, const itinerary *plan, sim_notices *notices) {
    for (size_t i = 0; i < plan->count; i++) {
        const sim_platform *ps = plan->waypoints[i].platforms;
        const sim_vec3 first = sim_arc_point(graph, ps[0].arc, ps[0].fraction);
        for (const sim_platform *p = ps; p < ps + plan->waypoints[i].count; p++) {
            const sim_vec3 other = sim_arc_point(graph, p->arc, p->fraction);
            if (sim_distance(first, other) > NAMESAKES_APART_M) {
                SIM_NOTE(notices,
                         "%s: \"%s\" is at both %s and %s, and the route takes whichever suits it "
                         "best; --via or --line chooses",
                         graph->linework->source, plan->names[i],
                         sim_describe_place(graph->linework->locator, first).text,
                         sim_describe_place(graph->linework->locator, other).text);
                break;
            }
        }
    }
}

static void note_unused_track(const sim_graph *graph, sim_run run, sim_notices *notices) {
    const double used_m = sim_run_length_m(graph, run);
    const double total_m = used_m + other_lines_m(graph, run);
    if (used_m < MOSTLY_USED * total_m) {
        const sim_locator locator = graph->linework->locator;
        const sim_stride *last = &run.strides[run.count - 1];
        SIM_NOTE(notices,
                 "%s: the longest route uses %.1f km of its %.1f km of line, from %s to %s, where "
                 "the track ends or breaks; --from, --to and --line choose another",
                 graph->linework->source, used_m / 1000, total_m / 1000,
                 sim_describe_place(locator, sim_arc_point(graph, run.strides[0].arc, 0)).text,
                 sim_describe_place(locator, sim_arc_point(graph, last->arc, 1)).text);
    }
}

static void note_gaps(const sim_graph *graph, sim_run run, sim_notices *notices) {
    size_t count = 0;
    sim_arc widest = SIM_NO_ARC;
    for (const sim_stride *s = run.strides; s != SIM_END(run.strides, run.count); s++) {
        const sim_edge *edge = &graph->edges[s->arc / 2];
        if (edge->tags.flags & SIM_TAG_GAP) {
            const bool wider = count++ == 0 || edge->length_m > graph->edges[widest / 2].length_m;
            widest = wider ? s->arc : widest;
        }
    }
    if (count > 0) {
        SIM_NOTE(
            notices,
            "%s: the route runs straight across %zu gap%s in the line, of up to %.0f m, at %s",
            graph->linework->source, count, count > 1 ? "s" : "", graph->edges[widest / 2].length_m,
            sim_describe_place(graph->linework->locator, sim_arc_point(graph, widest, 0)).text);
    }
}

/* Track that gives no gauge has that of the track before it, or else of the first that does. */
static void settle_gauge(const sim_linework *linework, sim_path *path, sim_notices *notices) {
    uint16_t gauge_mm = 0;
    bool noted = false;
    for (size_t i = 0; i < path->count && gauge_mm == 0; i++) {
        gauge_mm = path->vertices[i].tags.gauge_mm;
    }
    for (sim_vertex *v = path->vertices; v != SIM_END(path->vertices, path->count); v++) {
        if (!noted && !sim_gauges_agree(gauge_mm, v->tags.gauge_mm)) {
            noted = true;
            SIM_NOTE(notices,
                     "%s: the gauge changes from %d to %d mm at %s, and the train runs on; --from, "
                     "--to and --line keep to one railway",
                     linework->source, gauge_mm, v->tags.gauge_mm,
                     sim_describe_place(linework->locator, v->position).text);
        }
        gauge_mm = v->tags.gauge_mm = v->tags.gauge_mm != 0 ? v->tags.gauge_mm : gauge_mm;
    }
}

static bool check_length(const sim_linework *linework, double length_m, sim_error *error) {
    if (length_m > LONGEST_LINE_KM * 1000 * LENGTH_TOLERANCE) {
        return SIM_FAIL(error,
                        "%s: the route is %.0f km long, past the limit of %d km; look for a "
                        "stray point, or choose a part with --from and --to",
                        linework->source, length_m / 1000, LONGEST_LINE_KM);
    }
    return length_m >= SHORTEST_LINE_M ||
           SIM_FAIL(error, "%s: the route is only %.0f m long; it needs at least %.0f m",
                    linework->source, length_m, SHORTEST_LINE_M);
}

static bool plan_run(const sim_graph *graph, const sim_journey *journey, sim_run *run,
                     sim_notices *notices, sim_error *error) {
    itinerary plan = {0};
    *run = (sim_run){0};
    const bool ok =
        plan_stops(graph, journey, &plan, error) && find_run(graph, journey, &plan, run, error);
    if (ok && notices != NULL) {
        note_namesakes(graph, &plan, notices);
    }
    for (size_t i = 0; i < plan.count; i++) {
        free(plan.waypoints[i].platforms);
    }
    return ok;
}

bool sim_find_run(const sim_graph *graph, const sim_journey *journey, sim_run *run,
                  sim_error *error) {
    return plan_run(graph, journey, run, NULL, error);
}

bool sim_find_route(const sim_graph *graph, const sim_journey *journey, sim_path *path,
                    sim_notices *notices, sim_error *error) {
    sim_run run = {0};
    const bool ok = plan_run(graph, journey, &run, notices, error) &&
                    check_length(graph->linework, sim_run_length_m(graph, run), error);
    *path = (sim_path){0};
    if (ok) {
        *path = path_of(graph, run, sim_journey_train_m(journey) + SWITCH_CLEARANCE_M);
        settle_gauge(graph->linework, path, notices);
        note_gaps(graph, run, notices);
        if (!sim_journey_names_stations(journey)) {
            note_unused_track(graph, run, notices);
        }
    }
    free(run.strides);
    return ok;
}
