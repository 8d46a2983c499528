/* Each stretch of coast is carried straight on, away from the middle of the map, and closed round a
 * distant circle. Either way round will do: crossing a stretch then always leads into or out of one
 * ring, and a last ring about everything swaps land and sea if they came out the wrong way. */
#include "sim/map/coast.h"

#include "sim/common/memory.h"

#define BEYOND_HORIZON_M 1e5

enum { CIRCLE_STEPS = 16 };

typedef struct circle {
    sim_vec3 centre;
    double radius_m;
} circle;

static sim_vec3 point_on(circle rim, double angle_rad) {
    return sim_add(rim.centre,
                   sim_scale((sim_vec3){cos(angle_rad), 0, sin(angle_rad)}, rim.radius_m));
}

static double bearing_rad(circle rim, map_point point) {
    const sim_vec3 out = sim_sub(map_place(point), rim.centre);
    return atan2(out.z, out.x);
}

/* Adds a ring of the line's points, and then an arc. */
static void add_ring(sim_map *map, map_line line, circle rim, double from_rad, double to_rad) {
    sim_vec3 *points = SIM_NEW(sim_vec3, line.count + CIRCLE_STEPS + 1);
    size_t count = 0;
    for (; count < line.count; count++) {
        points[count] = map_place(line.points[count]);
    }
    for (int i = 0; from_rad != to_rad && i <= CIRCLE_STEPS; i++) {
        points[count++] = point_on(rim, sim_lerp(from_rad, to_rad, (double)i / CIRCLE_STEPS));
    }
    map_add_part(map, points, count);
    free(points);
}

static bool holds(const sim_map *map, const map_feature *area, sim_vec3 point) {
    bool inside = false;
    for (uint32_t part = 0; part < area->part_count; part++) {
        const map_line ring = map_part_of(map, area, part);
        for (uint32_t i = 1; i < ring.count; i++) {
            const sim_vec3 a = map_place(ring.points[i - 1]), b = map_place(ring.points[i]);
            inside ^= (a.z > point.z) != (b.z > point.z) &&
                      point.x < sim_lerp(a.x, b.x, (point.z - a.z) / (b.z - a.z));
        }
    }
    return inside;
}

static bool is_coast(const map_feature *feature) {
    return feature->kind == MAP_COAST && feature->part_count > 0;
}

void map_add_sea(sim_map *map) {
    const size_t count = map->feature_count;
    map_line longest = {0};
    for (const map_feature *f = map->features; f != SIM_END(map->features, count); f++) {
        if (is_coast(f)) {
            map->coast = map->has_coast ? sim_box_union(map->coast, f->box) : f->box;
            map->has_coast = true;
            longest =
                map_part_of(map, f, 0).count > longest.count ? map_part_of(map, f, 0) : longest;
        }
    }
    if (longest.count == 0) {
        return;
    }
    const sim_vec3 a = map_place(longest.points[longest.count / 2 - 1]);
    const sim_vec3 b = map_place(longest.points[longest.count / 2]);
    const sim_vec3 at_sea =
        sim_add(sim_mix(a, b, 0.5), sim_scale(sim_right_of(sim_sub(b, a)), 0.05));
    const circle rim = {sim_box_middle(map->coast), sim_box_side(map->coast) + BEYOND_HORIZON_M};

    map_begin(map, (map_feature){.kind = MAP_SEA});
    for (size_t i = 0; i < count; i++) {
        if (is_coast(&map->features[i])) {
            const map_line line = map_part_of(map, &map->features[i], 0);
            add_ring(map, line, rim, bearing_rad(rim, line.points[line.count - 1]),
                     bearing_rad(rim, line.points[0]));
        }
    }
    if (!holds(map, &map->features[count], at_sea)) {
        add_ring(map, (map_line){0}, rim, 0, 2 * SIM_PI);
    }
}
