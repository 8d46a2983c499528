#include "sim/common/noise.h"

#include "sim/common/vec.h"

/* A corner of the lattice cell around a point. */
typedef struct corner {
    double x, z;               /* from the corner to the point */
    double random_x, random_z; /* -1 to 1 */
    sim_relief weight;
} corner;

/* floor() is a library call on x86-64 processors of the base level, and this is the hot path. */
static inline int64_t round_down(double value) {
    const int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

static inline void find_corners(double x, double z, uint32_t seed, corner corners[4]) {
    const int64_t left = round_down(x);
    const int64_t top = round_down(z);
    const double u = x - (double)left;
    const double v = z - (double)top;
    const double ease_u = u * u * u * (10 + u * (6 * u - 15));
    const double ease_v = v * v * v * (10 + v * (6 * v - 15));
    const double rate_u = 30 * u * u * (1 - u) * (1 - u);
    const double rate_v = 30 * v * v * (1 - v) * (1 - v);
    for (int k = 0; k < 4; k++) {
        const int i = k % 2;
        const int j = k / 2;
        uint32_t hash = (uint32_t)(left + i) * 0x9e3779b1U ^ (uint32_t)(top + j) * 0x85ebca77U ^
                        seed * 0xc2b2ae3dU;
        hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
        hash = (hash ^ hash >> 13) * 0x297a2d39U;
        hash ^= hash >> 16;
        const double across = i ? ease_u : 1 - ease_u;
        const double down = j ? ease_v : 1 - ease_v;
        corners[k] = (corner){
            .x = u - i,
            .z = v - j,
            .random_x = (hash & 0xffff) * (2.0 / 0xffff) - 1,
            .random_z = (hash >> 16) * (2.0 / 0xffff) - 1,
            .weight = {across * down, (i ? rate_u : -rate_u) * down,
                       (j ? rate_v : -rate_v) * across},
        };
    }
}

sim_relief sim_noise(double x, double z, uint32_t seed) {
    corner corners[4];
    find_corners(x, z, seed, corners);
    sim_relief sum = {0};
    for (const corner *c = corners; c < corners + 4; c++) {
        const double ramp = c->random_x * c->x + c->random_z * c->z;
        sum.value += c->weight.value * ramp;
        sum.dx += c->weight.dx * ramp + c->weight.value * c->random_x;
        sum.dz += c->weight.dz * ramp + c->weight.value * c->random_z;
    }
    return (sim_relief){1.6 * sum.value, 1.6 * sum.dx, 1.6 * sum.dz};
}

/* Each corner has a wave of its own phase. The slope is the waves' alone, not the blend's. */
sim_relief sim_furrows(double x, double z, double across_x, double across_z, uint32_t seed) {
    corner corners[4];
    find_corners(x, z, seed, corners);
    double value = 0;
    double rate = 0;
    for (const corner *c = corners; c < corners + 4; c++) {
        const double phase = c->x * across_x + c->z * across_z + 0.4 * c->random_x;
        const double saw = 2 * (phase - (double)round_down(phase)) - 1;
        const double t = fabs(saw);
        value += c->weight.value * (2 * t * t * (3 - 2 * t) - 1);
        rate += c->weight.value * 24 * saw * (1 - t);
    }
    return (sim_relief){value, rate * across_x, rate * across_z};
}
