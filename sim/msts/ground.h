/* The ground of one tile, as a grid whose edges meet its neighbours'. Where the route has no
 * terrain, a plain stands in for it, which joins the terrain around it and lies under the track. */
#pragma once

#include "sim/msts/formats/terrain.h"
#include "sim/msts/pieces.h"

/** A terrain file that has been read. All zero is none. */
typedef struct msts_ground_source {
    const msts_tile_file *file;
    const msts_terrain *terrain;
} msts_ground_source;

typedef struct msts_ground_desc {
    msts_tile tile;
    msts_ground_source
        around[3][3];           /* from TILES, by row from the north-west; its own in the middle */
    msts_ground_source distant; /* from LO_TILES */
    msts_pieces track;          /* all of it */
    bool coarse;                /* to be seen from afar */
} msts_ground_desc;

typedef struct msts_ground {
    sim_vec3 corner;  /* the north-west one, at a height of zero */
    uint32_t cells;   /* along a side: a power of two, from 32 to 512 */
    float *heights_m; /* (cells + 1) squared, by row from that corner */
    bool *holes;      /* likewise, or NULL: no triangle may touch these */
} msts_ground;

msts_ground msts_build_ground(const msts_ground_desc *desc);
void msts_ground_free(msts_ground *ground);

/** The height on its triangles. Beyond the tile, the edge goes on. */
double msts_ground_height_m(const msts_ground *ground, double x, double z);

/** Where a point lies among a file's samples: x is the column, and z the row. */
sim_vec3 msts_sample_place(msts_ground_source source, sim_vec3 point);

/** The tile at `around[row][column]`. */
static inline msts_tile msts_tile_beside(msts_tile tile, int row, int column) {
    return (msts_tile){tile.x + column - 1, tile.z + 1 - row};
}
