#include "sim/fit/branches.h"

#include "sim/common/memory.h"
#include "sim/common/nearby.h"

#define REACH_M 25.0
#define SAME_POINT_M 1.0

typedef struct loose_ends {
    sim_vec3 *points; /* every piece's two ends */
    sim_nearby loose;
} loose_ends;

static loose_ends find_loose_ends(const sim_linework *linework) {
    const size_t count = 2 * linework->piece_count;
    sim_vec3 *points = SIM_NEW(sim_vec3, count);
    for (size_t i = 0; i < count; i++) {
        const sim_piece *piece = &linework->pieces[i / 2];
        points[i] = linework->points[piece->first + i % 2 * (piece->count - 1)];
    }
    const sim_nearby all = sim_nearby_sort(points, count);
    sim_nearby loose = {SIM_NEW(sim_nearby_entry, count), 0};
    for (const sim_nearby_entry *end = all.entries; end != SIM_END(all.entries, count); end++) {
        const sim_nearby others = sim_nearby_candidates(all, points[end->index], SAME_POINT_M);
        size_t meeting = 0;
        for (size_t i = 0; i < others.count && meeting < 2; i++) {
            meeting +=
                sim_distance(points[others.entries[i].index], points[end->index]) < SAME_POINT_M;
        }
        if (meeting < 2) {
            loose.entries[loose.count++] = *end;
        }
    }
    free(all.entries);
    return (loose_ends){points, loose};
}

/* How far along a segment of a piece the first branch beyond `after` leaves; 1 if none does. */
static double next_branch(const loose_ends *ends, size_t piece, const sim_vec3 segment[2],
                          double after) {
    const double length_m = sim_distance(segment[0], segment[1]);
    const sim_nearby around = sim_nearby_candidates(ends->loose, segment[0], length_m + REACH_M);
    double first = 1;
    for (size_t i = 0; i < around.count; i++) {
        const sim_vec3 end = ends->points[around.entries[i].index];
        const double t = sim_nearest_on_segment(segment[0], segment[1], end);
        const double offset_m = sim_distance(sim_mix(segment[0], segment[1], t), end);
        const double clear_m = fmin(t - after, 1 - t) * length_m;
        if (around.entries[i].index / 2 != piece && offset_m < REACH_M &&
            clear_m > SAME_POINT_M + offset_m) {
            first = fmin(first, t);
        }
    }
    return first;
}

void sim_add_branch_points(sim_linework *linework) {
    const loose_ends ends = find_loose_ends(linework);
    sim_vec3 *points = NULL;
    size_t count = 0;
    for (size_t p = 0; p < linework->piece_count; p++) {
        sim_piece *piece = &linework->pieces[p];
        const sim_vec3 *old = &linework->points[piece->first];
        piece->first = (uint32_t)count;
        SIM_APPEND(points, count, old[0]);
        for (const sim_vec3 *segment = old; segment + 1 < old + piece->count; segment++) {
            double t = next_branch(&ends, p, segment, 0);
            while (t < 1) {
                SIM_APPEND(points, count, sim_mix(segment[0], segment[1], t));
                t = next_branch(&ends, p, segment, t);
            }
            SIM_APPEND(points, count, segment[1]);
        }
        piece->count = (uint32_t)count - piece->first;
    }
    free(linework->points);
    linework->points = points;
    linework->point_count = count;
    free(ends.loose.entries);
    free(ends.points);
}
