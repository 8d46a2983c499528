/* The catalogue of track geometry: the shared tsection.dat and the route's own. */
#pragma once

#include "sim/msts/formats/space.h"

/** A straight or a circular curve, in the level plane of its own frame. It sets off along -z. */
typedef struct msts_arc {
    double length_m;
    double turn_rad; /* over its whole length, positive to the right */
} msts_arc;

/** The frame at a distance along an arc, in the frame of its start. */
msts_transform msts_arc_frame(msts_arc arc, double distance_m);

/** Reads the children and values of a TrackSection as routes and world files write it. */
msts_arc msts_read_dynamic_arc(msts_reader *reader, uint32_t *id);

typedef struct msts_section_kind {
    uint32_t id, order;
    msts_arc arc;
    double gauge_m; /* 0 if unknown */
} msts_section_kind;

typedef struct msts_piece_kind {
    uint32_t id, order;
    uint32_t main_branch;
    bool tunnel;
} msts_piece_kind;

/** All zero is empty. */
typedef struct msts_catalogue {
    msts_section_kind *sections;
    msts_piece_kind *pieces;
    size_t section_count, piece_count;
} msts_catalogue;

/** Adds a file in either grammar. An id that comes again replaces the earlier one. What was read
 *  before a failure stays. */
bool msts_read_catalogue(const msts_file *file, msts_catalogue *catalogue, sim_error *error);
void msts_catalogue_free(msts_catalogue *catalogue);

/** NULL if the id is unknown. */
const msts_section_kind *msts_section_kind_of(const msts_catalogue *catalogue, uint32_t id);
const msts_piece_kind *msts_piece_kind_of(const msts_catalogue *catalogue, uint32_t id);
