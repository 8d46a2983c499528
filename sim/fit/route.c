#include "sim/fit/route.h"

#include "sim/fit/search.h"

#include <strings.h>

/* For each metre between a station and the track, so that the nearest track is used if it can be.
 */
#define WALK_COST 10.0
#define SHORTEST_LINE_M 100.0
#define LONGEST_LINE_KM 5000
#define LENGTH_TOLERANCE 1.01 /* lengths on the globe are approximate */
#define MOSTLY_USED 0.9

/* Where a station lies beside an arc. */
typedef struct platform {
    double fraction; /* of the way along the arc */
    double walk_m;
} platform;

/* One end of the route. The same name may mark several points. */
typedef struct terminal {
    const char *name; /* NULL if the end is free */
    sim_vec3 *points;
    size_t point_count;
    double *cost_m; /* for each arc, as the searches take it */
} terminal;

static platform find_platform(const sim_network *network, const terminal *end, sim_arc arc) {
    const sim_vec3 a = network->linework->points[sim_arc_tail(network, arc)];
    const sim_vec3 b = network->linework->points[sim_arc_head(network, arc)];
    platform best = {.walk_m = INFINITY};
    for (size_t i = 0; i < end->point_count; i++) {
        const double t = sim_nearest_on_segment(a, b, end->points[i]);
        const double walk_m = geo_globe_arc_m(sim_mix(a, b, t), end->points[i]);
        if (walk_m <= SIM_STATION_REACH_M && walk_m < best.walk_m) {
            best = (platform){t, walk_m};
        }
    }
    return best;
}

static bool locate_terminal(const sim_network *network, terminal *end, bool is_start,
                            sim_error *error) {
    const geo_linework *linework = network->linework;
    if (end->name == NULL) {
        return true;
    }
    for (size_t i = 0; i < linework->station_count; i++) {
        if (strcasecmp(linework->stations[i].name, end->name) == 0) {
            SIM_APPEND(end->points, end->point_count, linework->stations[i].point);
        }
    }
    end->cost_m = SIM_NEW(double, 2 * network->edge_count);
    bool found = false;
    for (sim_arc arc = 0; arc < 2 * network->edge_count; arc++) {
        const platform p = find_platform(network, end, arc);
        const double unused = is_start ? p.fraction : 1 - p.fraction;
        end->cost_m[arc] = WALK_COST * p.walk_m - unused * network->edges[arc / 2].length_m;
        found = found || isfinite(p.walk_m);
    }
    return found || SIM_FAIL(error,
                             "%s: no station beside the line is named \"%s\"; --list prints "
                             "the names",
                             linework->source, end->name);
}

static void reverse_run(sim_run run) {
    for (size_t i = 0; i < (run.count + 1) / 2; i++) {
        const sim_arc first = run.arcs[i];
        run.arcs[i] = run.arcs[run.count - 1 - i] ^ 1;
        run.arcs[run.count - 1 - i] = first ^ 1;
    }
}

static bool is_mostly_against_drawing(const sim_network *network, sim_run run) {
    double along_m = 0;
    for (size_t i = 0; i < run.count; i++) {
        along_m += (run.arcs[i] % 2 == 0 ? 1 : -1) * network->edges[run.arcs[i] / 2].length_m;
    }
    return along_m < 0;
}

static sim_run find_run(const sim_network *network, const terminal *from, const terminal *to) {
    if (from->name != NULL && to->name != NULL) {
        return sim_shortest_run(network, from->cost_m, to->cost_m);
    }
    const sim_run run = sim_longest_run(network, to->name != NULL ? to->cost_m : from->cost_m);
    if (to->name != NULL || (from->name == NULL && is_mostly_against_drawing(network, run))) {
        reverse_run(run);
    }
    return run;
}

static sim_vec3 point_on_arc(const sim_network *network, sim_arc arc, double fraction) {
    return sim_mix(network->linework->points[sim_arc_tail(network, arc)],
                   network->linework->points[sim_arc_head(network, arc)], fraction);
}

/* The run's vertices, cut off at the stations that were named. */
static sim_path path_of(const sim_network *network, sim_run run, const terminal *from,
                        const terminal *to) {
    const sim_path path = {SIM_NEW(sim_vertex, run.count + 1), run.count + 1};
    for (size_t i = 0; i < run.count; i++) {
        const double start = i == 0 ? find_platform(network, from, run.arcs[0]).fraction : 0;
        path.vertices[i] = (sim_vertex){point_on_arc(network, run.arcs[i], start),
                                        network->edges[run.arcs[i] / 2].tags};
    }
    const sim_arc last = run.arcs[run.count - 1];
    const double end = to->name != NULL ? find_platform(network, to, last).fraction : 1;
    path.vertices[run.count].position = point_on_arc(network, last, end);
    return path;
}

static double length_on_globe_m(const sim_path *path) {
    double length_m = 0;
    for (size_t i = 1; i < path->count; i++) {
        length_m += geo_globe_arc_m(path->vertices[i - 1].position, path->vertices[i].position);
    }
    return length_m;
}

static size_t farthest_vertex(const sim_path *path) {
    const sim_vertex *v = path->vertices;
    size_t farthest = 0;
    for (size_t i = 1; i < path->count; i++) {
        if (sim_distance(v[0].position, v[i].position) >
            sim_distance(v[0].position, v[farthest].position)) {
            farthest = i;
        }
    }
    return farthest;
}

static sim_path one_way_path(const sim_network *network, sim_run run, const terminal *from,
                             const terminal *to) {
    sim_path path = path_of(network, run, from, to);
    sim_path_remove_spikes(&path);
    if (sim_path_length_m(&path) < SHORTEST_LINE_M) { /* a return trip is all one spike */
        free(path.vertices);
        path = path_of(network, run, from, to);
        path.count = farthest_vertex(&path) + 1;
        sim_path_remove_spikes(&path);
    }
    return path;
}

static void note_unused_track(const sim_network *network, double used_m, sim_notices *notices) {
    double total_m = 0;
    for (size_t i = 0; i < network->edge_count; i++) {
        total_m += network->edges[i].minor ? 0 : network->edges[i].length_m;
    }
    if (used_m < MOSTLY_USED * total_m) {
        SIM_NOTE(notices,
                 "%s: the longest route uses %.1f km of its %.1f km of line; --from and "
                 "--to choose another",
                 network->linework->source, used_m / 1000, total_m / 1000);
    }
}

static bool check_length(const geo_linework *linework, double length_m, sim_error *error) {
    if (length_m > LONGEST_LINE_KM * 1000 * LENGTH_TOLERANCE) {
        return SIM_FAIL(error,
                        "%s: the route is %.0f km long, past the limit of %d km; look for a "
                        "stray point, or choose a part with --from and --to",
                        linework->source, length_m / 1000, LONGEST_LINE_KM);
    }
    return length_m >= SHORTEST_LINE_M ||
           SIM_FAIL(error,
                    "%s: the route runs only %.0f m without turning back; it needs at least "
                    "%.0f m in one direction",
                    linework->source, length_m, SHORTEST_LINE_M);
}

static bool follow(const sim_network *network, const terminal *from, const terminal *to,
                   sim_path *path, sim_notices *notices, sim_error *error) {
    const sim_run run = find_run(network, from, to);
    const bool unconnected = run.count == 0 && from->name != NULL && to->name != NULL;
    if (run.count > 0) {
        *path = one_way_path(network, run, from, to);
    }
    if (from->name == NULL && to->name == NULL) {
        note_unused_track(network, length_on_globe_m(path), notices);
    }
    free(run.arcs);
    if (unconnected) {
        return SIM_FAIL(error,
                        "%s: no track leads from \"%s\" to \"%s\" without a gap or a "
                        "reversal; choose other stations from --list",
                        network->linework->source, from->name, to->name);
    }
    return check_length(network->linework, length_on_globe_m(path), error);
}

bool sim_choose_route(const geo_linework *linework, const char *from, const char *to,
                      sim_path *path, sim_notices *notices, sim_error *error) {
    *path = (sim_path){0};
    if (from != NULL && to != NULL && strcasecmp(from, to) == 0) {
        return SIM_FAIL(error, "--from and --to both name \"%s\"; choose two stations", from);
    }
    sim_network network = sim_network_build(linework);
    terminal ends[2] = {{.name = from}, {.name = to}};
    /* With only a destination, the search starts there and the run is turned round. */
    const bool ok = locate_terminal(&network, &ends[0], true, error) &&
                    locate_terminal(&network, &ends[1], from == NULL, error) &&
                    follow(&network, &ends[0], &ends[1], path, notices, error);
    for (int i = 0; i < 2; i++) {
        free(ends[i].cost_m);
        free(ends[i].points);
    }
    sim_network_free(&network);
    return ok;
}
