#include "sim/map/storeys.h"

#include "sim/common/memory.h"

#define BLOCK_M 60.0 /* the buildings in a square this wide share their surroundings */
#define SURROUNDINGS_M 100.0

typedef struct surroundings {
    double cover;    /* the share of the ground that is built on */
    double height_m; /* the geometric mean of the heights that are mapped */
    double trust;    /* in that, from 0 to 1 */
} surroundings;

static surroundings look_around(const sim_map *map, sim_box block) {
    const sim_box box = sim_box_grow(block, SURROUNDINGS_M - BLOCK_M / 2);
    const map_found near = map_find(map, MAP_BUILDINGS, box, 0);
    double built_m2 = 0, logs = 0, known = 0;
    for (size_t i = 0; i < near.count; i++) {
        const map_feature *f = near.items[i];
        built_m2 += fmin(f->area_m2, 1200); /* one factory does not make a city */
        if (f->height_m > 0 && f->kind <= MAP_BLOCK) {
            logs += log((double)f->height_m);
            known++;
        }
    }
    free(near.items);
    return (surroundings){built_m2 / (4 * SURROUNDINGS_M * SURROUNDINGS_M),
                          exp(logs / fmax(known, 1)), known / (known + 3)};
}

static double guess_m(const map_feature *f, surroundings around) {
    const double luck = fmod(fabs(f->box.min_x * 7.31 + f->box.min_z * 3.77), 1);
    const double urban = sim_smoothstep(0.17, 0.42, around.cover);
    switch (f->kind) {
    case MAP_HOUSE:
        return MAP_STOREY_M * (f->area_m2 < 50 ? 1 : 2);
    case MAP_HALL:
        return 5 + 3 * luck + 4 * sim_smoothstep(300, 4000, f->area_m2);
    case MAP_BARN:
        return 3 + 2 * sim_smoothstep(50, 400, f->area_m2);
    case MAP_SHED:
        return 2.5;
    case MAP_CHURCH:
        return 4 + 7 * sim_smoothstep(30, 500, f->area_m2);
    case MAP_CANOPY:
        return 4.5;
    default:
        break;
    }
    const double large = sim_smoothstep(130, 600, f->area_m2);
    const double usual = (f->kind == MAP_BLOCK ? 3 : 2) + large * (1 + 4 * urban) + 1.5 * urban;
    const double storeys = sim_lerp(usual, around.height_m / MAP_STOREY_M, around.trust * large);
    /* A small footprint cannot carry a tower. */
    const double most = f->area_m2 < 40 ? 1 : f->area_m2 / 20;
    return MAP_STOREY_M * fmax(1, round(fmin(storeys * (0.8 + luck * (0.4 + 0.3 * urban)), most)));
}

void map_guess_heights(sim_map *map) {
    float *guesses_m = SIM_NEW(float, map->feature_count);
    for (size_t i = 0; i < map->feature_count; i++) {
        if (map->features[i].kind < MAP_BUILDING || guesses_m[i] > 0) {
            continue;
        }
        const sim_vec3 middle = sim_box_middle(map->features[i].box);
        const double x = BLOCK_M * floor(middle.x / BLOCK_M),
                     z = BLOCK_M * floor(middle.z / BLOCK_M);
        const sim_box block = {x, z, x + BLOCK_M, z + BLOCK_M};
        const surroundings around = look_around(map, block);
        const map_found inside = map_find(map, MAP_BUILDINGS, block, 0);
        for (size_t k = 0; k < inside.count; k++) {
            const map_feature *f = inside.items[k];
            if (sim_boxes_meet(sim_box_around(sim_box_middle(f->box)), block)) {
                guesses_m[f - map->features] = (float)guess_m(f, around);
            }
        }
        free(inside.items);
    }
    for (size_t i = 0; i < map->feature_count; i++) {
        map_feature *f = &map->features[i];
        f->height_m = f->height_m > 0 ? f->height_m : f->clearance_m + guesses_m[i];
    }
    free(guesses_m);
}
