/* What GDAL's OpenStreetMap driver needs to read a map as it was meant. Use these between geo_begin
 * and geo_end. */
#pragma once

#include "sim/common/error.h"

#include <cpl_vsi.h>
#include <ogr_api.h>

/** Sets up this thread to open the map at `path`, or with NULL, undoes that. By default GDAL drops
 *  some tags, and refuses edited files. */
void geo_osm_configure(const char *path);

/** Whether GDAL takes the file for a map. */
bool geo_is_osm(const char *path);

/** A file's bytes, unpacked if it is gzipped. NULL if it cannot be opened. */
VSILFILE *geo_open_bytes(const char *path);

/** Whether an XML map holds any of these short texts, up to a NULL. */
bool geo_osm_mentions(const char *path, const char *const *texts);

/** The objects that an editor has marked as deleted, which GDAL reads like any others. */
typedef struct geo_osm_deletions {
    int64_t *keys; /* the caller frees them */
    size_t count;
} geo_osm_deletions;

bool geo_osm_find_deletions(const char *path, geo_osm_deletions *deletions, sim_error *error);

bool geo_osm_is_deleted(geo_osm_deletions deletions, OGRFeatureH feature, const char *layer);
