/* Refines the sketch. The profile minimises the absolute distance to the ground, so a ridge or a
 * gorge does not drag it as least squares would. Costs on slope and on change of slope leave long,
 * even grades. */
#include "sim/fit/profile.h"

#include "sim/common/memory.h"
#include "sim/fit/grade_limits.h"
#include "sim/fit/l1_fit.h"
#include "sim/fit/sketch.h"

#define TUNNEL_COVER_M 8.0

/* Costs, in units of one metre between the rail and the ground at one node. */
#define CLIMB_COST 3.0
#define BEND_COST 12.0
#define STATION_COST 3.0
#define UNDER_WATER_COST 10.0
#define PAST_INCLINE_COST 30.0
#define GIVEN_HEIGHT_COST 100.0
#define JOINT_COST 3000.0
#define TOO_STEEP_COST 1e5
#define NO_COST 1e-6 /* but enough to keep the fit well posed */

/* Between these gaps the line comes to be in a tunnel or on a viaduct, and the ground lets go. */
#define SMALL_GAP_M 8.0
#define LARGE_GAP_M 40.0
#define STIFFEST 50.0 /* a structure's cost of bending, over that of track on the ground */

enum { PASSES = 2, TERMS_PER_NODE = 8, JOINT_NODES = 3 /* that keep the grade at a joint */ };

typedef struct profile {
    const sim_nodes *nodes;
    double *height_m;
    double *max_rise_m; /* from each node to the next */
    sim_l1_term *terms;
    size_t term_count;
} profile;

static void add(profile *p, sim_l1_term term) {
    p->terms[p->term_count++] = term;
}

/* From 0 for a node that lies on the ground so far, to 1 for one far from it. The ground pulls such
 * a node less and the line is stiffer there, so structures run straight. */
static double remoteness(const profile *p, uint32_t index) {
    const sim_node *node = &p->nodes->at[index];
    const double gap_m = node->outside ? 0 : fabs(node->surface_m - p->height_m[index]);
    return sim_smoothstep(SMALL_GAP_M, LARGE_GAP_M,
                          gap_m + (sim_node_is_open(node) ? 0 : 2 * SMALL_GAP_M));
}

static void add_ground_term(profile *p, uint32_t index) {
    const sim_node *node = &p->nodes->at[index];
    const double pull = node->platform ? STATION_COST : 1;
    sim_l1_term term = {index, SIM_L1_VALUE, node->surface_m, pull, pull};
    if (node->outside) {
        term = (sim_l1_term){index, SIM_L1_VALUE, p->height_m[index], NO_COST, NO_COST};
    } else if (node->flags & SIM_TAG_TUNNEL) {
        term = (sim_l1_term){index, SIM_L1_VALUE, node->surface_m - TUNNEL_COVER_M, 1, NO_COST};
    } else {
        const bool buried = p->height_m[index] < node->surface_m;
        *(buried ? &term.cost_below : &term.cost_above) =
            sim_lerp(pull, NO_COST, remoteness(p, index));
        term.cost_below *= node->water ? UNDER_WATER_COST : 1;
        term.cost_above = node->flags & SIM_TAG_BRIDGE ? NO_COST : term.cost_above;
    }
    add(p, term);
}

static void add_slope_limit(profile *p, uint32_t index, double rise_m, double cost) {
    add(p, (sim_l1_term){index, SIM_L1_SLOPE, rise_m, cost, 0});
    add(p, (sim_l1_term){index, SIM_L1_SLOPE, -rise_m, 0, cost});
}

static void add_node_terms(profile *p, uint32_t index) {
    const sim_node *node = &p->nodes->at[index];
    add_ground_term(p, index);
    /* A height that the sketch passed by is taken for a mistake. */
    if (fabs(node->given_m - p->height_m[index]) < LARGE_GAP_M) {
        add(p, (sim_l1_term){index, SIM_L1_VALUE, node->given_m, GIVEN_HEIGHT_COST,
                             GIVEN_HEIGHT_COST});
    }
    if (index + 1 < p->nodes->count) {
        add(p, (sim_l1_term){index, SIM_L1_SLOPE, 0, CLIMB_COST, CLIMB_COST});
        add_slope_limit(p, index, p->max_rise_m[index], TOO_STEEP_COST);
        if (node->incline > 0) {
            add_slope_limit(p, index, node->incline * p->nodes->step_m, PAST_INCLINE_COST);
        }
    }
    if (index + 2 < p->nodes->count) {
        const double cost = BEND_COST * pow(STIFFEST, remoteness(p, index + 1));
        add(p, (sim_l1_term){index, SIM_L1_BEND, 0, cost, cost});
    }
}

static void add_end_terms(profile *p, uint32_t end) {
    const sim_joint joint = p->nodes->ends[end];
    const uint32_t last = (uint32_t)p->nodes->count - 1;
    /* A free end is held just enough that the cost of climbing does not cut the climb short. */
    const bool is_free = isnan(joint.height_m);
    const double cost = is_free ? 1.1 * CLIMB_COST : JOINT_COST;
    add(p, (sim_l1_term){end * last, SIM_L1_VALUE,
                         is_free ? p->height_m[end ? last : 0] : joint.height_m, cost, cost});
    for (uint32_t i = 0; !isnan(joint.grade) && i < JOINT_NODES && 4 * i < last; i++) {
        add(p, (sim_l1_term){end ? last - 1 - i : i, SIM_L1_SLOPE, joint.grade * p->nodes->step_m,
                             GIVEN_HEIGHT_COST, GIVEN_HEIGHT_COST});
    }
}

static void fit_once(profile *p) {
    p->term_count = 0;
    for (uint32_t i = 0; i < p->nodes->count; i++) {
        add_node_terms(p, i);
    }
    add_end_terms(p, 0);
    add_end_terms(p, 1);
    sim_l1_fit(p->height_m, p->nodes->count, p->terms, p->term_count);
}

/* Lowers nodes until no rise exceeds its limit. */
static void cut_to_grade(const profile *p) {
    for (size_t i = 1; i < p->nodes->count; i++) {
        p->height_m[i] = fmin(p->height_m[i], p->height_m[i - 1] + p->max_rise_m[i - 1]);
    }
    for (size_t i = p->nodes->count - 1; i-- > 0;) {
        p->height_m[i] = fmin(p->height_m[i], p->height_m[i + 1] + p->max_rise_m[i]);
    }
}

static void set_limits(const profile *p, double max_grade) {
    if (max_grade == 0) {
        sim_find_grade_limits(p->nodes, p->height_m, p->max_rise_m);
    }
    for (size_t i = 0; i < p->nodes->count; i++) {
        /* Just under the limit, so that figures rounded for export stay within it. */
        const double limit = max_grade > 0 ? max_grade : p->max_rise_m[i];
        p->max_rise_m[i] = (0.998 * limit - 1e-4) * p->nodes->step_m;
    }
}

double *sim_fit_profile(const sim_nodes *nodes, double max_grade) {
    profile p = {.nodes = nodes,
                 .height_m = SIM_NEW(double, nodes->count),
                 .max_rise_m = SIM_NEW(double, nodes->count),
                 .terms = SIM_NEW(sim_l1_term, TERMS_PER_NODE * (nodes->count + 1))};
    sim_sketch_profile(nodes, max_grade, p.height_m);
    set_limits(&p, max_grade);
    /* Where the limit is too low, starting from below picks a tunnel over viaducts that climb. */
    cut_to_grade(&p);
    for (int pass = 0; pass < PASSES; pass++) {
        fit_once(&p);
    }
    cut_to_grade(&p); /* to the fit, the limit is only a high cost */
    free(p.terms);
    free(p.max_rise_m);
    return p.height_m;
}
