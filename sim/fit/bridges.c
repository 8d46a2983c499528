#include "sim/fit/bridges.h"

#include "sim/common/memory.h"

/* From what is crossed to the top of the deck. */
#define OVER_RAILS_M 7.8
#define OVER_ROAD_M 5.5
#define OVER_RIVER_M 3.5
#define UNDER_VIADUCT_M 6.0 /* from the deck to the rails, for a bridge that passes below them */

#define HIGHEST_LIFT_M 14.0
#define ROAD_GRADE 0.08
#define RAIL_GRADE 0.025
#define STEP_M 2.0

enum { MOST_JUNCTIONS = 8 /* that a ramp runs through */ };

typedef struct works {
    sim_map *map;
    const sim_track *track;
    sim_height_fn *height;
    void *user;
} works;

static double headroom_m(const map_feature *below) {
    if (below->kind == MAP_RIVER) {
        return OVER_RIVER_M;
    }
    if (below->is_bridge || below->kind < MAP_STREET || !map_is_line(below->kind)) {
        return 0;
    }
    return below->kind == MAP_RAILWAY ? OVER_RAILS_M : OVER_ROAD_M;
}

/* How much higher a span must be, for the roads, tracks or rivers under it. */
static double lift_over_layer_m(const works *w, map_layer layer, sim_vec3 from, sim_vec3 to) {
    const map_found near =
        map_find(w->map, layer, sim_box_union(sim_box_around(from), sim_box_around(to)), 0);
    double lift_m = 0;
    for (size_t k = 0; k < near.count; k++) {
        const map_line line = map_part_of(w->map, near.items[k], 0);
        for (uint32_t i = 1; headroom_m(near.items[k]) > 0 && i < line.count; i++) {
            const sim_vec3 a = map_place(line.points[i - 1]), b = map_place(line.points[i]);
            if (sim_segments_cross(from, to, a, b)) {
                const double before = sim_turn(a, b, from), after = sim_turn(a, b, to);
                const sim_vec3 over = sim_mix(from, to, before / (before - after));
                lift_m =
                    fmax(lift_m, w->height(w->user, over) + headroom_m(near.items[k]) - over.y);
            }
        }
    }
    free(near.items);
    return lift_m;
}

static double lift_over_line_m(const works *w, sim_vec3 from, sim_vec3 to) {
    const int steps = (int)(sim_distance(from, to) / STEP_M) + 1;
    const sim_vec3 across = sim_right_of(sim_sub(to, from));
    double lift_m = 0;
    for (int i = 0; w->track != NULL && i <= steps; i++) {
        const sim_vec3 over = sim_mix(from, to, (double)i / steps);
        sim_nearest near;
        if (sim_track_nearest(w->track, over.x, over.z, STEP_M, &near) &&
            sim_track_structure(w->track, near.distance_m) != SIM_TUNNEL) {
            const sim_pose rails = sim_track_pose(w->track, near.distance_m);
            if (rails.position.y < over.y + UNDER_VIADUCT_M &&
                fabs(sim_dot(rails.tangent, across)) > 0.2) {
                lift_m = fmax(lift_m, rails.position.y + OVER_RAILS_M - over.y);
            }
        }
    }
    return lift_m;
}

/* Lifts every road or track that meets a point, by less and less along its length. */
static void add_ramps(const works *w, map_layer layer, map_point top, int junctions) {
    const map_found near = map_find(w->map, layer, sim_box_around(map_place(top)), 0);
    for (size_t k = 0; k < near.count; k++) {
        const map_line line = map_part_of(w->map, near.items[k], 0);
        uint32_t start = 0;
        while (start < line.count && !map_same_place(line.points[start], top)) {
            start++;
        }
        if (start == line.count || near.items[k]->is_bridge || !map_is_line(near.items[k]->kind)) {
            continue;
        }
        line.points[start].height_m = fmaxf(line.points[start].height_m, top.height_m);
        for (int64_t way = -1; way <= 1; way += 2) {
            for (int64_t i = start + way; i >= 0 && i < line.count; i += way) {
                const map_point before = line.points[i - way];
                const double run_m = sim_distance(map_place(before), map_place(line.points[i]));
                const float lift_m =
                    (float)(before.height_m -
                            run_m * (layer == MAP_ROADS ? ROAD_GRADE : RAIL_GRADE));
                if (lift_m <= line.points[i].height_m) {
                    break;
                }
                line.points[i].height_m = lift_m;
                if (junctions > 0) {
                    add_ramps(w, layer, line.points[i], junctions - 1);
                }
            }
        }
    }
    free(near.items);
}

static sim_vec3 on_deck(map_point point) {
    return sim_add(map_place(point), (sim_vec3){0, point.height_m, 0});
}

static void raise_bridge(const works *w, const map_feature *bridge) {
    const map_line deck = map_part_of(w->map, bridge, 0);
    map_point ends[2] = {deck.points[0], deck.points[deck.count - 1]};
    double *along_m = SIM_NEW(double, deck.count);
    for (uint32_t i = 1; i < deck.count; i++) {
        along_m[i] =
            along_m[i - 1] + sim_distance(map_place(deck.points[i - 1]), map_place(deck.points[i]));
    }
    const double first_m = w->height(w->user, map_place(ends[0]));
    const double last_m = w->height(w->user, map_place(ends[1]));
    double lift_m = 0;
    for (uint32_t i = 0; i < deck.count; i++) {
        deck.points[i].height_m =
            (float)sim_lerp(first_m, last_m, along_m[i] / along_m[deck.count - 1]);
        if (i > 0) {
            const sim_vec3 from = on_deck(deck.points[i - 1]), to = on_deck(deck.points[i]);
            lift_m = fmax(lift_m, lift_over_line_m(w, from, to));
            for (map_layer layer = MAP_WATER; layer <= MAP_TRACKS; layer++) {
                lift_m = fmax(lift_m, fmin(lift_over_layer_m(w, layer, from, to), OVER_RAILS_M));
            }
        }
    }
    free(along_m);
    lift_m = fmin(lift_m, HIGHEST_LIFT_M);
    for (uint32_t i = 0; i < deck.count; i++) {
        deck.points[i].height_m += (float)lift_m;
    }
    for (int i = 0; lift_m > 0 && i < 2; i++) {
        ends[i].height_m = (float)lift_m;
        add_ramps(w, map_layer_of(bridge->kind), ends[i], MOST_JUNCTIONS);
    }
}

void sim_raise_bridges(sim_map *map, const sim_track *track, sim_height_fn *height, void *user) {
    const works w = {map, track, height, user};
    for (const map_feature *f = map->features; f != SIM_END(map->features, map->feature_count);
         f++) {
        if (f->is_bridge) {
            raise_bridge(&w, f);
        }
    }
}
