/* What is mapped beside the line: land, water, roads, other tracks and buildings, as plain data in
 * the world's frame. Once finished it never changes, so any thread may read it. */
#pragma once

#include "sim/common/vec.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum map_layer {
    MAP_LAND,
    MAP_WATER,
    MAP_ROADS,
    MAP_TRACKS,
    MAP_BUILDINGS,
    MAP_LAYER_COUNT
} map_layer;

/** In the order of the layers. All are areas but where it says. */
typedef enum map_kind {
    MAP_NOTHING,
    MAP_FOREST,
    MAP_SCRUB,
    MAP_GRASS,
    MAP_HEATH,
    MAP_FIELD,
    MAP_VINEYARD,
    MAP_ORCHARD,
    MAP_PARK,
    MAP_PITCH,
    MAP_GARDENS, /* around homes */
    MAP_PAVING,
    MAP_GRAVEL,
    MAP_ROCK,
    MAP_SAND,
    MAP_ICE,
    MAP_MARSH,
    MAP_POOL,
    MAP_TREE, /* a point */

    MAP_STREAM, /* a line */
    MAP_RIVER,  /* a line, with the water's level at each point */
    MAP_COAST,  /* a line, with the land on its left */
    MAP_RIVER_AREA,
    MAP_LAKE,
    MAP_SEA, /* made from the coast: all that lies inside an odd number of its rings */

    MAP_FOOTPATH, /* lines, from here */
    MAP_FARM_ROAD,
    MAP_SERVICE_ROAD,
    MAP_STREET,
    MAP_MAIN_ROAD,
    MAP_MOTORWAY,
    MAP_PIER, /* an area */

    MAP_TRAMWAY, /* a line */
    MAP_RAILWAY, /* a line */
    MAP_PLATFORM,

    MAP_BUILDING, /* of no stated use */
    MAP_HOUSE,
    MAP_BLOCK, /* of flats or offices */
    MAP_HALL,
    MAP_BARN,
    MAP_SHED,
    MAP_CHURCH,
    MAP_CANOPY,
    MAP_KIND_COUNT
} map_kind;

typedef enum map_roof {
    MAP_ROOF_UNKNOWN,
    MAP_ROOF_FLAT,
    MAP_ROOF_GABLED,
    MAP_ROOF_HIPPED
} map_roof;
typedef enum map_leaves { MAP_LEAVES_UNKNOWN, MAP_NEEDLES, MAP_BROAD_LEAVES } map_leaves;

typedef struct map_point {
    int32_t x_cm, z_cm;
    /* Of a river or a bridge, above the sea. Of any other road or track, above the ground. */
    float height_m;
} map_point;

/** A line, or a ring whose last point repeats its first. */
typedef struct map_part {
    uint32_t first, count;
} map_part;

/** An area's first part is its outline, anticlockwise from above. The rest are holes, clockwise. */
typedef struct map_feature {
    sim_box box;
    uint32_t first_part, part_count;
    map_kind kind;
    float area_m2;
    float width_m;               /* of a line; of a track, its gauge */
    float height_m;              /* a building's, up to its eaves; a lake's level */
    float clearance_m;           /* under a building that stands on others, or on posts */
    uint32_t wall_rgb, roof_rgb; /* or zero */
    uint8_t roof;                /* a map_roof */
    uint8_t leaves;              /* a map_leaves */
    bool is_bridge;
    bool is_fragment; /* another stands for the same object of the file */
} map_feature;

typedef struct sim_map {
    map_feature *features; /* in the order in which to paint them */
    map_part *parts;
    map_point *points;
    size_t feature_count, part_count, point_count;
    struct map_entry *index;

    size_t counts[MAP_LAYER_COUNT]; /* of the file's objects */
    sim_box built, coast;           /* around all the buildings, and all the coast */
    bool has_coast;
    bool is_from_openstreetmap;
} sim_map;

typedef struct map_found {
    const map_feature **items; /* the caller frees the array */
    size_t count;
} map_found;

typedef struct map_line {
    map_point *points;
    uint32_t count;
} map_line;

#define MAP_CREDIT "© OpenStreetMap contributors"

/** NULL is allowed. */
static inline bool map_needs_credit(const sim_map *map) {
    return map != NULL && map->is_from_openstreetmap;
}

static inline map_layer map_layer_of(map_kind kind) {
    return (map_layer)((kind >= MAP_STREAM) + (kind >= MAP_FOOTPATH) + (kind >= MAP_TRAMWAY) +
                       (kind >= MAP_BUILDING));
}

static inline bool map_is_line(map_kind kind) {
    return (kind >= MAP_STREAM && kind <= MAP_COAST) ||
           (kind >= MAP_FOOTPATH && kind <= MAP_MOTORWAY) || kind == MAP_TRAMWAY ||
           kind == MAP_RAILWAY;
}

/** Whether it is an area with walls. */
static inline bool map_is_solid(map_kind kind) {
    return kind == MAP_PIER || kind >= MAP_PLATFORM;
}

static inline map_line map_part_of(const sim_map *map, const map_feature *feature, uint32_t index) {
    const map_part part = map->parts[feature->first_part + index];
    return (map_line){&map->points[part.first], part.count};
}

/** The height of the result is zero. */
static inline sim_vec3 map_place(map_point point) {
    return (sim_vec3){point.x_cm * 0.01, 0, point.z_cm * 0.01};
}

static inline bool map_same_place(map_point a, map_point b) {
    return a.x_cm == b.x_cm && a.z_cm == b.z_cm;
}

/** The features of a layer whose boxes meet `box`, in the order in which to paint them. It leaves
 *  out those whose longer side is under `smallest_m`. */
map_found map_find(const sim_map *map, map_layer layer, sim_box box, double smallest_m);

/* ---- Making one, from all zeros ---- */

/** Begins a feature like this one, with no parts. */
void map_begin(sim_map *map, map_feature like);

/** Adds a part to the last feature, closing and turning it if that is an area. It is left out, and
 *  the result is false, if too few different points remain. */
bool map_add_part(sim_map *map, const sim_vec3 *points, size_t count);

/** Drops what is empty or there twice, joins what was cut up, guesses the heights that buildings
 *  lack, and makes the index. */
void map_finish(sim_map *map);

void map_free(sim_map *map);
