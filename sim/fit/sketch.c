/* The sketch is the cheapest chain of straight chords between anchors, which are points where the
 * rail may meet the surface. Dynamic programming finds it, so that a whole tunnel is weighed
 * against the whole climb that it saves. Costs are in metres of straight tunnel. */
#include "sim/fit/sketch.h"

#include "sim/common/memory.h"

enum {
    ANCHOR_NODES = 2,   /* from one anchor to the next */
    SHORT_ANCHORS = 24, /* a chord over more than these is all tunnel or all viaduct */
};

/* For each metre. A line winds in order to stay in the open, so there structures cost more. */
#define WINDING_FACTOR 2.0
#define VIADUCT_FACTOR 2.5
#define FORBIDDEN_FACTOR 4.0 /* where tags rule the structure out, or under water */
#define TUNNEL_DEPTH_M 20.0  /* a shallower cutting costs its share of a tunnel */
#define VIADUCT_HEIGHT_M 50.0
#define DAYLIGHT_M 8.0 /* by which a long structure may cross the surface */
#define LONGEST_STRUCTURE_M 80000.0

/* The grades at which a metre of climbing costs about as much as one of tunnel. */
#define STRAIGHT_GRADE 0.08
#define WINDING_GRADE 0.14
#define RACK_GRADE 1.0
#define CLIMB_COST 5.0 /* for each metre up or down, so that no height is gained for nothing */
#define STEEP_TUNNEL_GRADE 0.04 /* at which a tunnel costs double */

#define CHORD_COST 60.0
#define BEND_COST 2500.0 /* times the change of grade from the chord before */
#define BURIED_PLATFORM_FACTOR 4.0
/* For passing by a station's height: one that the ground bears out, and one that lies below it. */
#define CONFIRMED_COST 1e6
#define UNCONFIRMED_COST 4000.0
#define CONFIRMED_WITHIN_M 50.0

/* A gentle line may run into a mountain and end there; more likely so if only the terrain ends. */
#define DEAD_END_FACTOR 5.0
#define EDGE_OF_TERRAIN_FACTOR 1.5
#define GENTLE_GRADE 0.04
#define GENTLE_OVER_M 1500.0

/* Sums from the start of the line, of which a chord takes the difference. */
typedef struct totals {
    double tunnel, viaduct;
    double steepness; /* of the length over the grade that it bears */
} totals;

typedef struct anchor {
    size_t node;
    double along_m, height_m;
    totals before;
    double passing; /* the sum, up to and with this one, of the costs of not stopping here */
    double per_cut, per_fill; /* for each metre under or over it, on a short chord */
    double tunnel;            /* what passing far under it costs, on the level */

    double cost;     /* of the best chain that ends here */
    double cheapest; /* the least of `cost - before.tunnel` so far, which ends the search */
    double grade;    /* of that chain's last chord; NAN if it has none */
    size_t previous; /* its own index where that chain begins */
} anchor;

typedef struct sketch {
    const sim_nodes *nodes;
    double max_grade;
    anchor *anchors;
    size_t count;
    totals whole;
} sketch;

static totals per_metre(const sim_node *node, double max_grade) {
    const double usual = sim_lerp(STRAIGHT_GRADE, WINDING_GRADE, node->winding);
    const double tagged = node->flags & SIM_TAG_RACK ? RACK_GRADE : 2 * node->incline;
    const double structure =
        sim_node_is_open(node) ? sim_lerp(1, WINDING_FACTOR, node->winding) : 0;
    const bool no_tunnel = node->flags & SIM_TAG_NO_TUNNEL || node->water;
    return (totals){
        .tunnel = structure * (no_tunnel ? FORBIDDEN_FACTOR : 1) *
                  (node->platform ? BURIED_PLATFORM_FACTOR : 1),
        .viaduct =
            structure * VIADUCT_FACTOR * (node->flags & SIM_TAG_NO_BRIDGE ? FORBIDDEN_FACTOR : 1),
        .steepness = 1 / fmax(fmax(usual, tagged), 1.3 * max_grade),
    };
}

/* The height at which a node is an anchor, or else NAN; and what it costs to pass it by. */
static double anchor_height_m(const sim_nodes *nodes, size_t index, double *passing) {
    const sim_node *node = &nodes->at[index];
    const bool is_end = index == 0 || index + 1 == nodes->count;
    if (is_end && !isnan(nodes->ends[index > 0].height_m)) {
        *passing = CONFIRMED_COST;
        return nodes->ends[index > 0].height_m;
    }
    const double above_m = node->given_m - node->surface_m;
    const bool floats =
        above_m > CONFIRMED_WITHIN_M && !node->outside && !(node->flags & SIM_TAG_BRIDGE);
    if (!isnan(above_m) && !floats) {
        const bool confirmed = fabs(above_m) <= CONFIRMED_WITHIN_M && sim_node_is_open(node);
        *passing = confirmed ? CONFIRMED_COST : UNCONFIRMED_COST;
        return node->given_m;
    }
    *passing = 0;
    /* A rack is there to climb, even where it ends inside the mountain. */
    if (is_end && node->flags & SIM_TAG_RACK && !node->outside) {
        *passing = CONFIRMED_COST;
        return node->surface_m;
    }
    const bool is_due = is_end || index % ANCHOR_NODES == 0 || !sim_node_is_open(node - 1);
    return is_due && sim_node_is_open(node) ? node->surface_m : NAN;
}

static void place_anchors(sketch *s) {
    const double step_m = s->nodes->step_m;
    double passed = 0;
    for (size_t i = 0; i < s->nodes->count; i++) {
        const totals rate = per_metre(&s->nodes->at[i], s->max_grade);
        double passing;
        const double height_m = anchor_height_m(s->nodes, i, &passing);
        if (!isnan(height_m)) {
            const double length_m = ANCHOR_NODES * step_m;
            passed += passing;
            s->anchors[s->count++] =
                (anchor){.node = i,
                         .along_m = (double)i * step_m,
                         .height_m = height_m,
                         .before = s->whole,
                         .passing = passed,
                         .per_cut = rate.tunnel * length_m / TUNNEL_DEPTH_M,
                         .per_fill = rate.viaduct * length_m / VIADUCT_HEIGHT_M,
                         .tunnel = rate.tunnel * length_m};
        }
        s->whole.tunnel += rate.tunnel * step_m;
        s->whole.viaduct += rate.viaduct * step_m;
        s->whole.steepness += rate.steepness * step_m;
    }
}

static double grade_of(const anchor *from, const anchor *to) {
    return (to->height_m - from->height_m) / (to->along_m - from->along_m);
}

/* All that a chord costs but its gap from the ground. */
static double climb_cost(const sketch *s, const anchor *from, const anchor *to) {
    const double length_m = to->along_m - from->along_m;
    const double grade = fabs(grade_of(from, to));
    const double borne = length_m / (to->before.steepness - from->before.steepness);
    const double x = grade / borne;
    const double too_steep = s->max_grade > 0 ? fmax(grade / s->max_grade - 1, 0) : 0;
    const double slope = (x < 1 ? x * x : 2 * x - 1) + FORBIDDEN_FACTOR * too_steep;

    /* A line that is steep, or is known to be, gains height and changes its grade more freely. */
    const double steepness = grade / WINDING_GRADE;
    const double change = isnan(from->grade) ? 0 : fabs(grade_of(from, to) - from->grade);
    const double shape =
        CLIMB_COST * grade * length_m + BEND_COST * change / (1 + steepness * steepness);
    const double share = borne > WINDING_GRADE ? WINDING_GRADE / borne : 1;
    return CHORD_COST + to[-1].passing - from->passing + length_m * slope + share * shape;
}

static double tunnel_factor(double grade) {
    return 1 + fmin(grade * grade / (STEEP_TUNNEL_GRADE * STEEP_TUNNEL_GRADE), 1);
}

static double gap_cost(const anchor *from, const anchor *to) {
    const double grade = grade_of(from, to);
    const double factor = tunnel_factor(grade);
    double cost = 0;
    for (const anchor *a = from + 1; a < to; a++) {
        const double over_m = from->height_m + grade * (a->along_m - from->along_m) - a->height_m;
        const double cut = -over_m * a->per_cut;
        cost += over_m > 0 ? over_m * a->per_fill
                           : (cut < factor * a->tunnel ? cut : factor * a->tunnel);
    }
    return cost;
}

/* Tries the chords that end at an anchor, from the shortest up. */
static void link_back(const sketch *s, size_t index) {
    anchor *to = &s->anchors[index];
    /* A chord is all under the ground if its grade is above the first, and all over it if below the
     * second. */
    double under = -INFINITY;
    double over = INFINITY;
    for (size_t i = index; i-- > 0;) {
        const anchor *from = &s->anchors[i];
        const double length_m = to->along_m - from->along_m;
        const double grade = grade_of(from, to);
        double cost = INFINITY;
        if (index - i <= SHORT_ANCHORS) {
            cost = from->cost + climb_cost(s, from, to);
            cost += cost < to->cost ? gap_cost(from, to) : 0;
        } else if (length_m > LONGEST_STRUCTURE_M ||
                   from->cheapest + to->before.tunnel >= to->cost) {
            return;
        } else if (grade >= under || grade <= over) {
            cost =
                from->cost + climb_cost(s, from, to) +
                (grade >= under ? tunnel_factor(grade) * (to->before.tunnel - from->before.tunnel)
                                : to->before.viaduct - from->before.viaduct);
        }
        if (cost < to->cost) {
            to->cost = cost;
            to->grade = grade;
            to->previous = i;
        }
        const double ground = (to->height_m - s->nodes->at[from->node].surface_m) / length_m;
        under = fmax(under, ground - DAYLIGHT_M / length_m);
        over = fmin(over, ground + DAYLIGHT_M / length_m);
    }
}

/* The cost of running level from an anchor to the line's start (`end` 0) or its end (1). Call it
 * for the anchors in order from there inwards, with `lowest_m` at first INFINITY. */
static double end_cost(const sketch *s, size_t index, size_t end, double *lowest_m) {
    const sim_nodes *nodes = s->nodes;
    const anchor *a = &s->anchors[index];
    const bool outermost = *lowest_m == INFINITY;
    *lowest_m = fmin(*lowest_m, a->height_m);
    if (outermost) {
        return 0;
    }
    const size_t reach = (size_t)(GENTLE_OVER_M / nodes->step_m);
    const size_t inner = end ? a->node - reach : a->node + reach; /* it may wrap */
    if (a->height_m > *lowest_m + DAYLIGHT_M || inner >= nodes->count ||
        fabs(nodes->at[inner].surface_m - a->height_m) > GENTLE_GRADE * GENTLE_OVER_M) {
        return INFINITY;
    }
    const double factor =
        nodes->at[end * (nodes->count - 1)].outside ? EDGE_OF_TERRAIN_FACTOR : DEAD_END_FACTOR;
    return end ? factor * (s->whole.tunnel - a->before.tunnel) + s->anchors[s->count - 1].passing -
                     a->passing
               : factor * a->before.tunnel + a[-1].passing;
}

/* Returns the last anchor of the cheapest chain. */
static size_t search(const sketch *s) {
    double lowest_m = INFINITY;
    for (size_t i = 0; i < s->count; i++) {
        anchor *a = &s->anchors[i];
        a->cost = end_cost(s, i, 0, &lowest_m);
        a->grade = i > 0 ? 0 : NAN;
        a->previous = i;
        link_back(s, i);
        a->cheapest = fmin(a->cost - a->before.tunnel, i > 0 ? a[-1].cheapest : INFINITY);
    }
    size_t best = 0;
    double best_cost = INFINITY;
    lowest_m = INFINITY;
    for (size_t i = s->count; i-- > 0;) {
        const double cost = s->anchors[i].cost + end_cost(s, i, 1, &lowest_m);
        if (cost < best_cost) {
            best_cost = cost;
            best = i;
        }
    }
    return best;
}

static void trace_back(const sketch *s, const anchor *to, double *height_m) {
    for (size_t i = s->nodes->count; i-- > 0;) {
        const anchor *from = &s->anchors[to->previous];
        if (i < from->node) {
            to = from;
            from = &s->anchors[to->previous];
        }
        const bool level = from == to || i > to->node;
        const double back_m = to->along_m - (double)i * s->nodes->step_m;
        height_m[i] = to->height_m - (level ? 0 : grade_of(from, to) * back_m);
    }
}

void sim_sketch_profile(const sim_nodes *nodes, double max_grade, double *height_m) {
    sketch s = {.nodes = nodes, .max_grade = max_grade, .anchors = SIM_NEW(anchor, nodes->count)};
    place_anchors(&s);
    if (s.count > 0) {
        trace_back(&s, &s.anchors[search(&s)], height_m);
    } else { /* all is tunnel or bridge, so its ends are taken for the portals */
        for (size_t i = 0; i < nodes->count; i++) {
            height_m[i] = sim_lerp(nodes->at[0].surface_m, nodes->at[nodes->count - 1].surface_m,
                                   (double)i / (double)(nodes->count - 1));
        }
    }
    free(s.anchors);
}
