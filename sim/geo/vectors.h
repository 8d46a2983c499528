/* Goes through the features of a vector file. Use it between geo_begin and geo_end. */
#pragma once

#include "sim/common/progress.h"
#include "sim/geo/files.h"
#include "sim/geo/osm.h"

typedef struct geo_vectors {
    const char *path;
    const char *driver; /* GDAL's short name for the format */
    bool is_osm;

    OGRFeatureH feature; /* the current one */
    const char *layer;
    bool is_damaged; /* geo_vectors_next stopped early, and has set the error */

    GDALDatasetH dataset;
    geo_osm_deletions deletions;
    OGRSpatialReferenceH crs; /* the one that `transform` starts from */
    OGRCoordinateTransformationH transform;
    sim_progress progress;
    const char *job;
    sim_error *error;
} geo_vectors;

/** Whether the user's file can be read, and is within the limit of size. */
bool geo_check_vector_path(const char *path, sim_error *error);

/** Close it whether or not this succeeds. `job` is for the progress display. */
bool geo_vectors_open(geo_vectors *self, const char *path, sim_progress progress, const char *job,
                      sim_error *error);

/** Moves to the next feature, past any that an editor has deleted. False at the end. */
bool geo_vectors_next(geo_vectors *self);

/** Sets `transform` to take the current feature's geometry to longitude and latitude. */
bool geo_vectors_use_crs(geo_vectors *self);

void geo_vectors_close(geo_vectors *self);
