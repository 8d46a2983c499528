/* The database's track in short pieces, sorted by the tile whose scenery they belong to. */
#pragma once

#include "sim/msts/route.h"

#define MSTS_PIECE_M 100.0 /* at most */

typedef struct msts_piece {
    msts_tile
        tile; /* that of the object which shows it, if that is near; or else the one under it */
    uint32_t run;
    const msts_section *section;
    double from_m, to_m; /* along the section */
} msts_piece;

typedef struct msts_pieces {
    msts_piece *items; /* free them */
    size_t count;
} msts_pieces;

msts_pieces msts_cut_track(const msts_route *route);

/** A part of `all`. */
msts_pieces msts_pieces_of(msts_pieces all, msts_tile tile);

/** Points on all the track that comes within `margin_m` of a tile, at most `spacing_m` apart. Free
 *  them. */
sim_vec3 *msts_track_points(msts_pieces all, msts_tile tile, double margin_m, double spacing_m,
                            size_t *count);
