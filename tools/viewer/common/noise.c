#include "tools/viewer/common/noise.h"

#include "sim/common/vec.h"

enum { PATCH_OCTAVES = 4, CRAG_OCTAVES = 5, GULLY_OCTAVES = 6 };
static const double widest_crag_m = 310;
static const double widest_gully_m = 520;

/* A coordinate's lattice cell and its place within. */
typedef struct lattice {
    int64_t cell;
    double within, eased;
} lattice;

static inline lattice lattice_of(double value) {
    const int64_t truncated = (int64_t)value;
    const int64_t cell = truncated - (value < (double)truncated);
    const double t = value - (double)cell;
    return (lattice){cell, t, t * t * (3 - 2 * t)};
}

double noise_smooth(double x, double y, uint32_t period, uint32_t seed) {
    const lattice u = lattice_of(x);
    const lattice v = lattice_of(y);
    const int64_t mask = period - 1u;
    double corners[4];
    for (int i = 0; i < 4; i++) {
        const uint32_t bits = noise_hash((u.cell + i % 2) & mask, (v.cell + i / 2) & mask, seed);
        const double gradient_x = (bits & 0xffff) * 0x1p-15 - 1;
        const double gradient_y = (bits >> 16) * 0x1p-15 - 1;
        corners[i] = gradient_x * (u.within - (i & 1)) + gradient_y * (v.within - (i >> 1));
    }
    return 1.6 * sim_lerp(sim_lerp(corners[0], corners[1], u.eased),
                          sim_lerp(corners[2], corners[3], u.eased), v.eased);
}

double noise_patches(double x, double z, double wavelength_m, double finest_m, uint32_t seed) {
    double sum = 0;
    double weight = 1;
    for (uint32_t i = 0; i < PATCH_OCTAVES && wavelength_m >= finest_m; i++) {
        const double per_m = 1 / wavelength_m;
        sum += weight * noise_smooth(x * per_m, z * per_m, 0, seed + i);
        weight *= 0.6;
        wavelength_m *= 0.37;
    }
    return sum;
}

double noise_crags_m(double x, double z, double finest_m) {
    double sum_m = 0;
    double width_m = widest_crag_m;
    for (uint32_t i = 0; i < CRAG_OCTAVES; i++) {
        double crest = 0.4; /* the mean, so that a coarse tile is no lower than a fine one */
        if (width_m > finest_m) {
            const double ridge = 1 - fabs(noise_smooth(x / width_m, z / width_m, 0, 50 + i));
            crest = sim_lerp(crest, ridge * ridge * ridge,
                             sim_smoothstep(finest_m, 2 * finest_m, width_m));
        }
        sum_m += crest * width_m * (0.075 + 0.02 * i);
        /* Each octave is turned, to hide the lattice. */
        const double turned_x = 0.8 * x - 0.6 * z;
        z = 0.6 * x + 0.8 * z;
        x = turned_x;
        width_m *= 0.38;
    }
    return sum_m;
}

/* Ridges that run square to (across_x, across_z), each lattice corner with a phase of its own.
 * Returns their height, and sets their slope along that direction. */
static double ridges(double x, double z, double across_x, double across_z, uint32_t seed,
                     double *slope) {
    const lattice u = lattice_of(x);
    const lattice v = lattice_of(z);
    double height = 0;
    *slope = 0;
    for (int i = 0; i < 4; i++) {
        const double weight = (i & 1 ? u.eased : 1 - u.eased) * (i >> 1 ? v.eased : 1 - v.eased);
        const double phase = (u.within - (i & 1)) * across_x + (v.within - (i >> 1)) * across_z +
                             noise_random(u.cell + i % 2, v.cell + i / 2, seed);
        const double saw = 2 * lattice_of(phase).within - 1; /* the crest is where it wraps */
        height += weight * (2 * fabs(saw) - 1);
        *slope += weight * 2.6 * saw * (1 - saw * saw);
    }
    return height;
}

vw_gullies noise_gullies(double x, double z, double slope_x, double slope_z, double depth,
                         double finest_m) {
    vw_gullies cut = {slope_x, slope_z, 0};
    double width_m = widest_gully_m;
    double weight = 0.8;
    for (uint32_t i = 0; i < GULLY_OCTAVES && width_m > finest_m && depth > 0; i++) {
        const double per_slope =
            1 / sqrt(cut.slope_x * cut.slope_x + cut.slope_z * cut.slope_z + 0.02);
        const double across_x = -cut.slope_z * per_slope;
        const double across_z = cut.slope_x * per_slope;
        const double share = weight * sim_smoothstep(finest_m, 2 * finest_m, width_m);
        double slope;
        cut.relief += share * ridges(x / width_m, z / width_m, across_x, across_z, i, &slope);
        cut.slope_x += across_x * slope * share * depth;
        cut.slope_z += across_z * slope * share * depth;
        width_m *= 0.43;
        weight *= 0.92;
    }
    return cut;
}
