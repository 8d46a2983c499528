#include "sim/common/nearby.h"

#include "sim/common/memory.h"

/* The axis is askew, so that no meridian or parallel has one key all along it. */
static double key_of(sim_vec3 point) {
    return sim_dot(point, (sim_vec3){0.48, 0.6, 0.64});
}

static int compare_entries(const void *left, const void *right) {
    const sim_nearby_entry *a = left;
    const sim_nearby_entry *b = right;
    if (a->key_m != b->key_m) {
        return a->key_m < b->key_m ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

sim_nearby sim_nearby_sort(const sim_vec3 *points, size_t count) {
    const sim_nearby all = {SIM_NEW(sim_nearby_entry, count), count};
    for (uint32_t i = 0; i < count; i++) {
        all.entries[i] = (sim_nearby_entry){key_of(points[i]), i};
    }
    qsort(all.entries, count, sizeof *all.entries, compare_entries);
    return all;
}

static size_t first_from(sim_nearby all, double key_m) {
    size_t low = 0;
    for (size_t high = all.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (all.entries[middle].key_m < key_m) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

sim_nearby sim_nearby_candidates(sim_nearby all, sim_vec3 place, double radius_m) {
    const size_t first = first_from(all, key_of(place) - radius_m);
    return (sim_nearby){all.entries + first, first_from(all, key_of(place) + radius_m) - first};
}
