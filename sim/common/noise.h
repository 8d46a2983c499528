/* Repeatable noise on the plane, with slopes, for making mountains. Features are one unit wide. */
#pragma once

#include <stdint.h>

/** A height and its derivatives along x and z. */
typedef struct sim_relief {
    double value, dx, dz;
} sim_relief;

/** Gradient noise, within about -1 to 1. */
sim_relief sim_noise(double x, double z, uint32_t seed);

/** Furrows, within -1 to 1, whose waves travel along (across_x, across_z), a unit vector. */
sim_relief sim_furrows(double x, double z, double across_x, double across_z, uint32_t seed);
