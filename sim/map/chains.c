#include "sim/map/chains.h"

#include "sim/common/memory.h"

#define NO_PARTNER SIZE_MAX

/* Feature n starts at end 2n, and finishes at end 2n + 1. */
typedef struct line_end {
    map_kind kind;
    map_point point;
    size_t number;
} line_end;

static bool has_direction(map_kind kind) {
    return kind == MAP_COAST || kind == MAP_RIVER;
}

static bool is_joinable(const map_feature *feature) {
    return has_direction(feature->kind) || (feature->is_bridge && map_is_line(feature->kind));
}

static int by_place(const void *left, const void *right) {
    const line_end *a = left, *b = right;
    const int64_t differences[] = {(int64_t)a->kind - b->kind,
                                   (int64_t)a->point.x_cm - b->point.x_cm,
                                   (int64_t)a->point.z_cm - b->point.z_cm};
    for (size_t i = 0; i < 3; i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return (a->number > b->number) - (a->number < b->number);
}

/* For each end, the one that it is joined to. */
static size_t *pair_ends(const sim_map *map) {
    size_t *partners = SIM_NEW(size_t, 2 * map->feature_count);
    line_end *ends = NULL;
    size_t count = 0;
    for (size_t i = 0; i < 2 * map->feature_count; i++) {
        const map_feature *feature = &map->features[i / 2];
        partners[i] = NO_PARTNER;
        if (is_joinable(feature)) {
            const map_line line = map_part_of(map, feature, 0);
            SIM_APPEND(ends, count,
                       (line_end){feature->kind, line.points[i % 2 * (line.count - 1)], i});
        }
    }
    if (count > 0) {
        qsort(ends, count, sizeof *ends, by_place);
    }
    for (size_t i = 1; i < count; i++) {
        const line_end *a = &ends[i - 1], *b = &ends[i];
        if (a->kind == b->kind && map_same_place(a->point, b->point) &&
            partners[a->number] == NO_PARTNER &&
            (!has_direction(a->kind) || a->number % 2 != b->number % 2)) {
            partners[a->number] = b->number;
            partners[b->number] = a->number;
        }
    }
    free(ends);
    return partners;
}

static void join_from(sim_map *map, const size_t *partners, size_t end) {
    const map_feature like = map->features[end / 2];
    sim_vec3 *points = NULL;
    size_t count = 0;
    for (; end != NO_PARTNER && map->features[end / 2].part_count > 0; end = partners[end ^ 1]) {
        const map_line line = map_part_of(map, &map->features[end / 2], 0);
        for (uint32_t i = 0; i < line.count; i++) {
            SIM_APPEND(points, count, map_place(line.points[end % 2 ? line.count - 1 - i : i]));
        }
        map->features[end / 2].part_count = 0;
    }
    map_begin(map, like);
    map_add_part(map, points, count);
    free(points);
}

void map_join_lines(sim_map *map) {
    const size_t count = map->feature_count;
    size_t *partners = pair_ends(map);
    /* Chains are followed from a loose end. What is left after those is rings. */
    for (int rings = 0; rings < 2; rings++) {
        for (size_t end = 0; end < 2 * count; end++) {
            const map_feature *feature = &map->features[end / 2];
            if (feature->part_count > 0 && partners[end ^ 1] != NO_PARTNER &&
                (rings || partners[end] == NO_PARTNER) &&
                (end % 2 == 0 || !has_direction(feature->kind))) {
                join_from(map, partners, end);
            }
        }
    }
    free(partners);
}
