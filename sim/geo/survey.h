/* The lines and stations of a track file, as they were drawn. */
#pragma once

#include "sim/common/error.h"
#include "sim/geo/frame.h"

#include <stdint.h>

/** One unbroken line: `count` points from `first`, no two neighbours alike. */
typedef struct geo_piece {
    uint32_t first, count;
    uint8_t tags; /* sim_tag bits */
    bool minor;   /* a siding, or a tramway or the like */
} geo_piece;

typedef struct geo_station {
    char *name;
    sim_vec3 point;
} geo_station;

/** All points are on the globe (geo_globe_point). */
typedef struct geo_survey {
    char *source; /* the path, for messages */
    char *name;
    sim_vec3 *points;
    size_t point_count;
    geo_piece *pieces;
    size_t piece_count;
    geo_station *stations;
    size_t station_count;
    bool mapped; /* it has OpenStreetMap's tags, so a gap between two lines is a real one */
} geo_survey;

/** Reads a file that holds at least one line. Free the survey whether or not this succeeds. */
bool geo_survey_read(geo_survey *survey, const char *path, sim_error *error);

void geo_survey_free(geo_survey *survey);
