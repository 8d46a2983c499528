/* Repeatable randomness: the same place always gives the same value. */
#pragma once

#include <math.h>
#include <stdint.h>

static inline uint32_t noise_hash(int64_t x, int64_t y, uint32_t seed) {
    uint32_t bits = (uint32_t)x * 0x9e3779b1u ^ ((uint32_t)y + seed * 0x632be5abu) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 13) * 0x297a2d39u;
    return bits ^ bits >> 16;
}

/** From 0 to just under 1. */
static inline double noise_random(int64_t x, int64_t y, uint32_t seed) {
    return noise_hash(x, y, seed) * 0x1p-32;
}

/** Smooth noise from -1 to 1 with features a unit apart. It repeats after `period` units, a power
 *  of two, or as good as never if that is zero. */
double noise_smooth(double x, double y, uint32_t period, uint32_t seed);

/** Octaves of noise_smooth on the map, from `wavelength_m` down to no less than `finest_m`. It
 *  stays mostly within -1 to 1. */
double noise_patches(double x, double z, double wavelength_m, double finest_m, uint32_t seed);

/** The height of knolls and crags, never negative, leaving out those narrower than `finest_m`. */
double noise_crags_m(double x, double z, double finest_m);

typedef struct vw_gullies {
    double slope_x, slope_z; /* rise over run, with the gullies cut in */
    double relief;           /* about -1 at the bottom of one, and 1 on a rib between two */
} vw_gullies;

/** Carves branching gullies down a slope, which gives 90 m data the look of eroded rock.
 *  `depth` runs from 0 to about 1. None is narrower than `finest_m`. */
vw_gullies noise_gullies(double x, double z, double slope_x, double slope_z, double depth,
                         double finest_m);
