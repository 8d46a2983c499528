/* A line is a main line until the ground shows otherwise. Where it gains more height than a main
 * line could, by more than errors in the ground would explain, it is a mountain line; and where it
 * gains more than wheels alone could, a rack railway. */
#include "sim/fit/grade_limits.h"

#define MAIN_LINE_GRADE 0.04
#define ADHESION_GRADE 0.07

/* The height that errors explain: some on the smoothest ground, and more on rough ground. */
#define LEAST_DOUBT_M 9.0
#define DOUBT_PER_ROUGHNESS 6.5
/* Roughness is the distance from the mean of the ground this far each way. */
#define ROUGHNESS_OVER_M 100.0
#define ROUGHEST_M 6.0

#define GRADE_OVER_M 1000.0 /* a section's grade is measured over this length */
#define RACK_MARGIN_M 150.0
#define MOUNTAIN_MARGIN_M 5000.0
#define HEADROOM 1.03

typedef struct line {
    const sim_nodes *nodes;
    const double *sketch_m;
    double *limits;
} line;

static size_t nodes_in(const line *l, double length_m) {
    return (size_t)ceil(length_m / l->nodes->step_m);
}

static double doubt_m(const line *l, size_t first, size_t last) {
    const size_t reach = nodes_in(l, GRADE_OVER_M);
    const size_t side = nodes_in(l, ROUGHNESS_OVER_M);
    const sim_node *at = l->nodes->at;
    double sum_m = 0;
    double count = 0;
    for (size_t i = first > reach + side ? first - reach : side;
         i <= last + reach && i + side < l->nodes->count; i++) {
        const double mean_m = (at[i - side].surface_m + at[i + side].surface_m) / 2;
        sum_m += fmin(fabs(at[i].surface_m - mean_m), 2 * ROUGHEST_M);
        count++;
    }
    return LEAST_DOUBT_M + DOUBT_PER_ROUGHNESS * fmin(sum_m / fmax(count, 1), ROUGHEST_M);
}

static void allow(const line *l, size_t first, size_t last, double margin_m, double grade) {
    const size_t margin = nodes_in(l, margin_m);
    for (size_t i = first > margin ? first - margin : 0; i < last + margin && i < l->nodes->count;
         i++) {
        l->limits[i] = fmax(l->limits[i], grade);
    }
}

static void allow_rack(const line *l, size_t first, size_t last) {
    const size_t span = (size_t)fmin((double)nodes_in(l, GRADE_OVER_M), (double)(last - first));
    for (size_t from = first; from + span <= last; from++) {
        const double rise_m = fabs(l->sketch_m[from + span] - l->sketch_m[from]);
        allow(l, from, from + span, RACK_MARGIN_M,
              HEADROOM * rise_m / ((double)span * l->nodes->step_m));
    }
}

/* Follows the sketch from `first` for as long as it outclimbs a grade, which is negative for a
 * descent. Returns its greatest lead, and sets `last` to where that is. */
static double greatest_lead_m(const line *l, size_t first, double grade, size_t *last) {
    const size_t patience = nodes_in(l, GRADE_OVER_M);
    double greatest_m = 0;
    *last = first + 1;
    for (size_t i = first + 1; i < l->nodes->count && i < *last + patience; i++) {
        const double lead_m = copysign(1, grade) * (l->sketch_m[i] - l->sketch_m[first]) -
                              fabs(grade) * (double)(i - first) * l->nodes->step_m;
        if (lead_m <= 0) {
            break;
        }
        *last = lead_m > greatest_m ? i : *last;
        greatest_m = fmax(greatest_m, lead_m);
    }
    return greatest_m;
}

/* `sign` is 1 for climbs, and -1 for descents. */
static void allow_steep_runs(const line *l, double sign) {
    for (size_t first = 0, last; first + 1 < l->nodes->count; first = last) {
        const double lead_m = greatest_lead_m(l, first, sign * MAIN_LINE_GRADE, &last);
        if (lead_m > 0 && lead_m > doubt_m(l, first, last)) {
            allow(l, first, last, MOUNTAIN_MARGIN_M, ADHESION_GRADE);
        }
    }
    for (size_t first = 0, last; first + 1 < l->nodes->count; first = last) {
        const double lead_m = greatest_lead_m(l, first, sign * ADHESION_GRADE, &last);
        if (lead_m > 0 && lead_m > doubt_m(l, first, last)) {
            allow_rack(l, first, last);
        }
    }
}

/* Where tags tell of a rack but not its grade, the ground needs no other evidence. */
static void allow_tagged_racks(const line *l) {
    for (size_t first = 0; first < l->nodes->count; first++) {
        size_t last = first;
        while (last + 1 < l->nodes->count && l->nodes->at[last].flags & SIM_TAG_RACK &&
               l->nodes->at[last].incline == 0) {
            last++;
        }
        if (last > first) {
            allow_rack(l, first, last);
        }
        first = last;
    }
}

void sim_find_grade_limits(const sim_nodes *nodes, const double *sketch_m, double *limits) {
    for (size_t i = 0; i < nodes->count; i++) {
        limits[i] = fmax(MAIN_LINE_GRADE, HEADROOM * nodes->at[i].incline);
    }
    const line l = {nodes, sketch_m, limits};
    allow_tagged_racks(&l);
    allow_steep_runs(&l, 1);
    allow_steep_runs(&l, -1);
}
