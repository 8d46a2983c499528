#include "sim/fit/yards.h"

#include "sim/common/memory.h"
#include "sim/rail/track_data.h"

#define STEP_M 2.5

enum { SAME_TRACK_M = 2, WIDEST_GAP_M = 12, WIDEST_M = 36 };

/* For each side of each sample, a bit for each metre out at which something lies. */
typedef uint64_t occupancy[2];

static void mark_segment(const sim_track *track, occupancy *marks, sim_vec3 a, sim_vec3 b) {
    const int steps = (int)(sim_distance(a, b) / STEP_M) + 1;
    for (int i = 0; i <= steps; i++) {
        const sim_vec3 point = sim_mix(a, b, (double)i / steps);
        sim_nearest near;
        if (sim_track_nearest(track, point.x, point.z, WIDEST_M, &near)) {
            const sim_pose pose = sim_track_pose(track, near.distance_m);
            const sim_vec3 right = sim_right_of(pose.tangent);
            const double out_m = sim_dot(sim_sub(point, pose.position), right);
            if (fabs(sim_dot(sim_normalize(sim_sub(b, a)), right)) < 0.4) {
                marks[sim_track_sample_at(track, near.distance_m)][out_m > 0] |=
                    UINT64_C(1) << lround(fabs(out_m));
            }
        }
    }
}

void sim_widen_bed(sim_track *track, const sim_map *map) {
    occupancy *marks = SIM_NEW(occupancy, track->count + 1);
    for (const map_feature *f = map->features; f != SIM_END(map->features, map->feature_count);
         f++) {
        const map_line line = map_part_of(map, f, 0);
        for (uint32_t i = 1; (f->kind == MAP_RAILWAY || f->kind == MAP_PLATFORM) && i < line.count;
             i++) {
            mark_segment(track, marks, map_place(line.points[i - 1]), map_place(line.points[i]));
        }
    }
    track->beside_m = sim_allocate(track->count, sizeof *track->beside_m);
    for (size_t i = 0; i < 2 * track->count; i++) {
        const size_t sample = i / 2, side = i % 2;
        const uint64_t taken =
            marks[sample - (sample > 0)][side] | marks[sample][side] | marks[sample + 1][side];
        uint8_t *last_m = &track->beside_m[sample][side];
        for (uint8_t out_m = SAME_TRACK_M; out_m <= *last_m + WIDEST_GAP_M && out_m <= WIDEST_M;
             out_m++) {
            *last_m = taken >> out_m & 1 ? out_m : *last_m;
        }
    }
    free(marks);
}
