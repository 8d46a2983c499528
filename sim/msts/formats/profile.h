/* The cross-section that generated track is swept from (TrProfile.stf). */
#pragma once

#include "sim/msts/formats/shape.h"

enum { MSTS_PROFILE_STRIPS = 128, MSTS_STRIP_POINTS = 32 };

/** A line across the track, with +x to the right. Where it runs towards +x, it faces up. */
typedef struct msts_strip {
    const char *texture; /* "" for none */
    msts_surface surface;
    float near_m, far_m; /* the distances between which it is drawn */
    float uv_per_m[2];
    msts_vertex points[MSTS_STRIP_POINTS];
    size_t point_count;
} msts_strip;

typedef struct msts_profile {
    msts_strip *strips;
    size_t strip_count;
    msts_strings strings;
} msts_profile;

/** Free the profile in any case. */
bool msts_read_profile(const msts_file *file, msts_profile *profile, sim_error *error);
void msts_profile_free(msts_profile *profile);
