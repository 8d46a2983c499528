/* What a feature's attributes say, under OpenStreetMap's keys or the usual others. */
#pragma once

#include "sim/rail/linework.h"

#include <ogr_api.h>

#define GEO_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/** A long value is cut off. */
typedef struct geo_value {
    char text[256];
} geo_value;

/** A field of its own, or else a pair in `tags`, `other_tags` or `all_tags`. "" if there is none.
 */
geo_value geo_attribute(OGRFeatureH feature, const char *key);

/** The first of these keys, up to a NULL, that has a value. */
geo_value geo_first_attribute(OGRFeatureH feature, const char *const *keys);

geo_value geo_name_of(OGRFeatureH feature);
geo_value geo_english_name_of(OGRFeatureH feature);

/** Whether a value is "no", in any of its spellings. */
bool geo_denies(const char *text);

/** Reads all of a text as a number, with a decimal point or comma. */
bool geo_parse_number(const char *text, double *number);

typedef enum geo_role {
    GEO_UNTAGGED,
    GEO_OTHER,   /* a road, a platform, a signal or the like */
    GEO_TRACK,   /* a way of a railway */
    GEO_ROUTE,   /* the ways that a train takes */
    GEO_DISUSED, /* a railway that is closed, lifted or not yet built */
    GEO_STATION,
    GEO_STOP, /* the place on the track where a train stops */
} geo_role;

/** Also sets the kind of railway. */
geo_role geo_role_of(OGRFeatureH feature, sim_mode *mode);

/** The values that could not be read. */
typedef struct geo_misreads {
    size_t count;
    char first[128]; /* KEY=VALUE */
} geo_misreads;

sim_tags geo_tags_of(OGRFeatureH feature, sim_mode mode, geo_misreads *misreads);

/** In metres, from the first of the keys that has a value. NAN for none, or for more than `most_m`.
 */
double geo_length_of(OGRFeatureH feature, const char *const *keys, double most_m,
                     geo_misreads *misreads);

/** From `ele`, or NAN. */
double geo_height_of(OGRFeatureH feature, geo_misreads *misreads);
