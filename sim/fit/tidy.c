#include "sim/fit/tidy.h"

#include "sim/fit/branches.h"
#include "sim/fit/fixes.h"
#include "sim/geo/frame.h"

#include <string.h>

#define LONGEST_OUTAGE_M 100e3
#define SAME_PLACE_M 200.0
#define SAME_END_M 1.0
#define TURN_BACK_COSINE (-0.7)

/* A step is doubted if it is longer than this and than many of its neighbours, or than the last. */
#define LONG_STEP_M 8000.0
#define LONG_LOGGED_STEP_M 2000.0
#define VERY_LONG_STEP_M 100e3

#define CHORD_M 10e3 /* which sags 2 m under the globe */

enum { MOST_DIVIDED_POINTS = 4000000, STEPS_COMPARED = 4 };

static sim_vec3 end_of(const sim_linework *linework, const sim_piece *piece, bool last) {
    return linework->points[piece->first + (last ? piece->count - 1 : 0)];
}

/* The next piece starts where this one ends, give or take an outage, and not the other way round.
 */
static bool resumes(const sim_linework *linework, const sim_piece *piece) {
    const double gap_m =
        sim_distance(end_of(linework, piece, true), end_of(linework, piece + 1, false));
    for (int ends = 0; ends < 4; ends++) {
        if (sim_distance(end_of(linework, piece, ends & 1), end_of(linework, piece + 1, ends & 2)) <
            gap_m - SAME_PLACE_M) {
            return false;
        }
    }
    return gap_m < LONGEST_OUTAGE_M;
}

static bool both_are(const sim_piece *piece, sim_piece_kind kind) {
    return piece[0].kind == kind && piece[1].kind == kind;
}

/* Otherwise the pieces are parts of a line in no order, which only look like a log. */
static bool is_one_log(const sim_linework *linework) {
    for (const sim_piece *p = linework->pieces; p + 1 < linework->pieces + linework->piece_count;
         p++) {
        if (both_are(p, SIM_PIECE_LOGGED) && !resumes(linework, p)) {
            return false;
        }
    }
    return true;
}

static double distance_to_piece_m(const sim_linework *linework, const sim_piece *piece,
                                  sim_vec3 point) {
    double least_m = INFINITY;
    for (const sim_vec3 *p = &linework->points[piece->first + 1];
         p < &linework->points[piece->first + piece->count]; p++) {
        const double t = sim_nearest_on_segment(p[-1], p[0], point);
        least_m = fmin(least_m, sim_distance(sim_mix(p[-1], p[0], t), point));
    }
    return least_m;
}

/* The next piece leaves a terminus for somewhere new. One that goes back is the other direction. */
static bool turns_back_into_next(const sim_linework *linework, const sim_piece *piece) {
    const sim_vec3 *next = &linework->points[piece[1].first];
    const sim_vec3 in = sim_normalize(sim_sub(next[-1], next[-2]));
    const sim_vec3 out = sim_normalize(sim_sub(next[1], next[0]));
    return memcmp(&piece[0].tags, &piece[1].tags, sizeof piece->tags) == 0 &&
           sim_distance(next[-1], next[0]) < SAME_END_M && sim_dot(in, out) < TURN_BACK_COSINE &&
           distance_to_piece_m(linework, piece, end_of(linework, piece + 1, true)) >
               SAME_PLACE_M / 2 &&
           distance_to_piece_m(linework, piece + 1, end_of(linework, piece, false)) >
               SAME_PLACE_M / 2;
}

static void find_long_steps(const sim_fixes *f, const sim_piece *piece, sim_oddities *steps) {
    const double long_m = piece->kind == SIM_PIECE_LOGGED ? LONG_LOGGED_STEP_M : LONG_STEP_M;
    for (size_t i = 1; i < f->count && !(piece->tags.flags & SIM_TAG_TUNNEL); i++) {
        const double step_m = sim_distance(f->points[i - 1], f->points[i]);
        double pace_m = step_m;
        for (size_t k = i > STEPS_COMPARED ? i - STEPS_COMPARED : 1;
             step_m > long_m && k <= i + STEPS_COMPARED && k < f->count; k++) {
            pace_m = fmin(pace_m, sim_distance(f->points[k - 1], f->points[k]));
        }
        const double times = piece->kind == SIM_PIECE_LOGGED ? 4 : 10;
        if (step_m > VERY_LONG_STEP_M || step_m > times * pace_m) {
            sim_add_oddity(steps, geo_globe_arc_m(f->points[i - 1], f->points[i]),
                           f->points[i - 1]);
        }
    }
}

static void add_divided(sim_linework *tidy, const sim_piece *like, const sim_fixes *f) {
    sim_fixes divided = {0};
    for (size_t i = 0; i < f->count; i++) {
        const sim_vec3 from = f->points[i > 0 ? i - 1 : 0];
        const bool has_room = tidy->point_count + divided.count < MOST_DIVIDED_POINTS;
        const int parts = has_room ? (int)ceil(sim_distance(from, f->points[i]) / CHORD_M) : 1;
        for (int k = 1; k < parts; k++) {
            const sim_vec3 on_chord = sim_mix(from, f->points[i], (double)k / parts);
            SIM_APPEND(divided.points, divided.count,
                       sim_scale(sim_normalize(on_chord), sim_length(from)));
        }
        SIM_APPEND(divided.points, divided.count, f->points[i]);
    }
    sim_linework_add(tidy, *like, divided.points, divided.count);
    free(divided.points);
}

static void note_oddities(const sim_linework *linework, sim_oddities strays, sim_oddities steps,
                          sim_notices *notices) {
    if (strays.count > 0) {
        SIM_NOTE(notices, "%s: left out %zu stray point%s, up to %.*f km off the line near %s",
                 linework->source, strays.count, strays.count > 1 ? "s" : "",
                 (strays.worst_m < 1000) + 1, strays.worst_m / 1000,
                 sim_describe_place(linework->locator, strays.worst_at).text);
    }
    if (steps.count > 0) {
        const int decimals = steps.worst_m < VERY_LONG_STEP_M;
        SIM_NOTE(
            notices,
            "%s: one step of the line is %.*f km long, from %s%s, and is ridden straight; unless "
            "it is a tunnel or lost signal, remove the stray point or add the missing ones",
            linework->source, decimals, steps.worst_m / 1000,
            sim_describe_place(linework->locator, steps.worst_at).text,
            steps.count > 1 ? " (the longest of several)" : "");
    }
}

void sim_tidy_linework(sim_linework *linework, sim_notices *notices) {
    const bool one_log = is_one_log(linework);
    const sim_piece *end = linework->pieces + linework->piece_count;
    sim_linework tidy = {0};
    sim_oddities strays = {0};
    sim_oddities steps = {0};
    for (const sim_piece *p = linework->pieces; p < end; p++) {
        const uint32_t first = p->first;
        while (p + 1 < end &&
               ((one_log && both_are(p, SIM_PIECE_LOGGED)) ||
                (both_are(p, SIM_PIECE_DRAWN) && turns_back_into_next(linework, p)))) {
            p++;
        }
        sim_fixes fixes = {.count = p->first + p->count - first};
        fixes.points = memcpy(SIM_NEW(sim_vec3, fixes.count), &linework->points[first],
                              fixes.count * sizeof *fixes.points);
        if (!p->tags_only) {
            sim_mend_fixes(&fixes, p->kind, &strays);
            find_long_steps(&fixes, p, &steps);
        }
        add_divided(&tidy, p, &fixes);
        free(fixes.points);
    }
    free(linework->points);
    free(linework->pieces);
    linework->points = tidy.points;
    linework->point_count = tidy.point_count;
    linework->pieces = tidy.pieces;
    linework->piece_count = tidy.piece_count;
    sim_add_branch_points(linework);
    note_oddities(linework, strays, steps, notices);
}
