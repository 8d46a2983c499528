/* The profile minimises the absolute distance to the ground, so a ridge or a gorge does not drag
 * it as least squares would. Costs on slope and on change of slope leave long, even grades. */
#include "sim/fit/profile.h"

#include "sim/common/memory.h"
#include "sim/common/series.h"
#include "sim/fit/l1_fit.h"

#define NODE_STEP_M 25.0
#define VERTICAL_CURVE_M 25.0
#define WATER_CLEARANCE_M 2.0
#define TUNNEL_COVER_M 8.0
#define PLATFORM_M 60.0 /* on either side of a station */

/* Costs, in units of one metre between the rail and the ground at one node. */
#define CLIMB_COST 3.0
#define BEND_COST 12.0
#define STATION_COST 3.0
#define UNDER_WATER_COST 10.0
#define SLIGHT_COST 0.02
#define NO_COST 1e-6 /* but enough to keep the fit well posed */
#define TOO_STEEP_COST 1e5

/* Past this gap the line is in a tunnel or on a viaduct, and the ground hardly pulls it. */
#define LARGE_GAP_M 20.0

enum { PASSES = 3, TERMS_PER_NODE = 5 };

typedef struct nodes {
    double *height_m;
    size_t count;
    double step_m;
    double max_rise_m; /* from one to the next */
} nodes;

static bool at_station(const sim_track *track, double distance_m, size_t *next_station) {
    while (*next_station < track->station_count &&
           track->stations[*next_station].distance_m < distance_m - PLATFORM_M) {
        ++*next_station;
    }
    return *next_station < track->station_count &&
           track->stations[*next_station].distance_m < distance_m + PLATFORM_M;
}

/* 1 for a node that the pass before left on the ground, and more for one far from it. The
 * ground pulls such a node less and the line is stiffer there, so structures run straight. */
static double remoteness(const sim_track *track, const nodes *n, uint32_t index) {
    const double gap_m = sim_track_ground_m(track, index * n->step_m) - n->height_m[index];
    return fmin(1 + pow(gap_m / LARGE_GAP_M, 2), 1 / SLIGHT_COST);
}

static sim_l1_term ground_term(const sim_track *track, const geo_ground *under, const nodes *n,
                               uint32_t index, size_t *next_station) {
    const double distance_m = index * n->step_m;
    const size_t sample = sim_track_sample_at(track, distance_m);
    const double ground_m = sim_track_ground_m(track, distance_m);
    sim_l1_term term = {index, SIM_L1_VALUE, ground_m + SIM_TRACK_BED_DEPTH_M, 1, 1};
    if (under[sample].outside_m > 0) {
        term.cost_above = term.cost_below = NO_COST;
    } else if (track->tags[sample].flags & SIM_TAG_TUNNEL) {
        term.target = ground_m - TUNNEL_COVER_M;
        term.cost_below = SLIGHT_COST;
    } else if (under[sample].water > 0.25) {
        term.target += WATER_CLEARANCE_M;
        term.cost_below = UNDER_WATER_COST;
    } else if (index == 0 || index + 1 == n->count) {
        term.cost_above = term.cost_below = STATION_COST;
    } else {
        term.cost_above = term.cost_below =
            at_station(track, distance_m, next_station) ? STATION_COST : 1;
        const bool buried = n->height_m[index] < ground_m;
        *(buried ? &term.cost_below : &term.cost_above) /= remoteness(track, n, index);
    }
    if (track->tags[sample].flags & SIM_TAG_BRIDGE) {
        term.cost_above = SLIGHT_COST;
    }
    return term;
}

static void fit_once(const sim_track *track, const geo_ground *under, const nodes *n) {
    sim_l1_term *terms = SIM_NEW(sim_l1_term, TERMS_PER_NODE * n->count);
    size_t count = 0;
    size_t next_station = 0;
    for (uint32_t i = 0; i < n->count; i++) {
        terms[count++] = ground_term(track, under, n, i, &next_station);
        if (i + 1 < n->count) {
            terms[count++] = (sim_l1_term){i, SIM_L1_SLOPE, 0, CLIMB_COST, CLIMB_COST};
            terms[count++] = (sim_l1_term){i, SIM_L1_SLOPE, n->max_rise_m, TOO_STEEP_COST, 0};
            terms[count++] = (sim_l1_term){i, SIM_L1_SLOPE, -n->max_rise_m, 0, TOO_STEEP_COST};
        }
        if (i + 2 < n->count) {
            const double cost = BEND_COST * remoteness(track, n, i + 1);
            terms[count++] = (sim_l1_term){i, SIM_L1_BEND, 0, cost, cost};
        }
    }
    sim_l1_fit(n->height_m, n->count, terms, count);
    free(terms);
}

/* Lowers nodes until no rise exceeds `max_rise_m`. */
static void cut_to_grade(const nodes *n, double max_rise_m) {
    for (size_t i = 1; i < n->count; i++) {
        n->height_m[i] = fmin(n->height_m[i], n->height_m[i - 1] + max_rise_m);
    }
    for (size_t i = n->count - 1; i-- > 0;) {
        n->height_m[i] = fmin(n->height_m[i], n->height_m[i + 1] + max_rise_m);
    }
}

void sim_fit_profile(sim_track *track, const geo_ground *under, double max_grade) {
    const double length_m = sim_track_length_m(track);
    const double steps = ceil(length_m / NODE_STEP_M);
    const nodes n = {
        .height_m = SIM_NEW(double, (size_t)steps + 1),
        .count = (size_t)steps + 1,
        .step_m = length_m / steps,
        /* Just under the limit, so that figures rounded for export stay within it. */
        .max_rise_m = (0.998 * max_grade - 1e-4) * length_m / steps,
    };
    for (size_t i = 0; i < n.count; i++) {
        n.height_m[i] = sim_track_ground_m(track, (double)i * n.step_m);
    }
    /* Starting from below picks a tunnel through a mountain over viaducts that climb it. */
    cut_to_grade(&n, 0.9 * n.max_rise_m);
    for (int pass = 0; pass < PASSES; pass++) {
        fit_once(track, under, &n);
    }
    cut_to_grade(&n, n.max_rise_m); /* to the fit, the limit is only a high cost */

    for (size_t i = 0; i < track->count; i++) {
        const double at = (double)i * track->step_m / n.step_m;
        const size_t node = (size_t)fmin(at, steps - 1);
        track->y[i] = sim_lerp(n.height_m[node], n.height_m[node + 1], at - (double)node);
    }
    sim_series_blur(track->y, track->count, VERTICAL_CURVE_M / track->step_m);
    free(n.height_m);
}
