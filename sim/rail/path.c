#include "sim/rail/path.h"

#include "sim/common/memory.h"
#include "sim/rail/track_data.h"

#define SAME_RAILS_M 0.25

double sim_path_length_m(const sim_path *path) {
    double length_m = 0;
    for (size_t i = 1; i < path->count; i++) {
        length_m += sim_distance(path->vertices[i].position, path->vertices[i - 1].position);
    }
    return length_m;
}

/* The segment from a vertex to the next, on the map. */
static sim_vec3 map_segment(const sim_vertex *from) {
    const sim_vec3 along = sim_sub(from[1].position, from[0].position);
    return (sim_vec3){along.x, 0, along.z};
}

/* Moves forward along a path. */
typedef struct cursor {
    const sim_vertex *at, *last;
    double passed_m; /* up to `at` */
} cursor;

/* Moves on to the segment that holds `distance_m`, but stops at a reversal and is then false. */
static bool advance(cursor *c, double distance_m) {
    while (c->at + 1 < c->last && c->passed_m + sim_length(map_segment(c->at)) <= distance_m) {
        c->passed_m += sim_length(map_segment(c->at++));
        if (c->at->reverses) {
            return false;
        }
    }
    return true;
}

static void add_sample(sim_track *track, const cursor *c, double distance_m) {
    const sim_vec3 segment = map_segment(c->at);
    const double beyond_m = distance_m - c->passed_m;
    const sim_vec3 along = sim_scale(sim_normalize(segment), beyond_m);
    const size_t i = track->count++;
    track->x[i] = c->at->position.x + along.x;
    track->z[i] = c->at->position.z + along.z;
    track->y[i] = sim_lerp(c->at[0].position.y, c->at[1].position.y,
                           beyond_m / fmax(sim_length(segment), 1e-9));
    track->tags[i] = c->at->tags;
}

/* Two reversals within one step undo each other. */
static void add_reversal(sim_track *track) {
    const size_t sample = track->count - 1;
    if (track->reversal_count > 0 && track->reversals[track->reversal_count - 1].sample == sample) {
        track->reversal_count--;
    } else if (sample > 0) {
        SIM_APPEND(track->reversals, track->reversal_count, (sim_reversal){sample, 0});
    }
}

static void find_shared_rails(sim_track *track) {
    for (size_t i = 0; i < track->reversal_count; i++) {
        sim_reversal *r = &track->reversals[i];
        const size_t first = i > 0 ? r[-1].sample : 0;
        const size_t last = i + 1 < track->reversal_count ? r[1].sample : track->count - 1;
        while (r->sample - r->shared > first && r->sample + r->shared < last &&
               sim_distance(sim_track_map_point(track, r->sample - r->shared - 1),
                            sim_track_map_point(track, r->sample + r->shared + 1)) < SAME_RAILS_M) {
            r->shared++;
        }
    }
}

sim_track *sim_track_along(const sim_path *path, double step_m) {
    cursor c = {path->vertices, &path->vertices[path->count - 1], 0};
    double length_m = 0;
    for (const sim_vertex *v = c.at; v < c.last; v++) {
        length_m += sim_length(map_segment(v));
    }
    const double steps = fmax(round(length_m / step_m), 1);
    sim_track *track = sim_track_create((size_t)steps + 1, length_m / steps);
    double skipped_m = 0; /* beyond the last sample before each reversal, and back to it */
    for (track->count = 0; track->count <= (size_t)steps;) {
        const double distance_m = (double)track->count * track->step_m + skipped_m;
        if (distance_m > length_m + track->step_m / 2 && track->count >= 2) {
            break;
        }
        if (advance(&c, distance_m)) {
            add_sample(track, &c, distance_m);
        } else if (track->count > 0) {
            skipped_m += 2 * fmax(0, c.passed_m - (distance_m - track->step_m));
            add_reversal(track);
        }
    }
    if (track->reversal_count > 0) {
        track->reversal_count -=
            track->reversals[track->reversal_count - 1].sample == track->count - 1;
    }
    find_shared_rails(track);
    return track;
}
