#include "sim/fit/nodes.h"

#include "sim/common/memory.h"

#define NODE_STEP_M 25.0
#define WATER_CLEARANCE_M 2.0
#define PLATFORM_M 60.0 /* on either side of a station */

/* Turning is summed over this far on either side, between chords long enough to hide jitter. */
#define WINDING_REACH_M 600.0
#define WINDING_CHORD_M 75.0
#define STRAIGHT_RAD_PER_KM 0.25
#define WINDING_RAD_PER_KM 0.9

static size_t sample_of(const sim_track *track, const sim_nodes *nodes, size_t node) {
    return (size_t)lround((nodes->start_m + (double)node * nodes->step_m) / track->step_m);
}

static double turn_rad(const sim_track *track, const sim_nodes *nodes, size_t node, size_t chord) {
    const sim_vec3 here = sim_track_map_point(track, sample_of(track, nodes, node));
    const sim_vec3 in =
        sim_sub(here, sim_track_map_point(track, sample_of(track, nodes, node - chord)));
    const sim_vec3 out =
        sim_sub(sim_track_map_point(track, sample_of(track, nodes, node + chord)), here);
    return atan2(fabs(sim_cross(in, out).y), sim_dot(in, out));
}

static void measure_winding(const sim_track *track, const sim_nodes *nodes) {
    const size_t chord = (size_t)ceil(WINDING_CHORD_M / nodes->step_m);
    const size_t reach = (size_t)ceil(WINDING_REACH_M / nodes->step_m);
    double *turned_rad = SIM_NEW(double, nodes->count); /* from the start */
    for (size_t i = 1; i < nodes->count; i++) {
        const bool inner = i >= chord && i + chord < nodes->count;
        turned_rad[i] =
            turned_rad[i - 1] + (inner ? turn_rad(track, nodes, i, chord) / (double)chord : 0);
    }
    for (size_t i = 0; i < nodes->count; i++) {
        const size_t from = i > reach ? i - reach : 0;
        const size_t to = i + reach < nodes->count ? i + reach : nodes->count - 1;
        const double km = (double)(to - from) * nodes->step_m / 1000;
        nodes->at[i].winding = (float)sim_smoothstep(STRAIGHT_RAD_PER_KM, WINDING_RAD_PER_KM,
                                                     (turned_rad[to] - turned_rad[from]) / km);
    }
    free(turned_rad);
}

static void mark_station(const sim_nodes *nodes, const sim_station *station) {
    const double at = (station->distance_m - nodes->start_m) / nodes->step_m;
    const double reach = PLATFORM_M / nodes->step_m;
    const double last = (double)nodes->count - 1;
    for (size_t i = (size_t)fmax(ceil(at - reach), 0); (double)i <= fmin(at + reach, last); i++) {
        nodes->at[i].platform = true;
    }
    if (round(at) >= 0 && round(at) <= last) {
        nodes->at[lround(at)].given_m = (float)station->height_m;
    }
}

sim_nodes sim_nodes_between(const sim_track *track, const geo_ground *under, size_t first,
                            size_t last) {
    const double length_m = (double)(last - first) * track->step_m;
    const size_t steps = (size_t)ceil(length_m / NODE_STEP_M);
    const sim_nodes nodes = {.at = SIM_NEW(sim_node, steps + 1),
                             .count = steps + 1,
                             .start_m = (double)first * track->step_m,
                             .step_m = length_m / (double)steps,
                             .ends = {{NAN, NAN}, {NAN, NAN}}};
    for (size_t i = 0; i < nodes.count; i++) {
        const size_t sample = sample_of(track, &nodes, i);
        const bool water = under[sample].water > 0.25;
        const double ground_m = sim_track_ground_m(track, nodes.start_m + (double)i * nodes.step_m);
        nodes.at[i] = (sim_node){.surface_m = (float)(ground_m + SIM_TRACK_BED_DEPTH_M +
                                                      (water ? WATER_CLEARANCE_M : 0)),
                                 .given_m = NAN,
                                 .incline = (float)track->tags[sample].incline_permille / 1000,
                                 .flags = track->tags[sample].flags,
                                 .outside = under[sample].outside_m > 0,
                                 .water = water};
    }
    for (size_t i = 0; i < track->station_count; i++) {
        mark_station(&nodes, &track->stations[i]);
    }
    measure_winding(track, &nodes);
    return nodes;
}
