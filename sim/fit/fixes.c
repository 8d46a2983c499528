#include "sim/fit/fixes.h"

#include "sim/common/memory.h"
#include "sim/common/series.h"

#define DEGREES SIM_RADIANS_PER_DEGREE

#define STRAY_M 30.0 /* the least distance from the line */
#define MAPPED_STRAY_M 2000.0
#define END_STRAY_M 2000.0

#define STOP_RADIUS_M 150.0
#define STOP_TURN_RAD (110 * DEGREES)
#define STOP_PAUSE_M 60.0 /* between two such turns, or else STOP_PAUSE_FIXES */
#define STOP_OFFSET_M 15.0

#define LEAST_SWING_M 0.2
#define LEAST_NOISE_M 1.0
#define MOST_NOISE_M 40.0   /* more is a shape that was meant */
#define NOISE_RADIUS_M 3000 /* of the curves that smoothing leaves of it */
#define WIDEST_SMOOTHING_M 80.0
#define SMOOTHING_STEP_M 10.0

enum { MOST_STRAYS_IN_A_ROW = 5, STOP_TURNS = 3, STOP_PAUSE_FIXES = 6, LOG_FIXES = 20 };

void sim_add_oddity(sim_oddities *oddities, double size_m, sim_vec3 at) {
    if (size_m > oddities->worst_m) {
        oddities->worst_m = size_m;
        oddities->worst_at = at;
    }
    oddities->count++;
}

static double turn_rad(sim_vec3 before, sim_vec3 at, sim_vec3 after) {
    const sim_vec3 in = sim_sub(at, before);
    const sim_vec3 out = sim_sub(after, at);
    const double across = sim_length(sim_cross(in, out));
    return across > 0 || sim_dot(in, out) < 0 ? atan2(across, sim_dot(in, out)) : 0;
}

static sim_vec3 offset_from(sim_vec3 a, sim_vec3 b, sim_vec3 point) {
    return sim_sub(point, sim_mix(a, b, sim_nearest_on_segment(a, b, point)));
}

/* Some fixes in a row, with two on each side. At an end of the line those two are one. */
typedef struct excursion {
    const sim_vec3 *earlier, *before, *first, *last, *after, *later;
} excursion;

static double turning_rad(excursion e, sim_vec3 leaves_to, sim_vec3 returns_from) {
    return turn_rad(*e.earlier, *e.before, leaves_to) + turn_rad(returns_from, *e.after, *e.later);
}

/* Fixes are stray if the line runs straight on without them, and either leaps to reach them or, in
 * a log, keeps its pace without them. Returns how far out they lie, or 0. */
static double stray_m(excursion e, bool is_log) {
    const double in_m = sim_distance(*e.earlier, *e.before);
    const double out_m = sim_distance(*e.after, *e.later);
    const double pace_m = fmax(in_m, out_m);
    const bool leaps =
        fmin(sim_distance(*e.before, *e.first), sim_distance(*e.last, *e.after)) > 3 * pace_m;
    const bool keeps_pace = is_log && e.first == e.last && fmin(in_m, out_m) > 0.7 * pace_m &&
                            fabs(sim_distance(*e.before, *e.after) - 2 * pace_m) < 0.6 * pace_m;
    if (pace_m == 0 || (!leaps && !keeps_pace) || sim_distance(*e.before, *e.after) == 0) {
        return 0;
    }
    double offset_m = INFINITY;
    double with_rad = turning_rad(e, *e.first, *e.last);
    for (const sim_vec3 *p = e.first; p <= e.last; p++) {
        offset_m = fmin(offset_m, sim_length(offset_from(*e.before, *e.after, *p)));
        with_rad += turn_rad(p == e.first ? *e.before : p[-1], *p, p[1]);
    }
    const double without_rad = turning_rad(e, *e.after, *e.before);
    const bool straightens =
        with_rad > (keeps_pace ? 60 : 240) * DEGREES && without_rad < with_rad / 4;
    return straightens ? offset_m : 0;
}

static void drop_strays(sim_fixes *f, bool is_log, double least_m, sim_oddities *strays) {
    sim_vec3 *p = f->points;
    size_t kept = 1;
    for (size_t i = 1; i < f->count; i++) {
        for (size_t last = i; last < i + MOST_STRAYS_IN_A_ROW && last + 1 < f->count; last++) {
            const excursion e = {&p[kept > 1 ? kept - 2 : 0],
                                 &p[kept - 1],
                                 &p[i],
                                 &p[last],
                                 &p[last + 1],
                                 &p[last + 2 < f->count ? last + 2 : last + 1]};
            const double offset_m = stray_m(e, is_log);
            if (offset_m > least_m) {
                for (; i <= last; i++) {
                    sim_add_oddity(strays, offset_m, *e.before);
                }
                break;
            }
        }
        p[kept++] = p[i];
    }
    f->count = kept;
}

static void reverse(sim_fixes *f) {
    for (size_t i = 0; i < f->count / 2; i++) {
        const sim_vec3 first = f->points[i];
        f->points[i] = f->points[f->count - 1 - i];
        f->points[f->count - 1 - i] = first;
    }
}

/* A receiver that has just woken gives the place where it last was. */
static void drop_stray_ends(sim_fixes *f, sim_oddities *strays) {
    for (int end = 0; end < 2; end++) {
        const sim_vec3 *last = &f->points[f->count - 1];
        const double step_m = f->count > 3 ? sim_distance(last[0], last[-1]) : 0;
        if (step_m > END_STRAY_M && step_m > 20 * sim_distance(last[-1], last[-2])) {
            sim_add_oddity(strays, step_m, last[-1]);
            f->count--;
        }
        reverse(f);
    }
}

static sim_vec3 centre_of(const sim_vec3 *points, size_t count) {
    sim_vec3 sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum = sim_add(sum, sim_sub(points[i], points[0]));
    }
    return sim_add(points[0], sim_scale(sum, 1 / (double)count));
}

static bool turns_sharply(const sim_fixes *f, size_t i) {
    return i > 0 && i + 1 < f->count &&
           turn_rad(f->points[i - 1], f->points[i], f->points[i + 1]) > STOP_TURN_RAD;
}

/* The last fix of the scatter that starts with a sharp turn at `first`, or `first` if none does. */
static size_t end_of_scatter(const sim_fixes *f, size_t first) {
    size_t last = first;
    size_t turns = 1;
    double pause_m = 0;
    sim_vec3 centre = f->points[first];
    for (size_t i = first + 1; i < f->count && sim_distance(f->points[i], centre) < STOP_RADIUS_M &&
                               (i - last <= STOP_PAUSE_FIXES || pause_m < STOP_PAUSE_M);
         i++) {
        centre = sim_mix(centre, f->points[i], 1 / (double)(i + 1 - first));
        pause_m += sim_distance(f->points[i - 1], f->points[i]);
        if (turns_sharply(f, i)) {
            last = i;
            turns++;
            pause_m = 0;
        }
    }
    return turns >= STOP_TURNS ? last : first;
}

/* The scatter of a receiver at rest becomes its centre, or nothing if the line runs through that.
 * Returns the radius of the widest. */
static double collapse_stops(sim_fixes *f) {
    double widest_m = 0;
    sim_fixes kept = {0};
    for (size_t i = 0; i < f->count; i++) {
        size_t last = turns_sharply(f, i) ? end_of_scatter(f, i) : i;
        if (last == i) {
            SIM_APPEND(kept.points, kept.count, f->points[i]);
            continue;
        }
        const sim_vec3 centre = centre_of(&f->points[i], last + 1 - i);
        double radius_m = 0;
        for (; i <= last; i++) {
            radius_m = fmax(radius_m, 1.2 * sim_distance(f->points[i], centre));
        }
        widest_m = fmax(widest_m, radius_m);
        while (kept.count > 0 && sim_distance(kept.points[kept.count - 1], centre) < radius_m) {
            kept.count--;
        }
        while (last + 1 < f->count && sim_distance(f->points[last + 1], centre) < radius_m) {
            last++;
        }
        if (kept.count == 0 || last + 1 == f->count ||
            sim_length(offset_from(kept.points[kept.count - 1], f->points[last + 1], centre)) >
                fmin(radius_m, STOP_OFFSET_M)) {
            SIM_APPEND(kept.points, kept.count, centre);
        }
        i = last;
    }
    free(f->points);
    *f = kept;
    return widest_m;
}

static int compare_doubles(const void *left, const void *right) {
    const double *a = left;
    const double *b = right;
    return (*a > *b) - (*a < *b);
}

/* Noise puts a fix on the other side of the line from the one before, as no curve does. Returns
 * the swing that this share of the fixes stays within. */
static double swing_m(const sim_fixes *f, double share) {
    if (f->count < LOG_FIXES) {
        return 0;
    }
    const size_t count = f->count - 3;
    double *swings_m = SIM_NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        const sim_vec3 *p = &f->points[i];
        const sim_vec3 a = offset_from(p[0], p[2], p[1]);
        const sim_vec3 b = offset_from(p[1], p[3], p[2]);
        swings_m[i] = sim_dot(a, b) < 0 ? fmin(sim_length(a), sim_length(b)) : 0;
    }
    qsort(swings_m, count, sizeof *swings_m, compare_doubles);
    const double swing = swings_m[(size_t)(share * (double)count)];
    free(swings_m);
    return swing;
}

/* About the standard deviation of noise that differs from each fix to the next, or 0. */
static double noise_m(const sim_fixes *f) {
    const double noise = 3 * swing_m(f, 0.5);
    return noise >= LEAST_NOISE_M && noise <= MOST_NOISE_M ? noise : 0;
}

/* Fixes that are nearer together than the noise become their centre. */
static void merge_crowded(sim_fixes *f, double radius_m) {
    size_t kept = 0;
    for (size_t i = 0, merged = 0; i < f->count; i++) {
        if (kept == 0 || sim_distance(f->points[kept - 1], f->points[i]) > radius_m) {
            f->points[kept++] = f->points[i];
            merged = 0;
        }
        f->points[kept - 1] = sim_mix(f->points[kept - 1], f->points[i], 1 / (double)++merged);
    }
    f->count = kept;
}

/* A blur of width w leaves of white noise s, in fixes h apart, a curvature of s sqrt(h) / 2w^2.5.
 */
static void smooth(sim_fixes *f, double noise) {
    double length_m = 0;
    for (size_t i = 1; i < f->count; i++) {
        length_m += sim_distance(f->points[i - 1], f->points[i]);
    }
    const double pace_m = length_m / (double)f->count;
    const double width_m =
        fmin(pow(noise * sqrt(pace_m) * NOISE_RADIUS_M / 2, 0.4), WIDEST_SMOOTHING_M);
    const double steps = fmax(round(length_m / fmax(SMOOTHING_STEP_M, pace_m / 8)), 1);
    const size_t count = (size_t)steps + 1;
    double *axes = SIM_NEW(double, 3 * count);
    double passed_m = 0;
    for (size_t i = 0, at = 0; i < count; i++) {
        const double distance_m = (double)i * length_m / steps;
        while (at + 2 < f->count &&
               passed_m + sim_distance(f->points[at], f->points[at + 1]) < distance_m) {
            passed_m += sim_distance(f->points[at], f->points[at + 1]);
            at++;
        }
        const sim_vec3 heading = sim_normalize(sim_sub(f->points[at + 1], f->points[at]));
        const sim_vec3 point = sim_add(f->points[at], sim_scale(heading, distance_m - passed_m));
        axes[i] = point.x;
        axes[count + i] = point.y;
        axes[2 * count + i] = point.z;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        sim_series_smooth(&axes[axis * count], count, width_m * steps / length_m);
    }
    free(f->points);
    *f = (sim_fixes){SIM_NEW(sim_vec3, count), count};
    for (size_t i = 0; i < count; i++) {
        f->points[i] = (sim_vec3){axes[i], axes[count + i], axes[2 * count + i]};
    }
    free(axes);
}

void sim_mend_fixes(sim_fixes *fixes, sim_piece_kind kind, sim_oddities *strays) {
    if (kind == SIM_PIECE_MAPPED) {
        drop_strays(fixes, false, MAPPED_STRAY_M, strays);
        return;
    }
    const double noise = noise_m(fixes);
    const bool is_log = kind == SIM_PIECE_LOGGED || noise > 0;
    if (noise > 0) {
        merge_crowded(fixes, 3 * noise);
    }
    /* A stray fix can hide a stop, and a stop a stray fix. */
    drop_strays(fixes, is_log, STRAY_M, strays);
    const double scatter_m = collapse_stops(fixes);
    drop_strays(fixes, is_log, STRAY_M, strays);
    if (is_log) {
        drop_stray_ends(fixes, strays);
    }
    /* An error that drifts slowly shows its size only at a stop. The stops may also have been all
     * the noise. */
    const double error_m = fmax(noise, is_log ? fmin(scatter_m / 3, MOST_NOISE_M / 4) : 0);
    if (error_m > 0 && swing_m(fixes, 0.75) > LEAST_SWING_M) {
        merge_crowded(fixes, 3 * error_m);
        if (fixes->count > 2) {
            smooth(fixes, error_m);
        }
    }
}
