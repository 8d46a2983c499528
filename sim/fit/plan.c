#include "sim/fit/plan.h"

#include "sim/common/memory.h"
#include "sim/common/series.h"
#include "sim/fit/reversals.h"
#include "sim/rail/track_data.h"

#include <string.h>

#define SAMPLE_STEP_M 5.0
#define SPIKE_COSINE (-0.85) /* a turn of about 150 degrees */
#define WANDER_M 12.0
#define MAX_CORNER_CUT_M 10.0
#define SHORTEST_LEG_M 50.0
#define SMOOTHING_M 14.0

enum { CORNER_SEGMENTS = 8 };

static sim_vec3 segment(const sim_path *path, size_t index) {
    return sim_sub(path->vertices[index + 1].position, path->vertices[index].position);
}

static bool doubles_back(sim_vec3 before, sim_vec3 corner, sim_vec3 after) {
    const sim_vec3 in = sim_sub(corner, before);
    const sim_vec3 out = sim_sub(after, corner);
    return sim_dot(in, out) <= SPIKE_COSINE * sim_length(in) * sim_length(out);
}

/* Drops vertices that crowd the one before, and the places where a leg stumbles back. */
static void remove_spikes(sim_path *path) {
    sim_vertex *v = path->vertices;
    size_t kept = 0;
    for (size_t i = 0; i < path->count; i++) {
        if (kept > 0 && i + 1 < path->count &&
            memcmp(&v[i].tags, &v[kept - 1].tags, sizeof v->tags) == 0 &&
            sim_distance(v[i].position, v[kept - 1].position) < WANDER_M) {
            continue;
        }

        while (kept >= 2 &&
               doubles_back(v[kept - 2].position, v[kept - 1].position, v[i].position)) {
            kept--;
        }
        v[kept++] = v[i];
    }
    path->count = kept;
}

/* Replaces a corner with a parabola that uses at most half of each segment, so that a sparsely
 * drawn curve becomes a curve while a long straight stays straight. */
static void append_corner(sim_path *rounded, const sim_path *path, size_t corner) {
    const sim_vec3 in = segment(path, corner - 1);
    const sim_vec3 out = segment(path, corner);
    const double turn = sim_distance(sim_normalize(in), sim_normalize(out));
    const double reach_m =
        fmin(fmin(sim_length(in), sim_length(out)) / 2, 4 * MAX_CORNER_CUT_M / fmax(turn, 1e-9));
    const sim_vec3 apex = path->vertices[corner].position;
    const sim_vec3 start = sim_sub(apex, sim_scale(sim_normalize(in), reach_m));
    const sim_vec3 end = sim_add(apex, sim_scale(sim_normalize(out), reach_m));
    const int segments = reach_m < SAMPLE_STEP_M ? 2 : CORNER_SEGMENTS;
    for (int i = 0; i <= segments; i++) {
        const double t = (double)i / segments;
        const sim_vertex vertex = {sim_mix(sim_mix(start, apex, t), sim_mix(apex, end, t), t),
                                   path->vertices[2 * i < segments ? corner - 1 : corner].tags,
                                   false};
        SIM_APPEND(rounded->vertices, rounded->count, vertex);
    }
}

static sim_path round_corners(const sim_path *path) {
    sim_path rounded = {0};
    SIM_APPEND(rounded.vertices, rounded.count, path->vertices[0]);
    for (size_t i = 1; i + 1 < path->count; i++) {
        append_corner(&rounded, path, i);
    }
    SIM_APPEND(rounded.vertices, rounded.count, path->vertices[path->count - 1]);
    return rounded;
}

/* Consumes the path. The result's vertices are about SAMPLE_STEP_M apart. */
static sim_path smooth(sim_path path) {
    sim_track *track = sim_track_along(&path, SAMPLE_STEP_M);
    free(path.vertices);
    sim_series_smooth(track->x, track->count, SMOOTHING_M / track->step_m);
    sim_series_smooth(track->z, track->count, SMOOTHING_M / track->step_m);
    path = (sim_path){SIM_NEW(sim_vertex, track->count), track->count};
    for (size_t i = 0; i < track->count; i++) {
        path.vertices[i] = (sim_vertex){sim_track_map_point(track, i), track->tags[i], false};
    }
    sim_track_destroy(track);
    return path;
}

static sim_path copy_of(const sim_vertex *vertices, size_t count) {
    return (sim_path){memcpy(SIM_NEW(sim_vertex, count), vertices, count * sizeof *vertices),
                      count};
}

static void add_leg(sim_path *journey, const sim_vertex *vertices, size_t count, double train_m) {
    sim_path drawn = copy_of(vertices, count);
    drawn.vertices[0].reverses = drawn.vertices[count - 1].reverses = false;
    remove_spikes(&drawn);
    if (sim_path_length_m(&drawn) >= SHORTEST_LEG_M) {
        const sim_path leg = smooth(round_corners(&drawn));
        sim_append_leg(journey, &leg, train_m);
        free(leg.vertices);
    }
    free(drawn.vertices);
}

sim_track *sim_plan_track(const sim_path *path, double train_m) {
    sim_path marked = copy_of(path->vertices, path->count);
    sim_mark_reversals(&marked, train_m);
    sim_path journey = {0};
    for (size_t first = 0, i = 1; i < marked.count; i++) {
        if (marked.vertices[i].reverses || i + 1 == marked.count) {
            add_leg(&journey, &marked.vertices[first], i + 1 - first, train_m);
            first = i;
        }
    }
    free(marked.vertices);
    /* Smoothing shortens the curves, so the samples are spaced out again after it. */
    sim_track *track = journey.count > 0 ? sim_track_along(&journey, SAMPLE_STEP_M) : NULL;
    free(journey.vertices);
    if (track != NULL) {
        sim_track_index(track);
    }
    return track;
}
