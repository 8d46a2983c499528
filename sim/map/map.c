/* The index is a loose quadtree, kept as a sorted array: a feature is filed under the middle of its
 * box, in the finest grid whose cells are as large as it is. */
#include "sim/map/map.h"

#include "sim/common/memory.h"
#include "sim/map/chains.h"
#include "sim/map/coast.h"
#include "sim/map/storeys.h"

#define FINEST_CELL_M 128.0
#define FARTHEST_M 2e7 /* from the origin, so that centimetres fit */

enum { LEVELS = 20, CELL_BITS = 24 };

struct map_entry {
    uint64_t key;
    const map_feature *feature;
};

void map_begin(sim_map *map, map_feature like) {
    like.first_part = (uint32_t)map->part_count;
    like.part_count = 0;
    like.area_m2 = 0;
    SIM_APPEND(map->features, map->feature_count, like);
}

static int32_t centimetres(double metres) {
    return (int32_t)lround(100 * sim_clamp(metres, -FARTHEST_M, FARTHEST_M));
}

/* Positive if it runs anticlockwise. */
static double area_m2(map_line ring) {
    const sim_vec3 origin = map_place(ring.points[0]);
    double sum = 0;
    for (uint32_t i = 1; i + 1 < ring.count; i++) {
        sum += sim_turn(origin, map_place(ring.points[i]), map_place(ring.points[i + 1]));
    }
    return sum / 2;
}

static void turn_round(map_line line) {
    for (map_point *a = line.points, *b = a + line.count - 1; a < b; a++, b--) {
        const map_point kept = *a;
        *a = *b;
        *b = kept;
    }
}

bool map_add_part(sim_map *map, const sim_vec3 *points, size_t count) {
    map_feature *feature = &map->features[map->feature_count - 1];
    const bool is_ring = !map_is_line(feature->kind) && feature->kind != MAP_TREE;
    const size_t first = map->point_count;
    for (size_t i = 0; count > 0 && i < count + is_ring; i++) {
        const map_point point = {centimetres(points[i % count].x), centimetres(points[i % count].z),
                                 0};
        if (i == 0 || !map_same_place(point, map->points[map->point_count - 1])) {
            SIM_APPEND(map->points, map->point_count, point);
        }
    }
    const map_part part = {(uint32_t)first, (uint32_t)(map->point_count - first)};
    if (part.count < (is_ring ? 4u : 1u + map_is_line(feature->kind))) {
        map->point_count = first;
        return false;
    }
    const map_line line = {&map->points[first], part.count};
    if (is_ring) {
        const double signed_m2 = feature->part_count == 0 ? area_m2(line) : -area_m2(line);
        if (signed_m2 < 0) {
            turn_round(line);
        }
        feature->area_m2 += (float)(feature->part_count == 0 ? fabs(signed_m2) : -fabs(signed_m2));
    }
    for (uint32_t i = 0; i < line.count; i++) {
        const sim_box around = sim_box_around(map_place(line.points[i]));
        feature->box = feature->part_count + i == 0 ? around : sim_box_union(feature->box, around);
    }
    SIM_APPEND(map->parts, map->part_count, part);
    feature->part_count++;
    return true;
}

/* Small areas of land lie on large ones, and main roads on minor ones. */
static int by_painting(const map_feature *a, const map_feature *b) {
    const bool are_land = a->kind < MAP_TREE && b->kind < MAP_TREE;
    const double differences[] = {are_land ? 0 : (int)a->kind - (int)b->kind,
                                  b->area_m2 - a->area_m2,
                                  a->box.min_x - b->box.min_x,
                                  a->box.min_z - b->box.min_z,
                                  a->box.max_x - b->box.max_x,
                                  a->box.max_z - b->box.max_z,
                                  (int)a->kind - (int)b->kind};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++) {
        if (differences[i] != 0) {
            return differences[i] < 0 ? -1 : 1;
        }
    }
    return 0;
}

static int by_painting_and_age(const void *left, const void *right) {
    const map_feature *a = left, *b = right;
    const int order = by_painting(a, b);
    return order != 0 ? order : (a->first_part > b->first_part) - (a->first_part < b->first_part);
}

static bool are_twins(const sim_map *map, const map_feature *a, const map_feature *b) {
    const map_line one = map_part_of(map, a, 0), other = map_part_of(map, b, 0);
    return by_painting(a, b) == 0 && one.count == other.count &&
           map_same_place(one.points[one.count / 2], other.points[one.count / 2]);
}

static void sort_features(sim_map *map) {
    qsort(map->features, map->feature_count, sizeof *map->features, by_painting_and_age);
    size_t kept = 0;
    for (const map_feature *f = map->features; f != SIM_END(map->features, map->feature_count);
         f++) {
        if (f->part_count > 0 && (kept == 0 || !are_twins(map, f, &map->features[kept - 1]))) {
            map->features[kept++] = *f;
        }
    }
    map->feature_count = kept;
}

static uint64_t cell_at(double metres, int level) {
    const double cell =
        floor(sim_clamp(metres, -FARTHEST_M, FARTHEST_M) / ldexp(FINEST_CELL_M, level));
    return (uint64_t)(cell + (1 << (CELL_BITS - 1)));
}

static uint64_t key_of(map_layer layer, int level, uint64_t row, uint64_t column) {
    return (((uint64_t)layer * LEVELS + (uint64_t)level) << CELL_BITS | row) << CELL_BITS | column;
}

static int by_key(const void *left, const void *right) {
    const struct map_entry *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static void make_index(sim_map *map) {
    map->index = SIM_NEW(struct map_entry, map->feature_count);
    for (size_t i = 0; i < map->feature_count; i++) {
        const map_feature *f = &map->features[i];
        const int level = (int)ceil(log2(fmax(sim_box_side(f->box) / FINEST_CELL_M, 1)));
        const sim_vec3 middle = sim_box_middle(f->box);
        map->index[i] =
            (struct map_entry){key_of(map_layer_of(f->kind), level, cell_at(middle.z, level),
                                      cell_at(middle.x, level)),
                               f};
    }
    qsort(map->index, map->feature_count, sizeof *map->index, by_key);
}

static void take_stock(sim_map *map) {
    for (const map_feature *f = map->features; f != SIM_END(map->features, map->feature_count);
         f++) {
        const map_layer layer = map_layer_of(f->kind);
        if (layer == MAP_BUILDINGS) {
            map->built = map->counts[layer] == 0 ? f->box : sim_box_union(map->built, f->box);
        }
        map->counts[layer] += !f->is_fragment && f->kind != MAP_TREE;
    }
}

void map_finish(sim_map *map) {
    if (map->feature_count == 0) {
        return;
    }
    sort_features(map);
    take_stock(map);
    map_join_lines(map);
    map_add_sea(map);
    sort_features(map);
    make_index(map);
    map_guess_heights(map);
}

static size_t first_from(const sim_map *map, uint64_t key) {
    size_t low = 0;
    for (size_t high = map->feature_count; low < high;) {
        const size_t middle = (low + high) / 2;
        *(map->index[middle].key < key ? &low : &high) = middle + (map->index[middle].key < key);
    }
    return low;
}

static int by_address(const void *left, const void *right) {
    const map_feature *const *a = left, *const *b = right;
    return (*a > *b) - (*a < *b);
}

map_found map_find(const sim_map *map, map_layer layer, sim_box box, double smallest_m) {
    map_found found = {0};
    for (int level = 0; level < LEVELS; level++) {
        const sim_box reach = sim_box_grow(box, ldexp(FINEST_CELL_M / 2, level));
        const uint64_t left = cell_at(reach.min_x, level), right = cell_at(reach.max_x, level);
        for (uint64_t row = cell_at(reach.min_z, level); row <= cell_at(reach.max_z, level);
             row++) {
            const uint64_t last = key_of(layer, level, row, right);
            for (size_t i = first_from(map, key_of(layer, level, row, left));
                 i < map->feature_count && map->index[i].key <= last; i++) {
                const map_feature *f = map->index[i].feature;
                if (sim_boxes_meet(f->box, box) && sim_box_side(f->box) >= smallest_m) {
                    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
                    SIM_APPEND(found.items, found.count, f);
                }
            }
        }
    }
    if (found.count > 1) {
        qsort(found.items, found.count, sizeof(const map_feature *), by_address);
    }
    return found;
}

void map_free(sim_map *map) {
    free(map->index);
    free(map->points);
    free(map->parts);
    free(map->features);
}
