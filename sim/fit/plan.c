#include "sim/fit/plan.h"

#include "sim/common/memory.h"
#include "sim/common/series.h"

#define SAMPLE_STEP_M 5.0
#define SPIKE_COSINE (-0.85) /* a turn of about 150 degrees */
#define WANDER_M 12.0
#define MAX_CORNER_CUT_M 10.0
#define SMOOTHING_M 14.0

enum { CORNER_SEGMENTS = 8 };

static sim_vec3 segment(const sim_path *path, size_t index) {
    return sim_sub(path->vertices[index + 1].position, path->vertices[index].position);
}

double sim_path_length_m(const sim_path *path) {
    double length_m = 0;
    for (size_t i = 0; i + 1 < path->count; i++) {
        length_m += sim_length(segment(path, i));
    }
    return length_m;
}

static bool doubles_back(sim_vec3 before, sim_vec3 corner, sim_vec3 after) {
    const sim_vec3 in = sim_sub(corner, before);
    const sim_vec3 out = sim_sub(after, corner);
    return sim_dot(in, out) <= SPIKE_COSINE * sim_length(in) * sim_length(out);
}

void sim_path_remove_spikes(sim_path *path) {
    sim_vertex *v = path->vertices;
    size_t kept = 0;
    for (size_t i = 0; i < path->count; i++) {
        if (kept > 0 && i + 1 < path->count && v[i].tags.flags == v[kept - 1].tags.flags &&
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
                                   path->vertices[2 * i < segments ? corner - 1 : corner].tags};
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

/* Consumes the path. */
static sim_track *sample_evenly(sim_path path) {
    const double length_m = sim_path_length_m(&path);
    const double steps = round(length_m / SAMPLE_STEP_M);
    sim_track *track = sim_track_create((size_t)steps + 1, length_m / steps);
    size_t at = 0;
    double passed_m = 0;
    for (size_t i = 0; i < track->count; i++) {
        const double distance_m = (double)i * track->step_m;
        while (at + 2 < path.count && passed_m + sim_length(segment(&path, at)) <= distance_m) {
            passed_m += sim_length(segment(&path, at++));
        }
        const sim_vec3 along = sim_scale(sim_normalize(segment(&path, at)), distance_m - passed_m);
        track->x[i] = path.vertices[at].position.x + along.x;
        track->z[i] = path.vertices[at].position.z + along.z;
        track->tags[i] = path.vertices[at].tags;
    }
    free(path.vertices);
    return track;
}

/* Consumes the track. */
static sim_path smooth(sim_track *track) {
    sim_series_smooth(track->x, track->count, SMOOTHING_M / track->step_m);
    sim_series_smooth(track->z, track->count, SMOOTHING_M / track->step_m);
    const sim_path path = {SIM_NEW(sim_vertex, track->count), track->count};
    for (size_t i = 0; i < track->count; i++) {
        path.vertices[i] = (sim_vertex){sim_track_map_point(track, i), track->tags[i]};
    }
    sim_track_destroy(track);
    return path;
}

sim_track *sim_plan_track(const sim_path *path) {
    /* Smoothing shortens the curves, so the samples are spaced out again after it. */
    sim_track *track = sample_evenly(smooth(sample_evenly(round_corners(path))));
    sim_track_index(track);
    return track;
}
