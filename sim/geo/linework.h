/* The lines and stations of a track file, as they were drawn. */
#pragma once

#include "sim/common/error.h"
#include "sim/geo/frame.h"
#include "sim/rail/tags.h"

#include <stdint.h>

/** One unbroken line: `count` points from `first`, no two neighbours alike. */
typedef struct geo_piece {
    uint32_t first, count;
    sim_tags tags;
    bool minor; /* a siding, or a tramway or the like */
} geo_piece;

typedef struct geo_station {
    char *name;
    sim_vec3 point;
} geo_station;

/** All points are on the globe (geo_globe_point). */
typedef struct geo_linework {
    char *source; /* the path, for messages */
    char *name;
    sim_vec3 *points;
    size_t point_count;
    geo_piece *pieces;
    size_t piece_count;
    geo_station *stations;
    size_t station_count;
    bool mapped; /* it has OpenStreetMap's tags, so a gap between two lines is a real one */
} geo_linework;

/** Reads a file that holds at least one line. Free the linework whether or not this succeeds. */
bool geo_linework_read(geo_linework *linework, const char *path, sim_error *error);

void geo_linework_free(geo_linework *linework);
