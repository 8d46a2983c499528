/* A square of terrain: its .t file, with the heights and the holes that it names. */
#pragma once

#include "sim/msts/formats/space.h"

typedef struct msts_ground_cover {
    const char *texture, *detail; /* "" for none */
    float detail_repeats;
} msts_ground_cover;

/** At i cells east and j cells south of its corner, u = u[0] + i u[1] + j u[2], and v likewise. */
typedef struct msts_patch {
    uint32_t cover; /* in range */
    bool water, hidden;
    float u[3], v[3];
} msts_patch;

/** Samples and patches run row by row from the north-west. The last row and column of cells end on
 *  the first samples of the neighbours. */
typedef struct msts_terrain {
    uint32_t side, patch_side; /* how many of each along a side; the second divides the first */
    float *heights_m;
    uint8_t *holes;      /* NULL, or one a sample: not zero where no triangle may touch it */
    float water_m[2][2]; /* at the corners: [south][east] */
    msts_patch *patches;
    msts_ground_cover *covers; /* at least one */
    size_t cover_count;
    msts_strings strings;
} msts_terrain;

/** Free the terrain in any case. */
bool msts_read_terrain(const msts_file *file, msts_terrain *terrain, sim_error *error);
void msts_terrain_free(msts_terrain *terrain);

/** Whether a cell splits from its north-west corner to its south-east, and not the other way. */
static inline bool msts_splits_from_north_west(uint32_t column, uint32_t row) {
    return (column + row) % 2 == 0;
}

/** The height on the triangles of a grid with `side` samples along a side, at a place measured in
 *  cells. Beyond the samples, the edge goes on. */
double msts_grid_height_m(const float *heights_m, uint32_t side, double column, double row);
