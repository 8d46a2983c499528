/* The lines and stations of a railway as they were drawn, before they are joined into a graph.
 *
 * Points are in metres, in any three dimensions: on the globe, or in a world's frame. */
#pragma once

#include "sim/common/locator.h"
#include "sim/rail/tags.h"

#include <stddef.h>

/** A named point farther than this from the track is not one of its stations. */
#define SIM_STATION_REACH_M 300.0

typedef enum sim_piece_kind {
    SIM_PIECE_DRAWN,  /* a loose end may have been meant to meet another piece */
    SIM_PIECE_MAPPED, /* pieces that meet share a point, so a gap is a real one */
    SIM_PIECE_LOGGED, /* by a GPS receiver, which may lose its signal between pieces */
    SIM_PIECE_PINNED, /* it joins others only where its very ends meet theirs */
} sim_piece_kind;

/** One unbroken line: `count` points from `first`, at least two, and no two neighbours alike. */
typedef struct sim_piece {
    uint32_t first, count;
    sim_tags tags;
    sim_piece_kind kind;
    bool tags_only; /* not to be ridden: it lends its tags to a piece with the same points */
} sim_piece;

/** A station as it was mapped: at a point beside the track. */
typedef struct sim_site {
    char *name;
    char *name_en; /* or NULL */
    sim_vec3 point;
    double height_m; /* or NAN */
    sim_mode mode;
    bool secondary; /* a stopping place or an outline, which yields to a station's own point */
    bool on_track;  /* a platform's: no track serves it but the one that it lies on */
} sim_site;

/** It owns all that it points to. Pieces lie one after another in `points`. */
typedef struct sim_linework {
    char *source; /* names the input in messages */
    char *name;
    char *name_en; /* or NULL */
    sim_locator locator;
    sim_vec3 *points;
    size_t point_count;
    sim_piece *pieces;
    size_t piece_count;
    sim_site *sites;
    size_t site_count;
} sim_linework;

/** Adds a piece like `like`, without any point that repeats the one before. If fewer than two are
 *  left, it adds nothing. */
void sim_linework_add(sim_linework *linework, sim_piece like, const sim_vec3 *points, size_t count);

/** Keeps only the first `count` sites. */
void sim_linework_drop_sites(sim_linework *linework, size_t count);

void sim_linework_free(sim_linework *linework);
