/* Points and directions in double precision, and the scalar helpers that go with them.
 *
 * The world's frame is right-handed and in metres: +x east, +y up from sea level, +z south. */
#pragma once

#include <math.h>
#include <stdbool.h>

#define SIM_PI 3.14159265358979323846
#define SIM_RADIANS_PER_DEGREE (SIM_PI / 180)

typedef struct sim_vec3 {
    double x, y, z;
} sim_vec3;

/** Degrees on WGS 84. */
typedef struct sim_lon_lat {
    double longitude, latitude;
} sim_lon_lat;

/** A rectangle on the map. */
typedef struct sim_box {
    double min_x, min_z, max_x, max_z;
} sim_box;

static inline double sim_clamp(double value, double low, double high) {
    return value < low ? low : (value > high ? high : value);
}

static inline double sim_lerp(double from, double to, double t) {
    return from + (to - from) * t;
}

/** 0 at `from`, 1 at `to`, and level at both. `from` may be the greater. */
static inline double sim_smoothstep(double from, double to, double value) {
    const double t = sim_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline sim_vec3 sim_add(sim_vec3 a, sim_vec3 b) {
    return (sim_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sim_vec3 sim_sub(sim_vec3 a, sim_vec3 b) {
    return (sim_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sim_vec3 sim_scale(sim_vec3 v, double factor) {
    return (sim_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline sim_vec3 sim_mix(sim_vec3 from, sim_vec3 to, double t) {
    return sim_add(from, sim_scale(sim_sub(to, from), t));
}

static inline double sim_dot(sim_vec3 a, sim_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sim_vec3 sim_cross(sim_vec3 a, sim_vec3 b) {
    return (sim_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double sim_length(sim_vec3 v) {
    return sqrt(sim_dot(v, v));
}

static inline double sim_distance(sim_vec3 a, sim_vec3 b) {
    return sim_length(sim_sub(a, b));
}

/** The zero vector stays zero. */
static inline sim_vec3 sim_normalize(sim_vec3 v) {
    const double length = sim_length(v);
    return length > 0 ? sim_scale(v, 1 / length) : v;
}

/** How far from `a` (0) to `b` (1) the segment comes nearest to `point`. */
static inline double sim_nearest_on_segment(sim_vec3 a, sim_vec3 b, sim_vec3 point) {
    const sim_vec3 along = sim_sub(b, a);
    const double squared = sim_dot(along, along);
    return squared > 0 ? sim_clamp(sim_dot(sim_sub(point, a), along) / squared, 0, 1) : 0;
}

static inline sim_box sim_box_grow(sim_box box, double margin) {
    return (sim_box){box.min_x - margin, box.min_z - margin, box.max_x + margin,
                     box.max_z + margin};
}

static inline sim_box sim_box_around(sim_vec3 point) {
    return (sim_box){point.x, point.z, point.x, point.z};
}

static inline sim_box sim_box_union(sim_box a, sim_box b) {
    return (sim_box){fmin(a.min_x, b.min_x), fmin(a.min_z, b.min_z), fmax(a.max_x, b.max_x),
                     fmax(a.max_z, b.max_z)};
}

static inline sim_vec3 sim_box_middle(sim_box box) {
    return (sim_vec3){(box.min_x + box.max_x) / 2, 0, (box.min_z + box.max_z) / 2};
}

/** The longer one. */
static inline double sim_box_side(sim_box box) {
    const double x = box.max_x - box.min_x, z = box.max_z - box.min_z;
    return x > z ? x : z;
}

static inline bool sim_boxes_meet(sim_box a, sim_box b) {
    return a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_z <= b.max_z && b.min_z <= a.max_z;
}

/** Twice a triangle's area on the map: positive if it runs anticlockwise, as seen from above. */
static inline double sim_turn(sim_vec3 a, sim_vec3 b, sim_vec3 c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

/** Whether the segments from a to b and from c to d cross on the map, not counting their ends. */
static inline bool sim_segments_cross(sim_vec3 a, sim_vec3 b, sim_vec3 c, sim_vec3 d) {
    return sim_turn(a, b, c) * sim_turn(a, b, d) < 0 && sim_turn(c, d, a) * sim_turn(c, d, b) < 0;
}

/** The level unit vector to the right of a direction. */
static inline sim_vec3 sim_right_of(sim_vec3 direction) {
    return sim_normalize((sim_vec3){-direction.z, 0, direction.x});
}
