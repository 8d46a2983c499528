#include "sim/rail/stations.h"

#include "sim/common/memory.h"
#include "sim/rail/track_data.h"

#include <string.h>

/* Points of one name this close together, such as a station's platforms, make one stop. */
#define SAME_STATION_M 1000.0
/* A secondary site this near to any other stop is a part of it. */
#define SAME_STOP_M 300.0
/* A pass that is this much farther from a site than the nearest is on another part of the line. */
#define SAME_PLATFORMS_M 30.0

typedef struct pass {
    const sim_site *site;
    sim_nearest at;
} pass;

typedef struct pass_list {
    pass *items;
    size_t count;
} pass_list;

/* The first of the nearest points, on track of this mode. */
static sim_nearest nearest_in(const sim_track *track, sim_stretch stretch, sim_vec3 point,
                              sim_mode mode) {
    sim_nearest best = {.offset_m = INFINITY};
    const size_t end = (size_t)lround(stretch.end_m / track->step_m);
    for (size_t i = (size_t)lround(stretch.start_m / track->step_m); i < end; i++) {
        const sim_vec3 a = sim_track_map_point(track, i);
        const sim_vec3 b = sim_track_map_point(track, i + 1);
        const double t = sim_nearest_on_segment(a, b, point);
        const double offset_m = sim_distance(sim_mix(a, b, t), point);
        if (offset_m < best.offset_m - 1e-6 && sim_modes_agree(track->tags[i].mode, mode)) {
            best = (sim_nearest){((double)i + t) * track->step_m, offset_m};
        }
    }
    return best;
}

static void add_passes(const sim_track *track, const sim_site *site, sim_vec3 point, sim_mode mode,
                       pass_list *passes) {
    point.y = 0;
    const sim_box box = sim_box_grow(sim_box_around(point), SIM_STATION_REACH_M);
    const size_t first = passes->count;
    double reach_m = SIM_STATION_REACH_M;
    for (sim_stretch s = {0}; sim_track_next_in_box(track, box, s.end_m, &s);) {
        const pass found = {site, nearest_in(track, s, point, mode)};
        reach_m = fmin(reach_m, found.at.offset_m + SAME_PLATFORMS_M);
        SIM_APPEND(passes->items, passes->count, found);
    }
    size_t kept = first;
    for (size_t i = first; i < passes->count; i++) {
        if (passes->items[i].at.offset_m <= reach_m) {
            passes->items[kept++] = passes->items[i];
        }
    }
    passes->count = kept;
}

static int compare_passes(const void *left, const void *right) {
    const pass *a = left;
    const pass *b = right;
    if (a->at.distance_m != b->at.distance_m) {
        return a->at.distance_m < b->at.distance_m ? -1 : 1;
    }
    return strcmp(a->site->name, b->site->name);
}

static bool is_part_of(const pass *part, const sim_site *whole, double apart_m) {
    return strcmp(part->site->name, whole->name) == 0
               ? apart_m < SAME_STATION_M
               : part->site->secondary && apart_m < SAME_STOP_M;
}

/* Whether a stop that is kept, or a station's own point ahead, stands for pass `index`. */
static bool is_redundant(pass_list passes, size_t index, size_t kept) {
    const pass *self = &passes.items[index];
    for (size_t i = kept;
         i-- > 0 && self->at.distance_m - passes.items[i].at.distance_m < SAME_STATION_M;) {
        if (is_part_of(self, passes.items[i].site,
                       self->at.distance_m - passes.items[i].at.distance_m)) {
            return true;
        }
    }
    for (const pass *p = self + 1; self->site->secondary && p < passes.items + passes.count &&
                                   p->at.distance_m - self->at.distance_m < SAME_STATION_M;
         p++) {
        if (!p->site->secondary &&
            is_part_of(self, p->site, p->at.distance_m - self->at.distance_m)) {
            return true;
        }
    }
    return false;
}

void sim_place_stations(sim_track *track, const sim_graph *graph, const sim_vec3 *points) {
    pass_list passes = {0};
    for (size_t i = 0; i < graph->linework->site_count; i++) {
        if (isfinite(graph->services[i].offset_m)) {
            add_passes(track, &graph->linework->sites[i], points[i], graph->services[i].mode,
                       &passes);
        }
    }
    if (passes.count > 0) {
        qsort(passes.items, passes.count, sizeof *passes.items, compare_passes);
    }
    size_t kept = 0;
    for (size_t i = 0; i < passes.count; i++) {
        if (!is_redundant(passes, i, kept)) {
            const pass stop = passes.items[kept++] = passes.items[i];
            sim_track_add_station(track, (sim_station){stop.site->name, stop.at.distance_m,
                                                       stop.site->height_m, stop.site->name_en});
        }
    }
    free(passes.items);
}
