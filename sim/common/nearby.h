/* Points sorted along one axis, so that those near a place are a short run of the array. */
#pragma once

#include "sim/common/vec.h"

#include <stddef.h>
#include <stdint.h>

typedef struct sim_nearby_entry {
    double key_m;
    uint32_t index;
} sim_nearby_entry;

typedef struct sim_nearby {
    sim_nearby_entry *entries; /* the caller frees them */
    size_t count;
} sim_nearby;

sim_nearby sim_nearby_sort(const sim_vec3 *points, size_t count);

/** A part of `all` that holds every point within `radius_m` of `place`, and some others. */
sim_nearby sim_nearby_candidates(sim_nearby all, sim_vec3 place, double radius_m);
