#include "sim/fit/legs.h"

#include "sim/common/memory.h"
#include "sim/common/series.h"
#include "sim/fit/profile.h"

#define VERTICAL_CURVE_M 25.0

/* Track this near to an earlier leg, and this parallel, shares its bed. */
#define SAME_BED_M 5.0
#define PARALLEL_COSINE 0.95
#define SHORTEST_SHARED_M 100.0 /* less, away from a reversal, is a crossing */

typedef struct leg {
    sim_track *track;
    const geo_ground *under;
    double max_grade;
    size_t first, last; /* samples */
} leg;

static sim_vec3 heading_at(const sim_track *track, size_t sample) {
    return sim_normalize(
        sim_sub(sim_track_map_point(track, sample + 1), sim_track_map_point(track, sample)));
}

/* The height of an earlier leg where it shares a sample's bed, or else NAN. */
static double earlier_height_m(const leg *l, size_t sample) {
    const sim_track *track = l->track;
    const sim_vec3 point = sim_track_map_point(track, sample);
    const sim_vec3 heading = heading_at(track, sample - 1);
    const sim_box box = sim_box_grow(sim_box_around(point), SAME_BED_M);
    const double before_m = (double)l->first * track->step_m;
    double nearest_m = SAME_BED_M;
    double height_m = NAN;
    for (sim_stretch s = {0};
         isnan(height_m) && s.end_m < before_m && sim_track_next_in_box(track, box, s.end_m, &s);) {
        const size_t end = (size_t)lround(fmin(s.end_m, before_m) / track->step_m);
        for (size_t i = (size_t)lround(s.start_m / track->step_m); i < end; i++) {
            const sim_vec3 from = sim_track_map_point(track, i);
            const sim_vec3 to = sim_track_map_point(track, i + 1);
            const double t = sim_nearest_on_segment(from, to, point);
            const double away_m = sim_distance(sim_mix(from, to, t), point);
            if (away_m < nearest_m &&
                fabs(sim_dot(heading, heading_at(track, i))) > PARALLEL_COSINE) {
                nearest_m = away_m;
                height_m = sim_lerp(track->y[i], track->y[i + 1], t);
            }
        }
    }
    return height_m;
}

/* Copies the heights of shared track, and leaves NAN elsewhere. */
static void copy_shared(const leg *l) {
    double *y = l->track->y;
    for (size_t i = l->first + 1; i <= l->last; i++) {
        y[i] = l->first > 0 ? earlier_height_m(l, i) : NAN;
    }
    for (size_t first = l->first + 1; first <= l->last; first++) {
        size_t end = first;
        while (end <= l->last && !isnan(y[end])) {
            end++;
        }
        const bool crossing = first > l->first + 1 && end <= l->last &&
                              (double)(end - first) * l->track->step_m < SHORTEST_SHARED_M;
        for (; first < end; first++) {
            y[first] = crossing ? NAN : y[first];
        }
    }
}

/* Fits the samples between two, either of which may have its height already. */
static void fit_between(const leg *l, size_t first, size_t last) {
    double *y = l->track->y;
    const double step_m = l->track->step_m;
    sim_nodes nodes = sim_nodes_between(l->track, l->under, first, last);
    nodes.ends[0] =
        (sim_joint){y[first], first > l->first ? (y[first] - y[first - 1]) / step_m : NAN};
    nodes.ends[1] = (sim_joint){y[last], last < l->last ? (y[last + 1] - y[last]) / step_m : NAN};
    double *height_m = sim_fit_profile(&nodes, l->max_grade);
    for (size_t i = first; i <= last; i++) {
        const double at = (double)(i - first) * step_m / nodes.step_m;
        const size_t node = (size_t)fmin(at, (double)nodes.count - 2);
        y[i] = sim_lerp(height_m[node], height_m[node + 1], at - (double)node);
    }
    sim_series_blur(&y[first], last - first + 1, VERTICAL_CURVE_M / step_m);
    free(height_m);
    free(nodes.at);
}

static void fit_leg(const leg *l) {
    const double *y = l->track->y;
    copy_shared(l);
    for (size_t first = l->first; first < l->last;) {
        size_t last = first + 1;
        while (last < l->last && isnan(y[last])) {
            last++;
        }
        if (isnan(y[first + 1])) {
            fit_between(l, first, last);
        }
        first = last;
    }
}

/* Joints may ask for more than a given limit allows, and then they give way. */
static void cut_to_grade(const sim_track *track, double max_grade) {
    const double max_rise_m = (0.999 * max_grade - 5e-5) * track->step_m;
    for (size_t i = 1; i < track->count; i++) {
        track->y[i] = fmin(track->y[i], track->y[i - 1] + max_rise_m);
    }
    for (size_t i = track->count - 1; i-- > 0;) {
        track->y[i] = fmin(track->y[i], track->y[i + 1] + max_rise_m);
    }
}

void sim_fit_legs(sim_track *track, const geo_ground *under, double max_grade) {
    leg l = {.track = track, .under = under, .max_grade = max_grade};
    track->y[0] = NAN;
    for (size_t i = 0; i <= track->reversal_count; i++) {
        l.first = l.last;
        l.last = i < track->reversal_count ? track->reversals[i].sample : track->count - 1;
        fit_leg(&l);
    }
    if (max_grade > 0) {
        cut_to_grade(track, max_grade);
    }
}
