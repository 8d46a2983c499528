#include "sim/rail/waypoints.h"

#include "sim/common/memory.h"
#include "sim/common/names.h"
#include "sim/common/nearby.h"

#include <errno.h>
#include <string.h>

#define SAME_STATION_M 1000.0
/* A track that is this much farther from a station than its nearest is another line's. */
#define STATION_WIDTH_M 200.0
#define ON_TRACK_M 0.1
#define WIDEST_BREAK_M 2000.0 /* that is looked for at every loose end */

typedef struct site_list {
    uint32_t *indices;
    size_t count;
} site_list;

static bool is_served(const sim_graph *graph, size_t site) {
    return isfinite(graph->services[site].offset_m);
}

/* The sites of that name: those spelled exactly so, if any is. */
static site_list find_sites(const sim_graph *graph, const char *name, sim_name_search *search) {
    const sim_site *sites = graph->linework->sites;
    site_list found = {0};
    for (int exact = 1; exact >= 0 && found.count == 0; exact--) {
        for (uint32_t i = 0; i < graph->linework->site_count; i++) {
            if (exact ? strcmp(sites[i].name, name) == 0 && is_served(graph, i)
                      : sim_name_matches(search, sites[i].name) ||
                            sim_name_matches(search, sites[i].name_en)) {
                SIM_APPEND(found.indices, found.count, i);
            }
        }
    }
    return found;
}

/* A station's own point stands for its stopping places. */
static bool yields(const sim_graph *graph, uint32_t site, site_list namesakes) {
    const sim_site *sites = graph->linework->sites;
    for (size_t i = 0; sites[site].secondary && i < namesakes.count; i++) {
        const uint32_t other = namesakes.indices[i];
        if (!sites[other].secondary && is_served(graph, other) &&
            graph->services[other].mode == graph->services[site].mode &&
            sim_distance(sites[other].point, sites[site].point) < SAME_STATION_M) {
            return true;
        }
    }
    return false;
}

static void add_platforms(const sim_graph *graph, uint32_t site, sim_waypoint *waypoint) {
    const sim_vec3 point = graph->linework->sites[site].point;
    const sim_service service = graph->services[site];
    const double width_m = graph->linework->sites[site].on_track ? ON_TRACK_M : STATION_WIDTH_M;
    const double reach_m = fmin(SIM_STATION_REACH_M, service.offset_m + width_m);
    for (sim_arc arc = 0; arc < 2 * graph->edge_count; arc += 2) {
        const double t = sim_nearest_on_segment(sim_arc_point(graph, arc, 0),
                                                sim_arc_point(graph, arc, 1), point);
        const double walk_m = sim_distance(sim_arc_point(graph, arc, t), point);
        if (walk_m <= reach_m && sim_modes_agree(graph->edges[arc / 2].tags.mode, service.mode)) {
            SIM_APPEND(waypoint->platforms, waypoint->count, (sim_platform){arc, t, walk_m});
            SIM_APPEND(waypoint->platforms, waypoint->count,
                       (sim_platform){arc + 1, 1 - t, walk_m});
        }
    }
}

/* Two places whose names differ only in case or accents. */
static bool check_one_station(const sim_graph *graph, const char *name, site_list found,
                              sim_error *error) {
    const sim_site *first = NULL;
    for (size_t i = 0; i < found.count; i++) {
        const sim_site *site = &graph->linework->sites[found.indices[i]];
        if (!is_served(graph, found.indices[i])) {
            continue;
        }
        first = first != NULL ? first : site;
        if (strcmp(site->name, first->name) != 0 &&
            sim_distance(site->point, first->point) > SAME_STATION_M) {
            return SIM_FAIL(error, "%s: \"%s\" could be \"%s\" or \"%s\"; spell it as one of those",
                            graph->linework->source, name, first->name, site->name);
        }
    }
    return true;
}

bool sim_find_waypoint(const sim_graph *graph, const char *name, sim_waypoint *waypoint,
                       sim_error *error) {
    const sim_linework *linework = graph->linework;
    sim_name_search *search = sim_name_search_begin(name);
    const site_list found = find_sites(graph, name, search);
    *waypoint = (sim_waypoint){0};
    for (size_t i = 0; i < found.count; i++) {
        if (is_served(graph, found.indices[i]) && !yields(graph, found.indices[i], found)) {
            add_platforms(graph, found.indices[i], waypoint);
        }
    }
    if (found.count == 0) {
        sim_error_set(error, "%s: no station is named \"%s\"%s; --list prints the names",
                      linework->source, name, sim_name_suggestion(search));
    } else if (waypoint->count == 0) {
        const sim_site *site = &linework->sites[found.indices[0]];
        sim_error_set(error,
                      "%s: \"%s\", at %s, is on another line: no track of its kind comes within "
                      "%.0f m of it; --list prints the stations that have one",
                      linework->source, site->name,
                      sim_describe_place(linework->locator, site->point).text, SIM_STATION_REACH_M);
    }
    const bool ok = waypoint->count > 0 && check_one_station(graph, name, found, error);
    free(found.indices);
    sim_name_search_end(search);
    return ok;
}

/* Where two parts of the graph come nearest. */
typedef struct gap {
    sim_vec3 sides[2];
    double width_m;
} gap;

/* Narrows the gap if the part on `side` has a point nearer than that to `from`. */
static void look_across(const sim_graph *graph, sim_vec3 from, const bool *part, int side, gap *g) {
    for (sim_arc arc = 0; arc < 2 * graph->edge_count; arc += 2) {
        if (part[sim_arc_tail(graph, arc)] && part[sim_arc_head(graph, arc)]) {
            const double t = sim_nearest_on_segment(sim_arc_point(graph, arc, 0),
                                                    sim_arc_point(graph, arc, 1), from);
            const sim_vec3 to = sim_arc_point(graph, arc, t);
            if (sim_distance(from, to) < g->width_m) {
                g->sides[side] = to;
                g->sides[!side] = from;
                g->width_m = sim_distance(from, to);
            }
        }
    }
}

/* A break is most often at a loose end, or at a node that both parts reach. */
static void look_from_loose_ends(const sim_graph *graph, bool *const parts[2], gap *g) {
    const sim_vec3 *points = graph->linework->points;
    const sim_nearby all = sim_nearby_sort(points, graph->linework->point_count);
    for (uint32_t node = 0; node < all.count; node++) {
        const int side = parts[1][node];
        if (!parts[side][node] || (sim_departures(graph, node).count != 1 && !parts[!side][node])) {
            continue;
        }
        const sim_nearby near =
            sim_nearby_candidates(all, points[node], fmin(g->width_m, WIDEST_BREAK_M));
        for (const sim_nearby_entry *e = near.entries; e != SIM_END(near.entries, near.count);
             e++) {
            const double width_m = sim_distance(points[node], points[e->index]);
            if (parts[!side][e->index] && width_m < g->width_m) {
                g->sides[side] = points[node];
                g->sides[!side] = points[e->index];
                g->width_m = width_m;
            }
        }
    }
    free(all.entries);
}

static gap find_gap(const sim_graph *graph, const sim_waypoint ends[2]) {
    bool *const parts[2] = {sim_reachable_nodes(graph, &ends[0]),
                            sim_reachable_nodes(graph, &ends[1])};
    gap g = {.width_m = INFINITY};
    g.sides[1] = sim_arc_point(graph, ends[1].platforms[0].arc, ends[1].platforms[0].fraction);
    for (int round = 0; round < 16; round++) {
        if (round == 8) {
            look_from_loose_ends(graph, parts, &g);
        }
        look_across(graph, g.sides[!(round % 2)], parts[round % 2], round % 2, &g);
    }
    free(parts[0]);
    free(parts[1]);
    return g;
}

static const char *mode_near(const sim_graph *graph, const sim_waypoint *waypoint) {
    static const char *const NAMES[] = {"",
                                        "",
                                        " (a light railway)",
                                        " (a subway)",
                                        " (a tramway)",
                                        " (a monorail)",
                                        " (a funicular)",
                                        " (a miniature railway)"};
    return NAMES[graph->edges[waypoint->platforms[0].arc / 2].tags.mode];
}

void sim_explain_break(const sim_graph *graph, const sim_waypoint ends[2],
                       const char *const names[2], sim_error *error) {
    const gap g = find_gap(graph, ends);
    const sim_linework *linework = graph->linework;
    const sim_place_text here = sim_describe_place(linework->locator, g.sides[0]);
    const sim_place_text there = sim_describe_place(linework->locator, g.sides[1]);
    char cause[192];
    if (g.width_m < 0.5) {
        snprintf(cause, sizeof cause, "the two cross or touch at %s, with no switch between them",
                 here.text);
    } else {
        snprintf(cause, sizeof cause, "there is a gap of %.0f m, from %s to %s", g.width_m,
                 here.text, there.text);
    }
    sim_error_set(error,
                  "%s: no track leads from \"%s\" to \"%s\", which is on another line%s: %s; "
                  "join them there, add the missing part with another --track, or choose other "
                  "stations from --list",
                  linework->source, names[0], names[1], mode_near(graph, &ends[1]), cause);
}

void sim_note_unserved_sites(const sim_graph *graph, sim_notices *notices) {
    const sim_linework *linework = graph->linework;
    const sim_site *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < linework->site_count; i++) {
        if (!is_served(graph, i) && count++ == 0) {
            first = &linework->sites[i];
        }
    }
    char others[32];
    snprintf(others, sizeof others, " and %zu more", count - 1);
    if (first != NULL) {
        SIM_NOTE(notices,
                 "%s: left out the station \"%s\" at %s%s, with no track of its kind within %.0f m",
                 linework->source, first->name,
                 sim_describe_place(linework->locator, first->point).text, count > 1 ? others : "",
                 SIM_STATION_REACH_M);
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool sim_write_station_names(const sim_graph *graph, FILE *file, sim_error *error) {
    const sim_linework *linework = graph->linework;
    const char **names = SIM_NEW(const char *, linework->site_count);
    size_t count = 0;
    for (size_t i = 0; i < linework->site_count; i++) {
        if (is_served(graph, i)) {
            names[count++] = linework->sites[i].name;
        }
    }
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(names[i], names[i - 1]) != 0) {
            fprintf(file, "%s\n", names[i]);
        }
    }
    free(names);
    if (count == 0) {
        return SIM_FAIL(error, "%s: it has no stations; add named points within %.0f m of the line",
                        linework->source, SIM_STATION_REACH_M);
    }
    return (fflush(file) == 0 && !ferror(file)) ||
           SIM_FAIL(error, "cannot write the stations: %s", strerror(errno));
}
