/* How GDAL is used here: local files only, nothing written, and errors kept for the caller. */
#pragma once

#include "sim/common/error.h"

#include <gdal.h>
#include <ogr_srs_api.h>

/** Brackets every use of GDAL. In between, its messages on this thread are kept, not printed. */
void geo_begin(void);
void geo_end(void);

/** Whether GDAL has reported a failure since geo_begin or the last geo_open. */
bool geo_failed(void);

/** GDAL's last message, or a general one if it gave none. */
const char *geo_last_message(void);

/** Checks that the user's path is a local file or folder that can be read. */
bool geo_check_path(const char *path, sim_error *error);

/** Opens a file, gzipped or not, as GDAL_OF_RASTER or GDAL_OF_VECTOR. NULL if GDAL cannot. */
GDALDatasetH geo_open(const char *path, unsigned kind);

/** Whether it is a VRT with a URL among its sources. Nothing can fetch one, but this can say why.
 */
bool geo_names_a_url(const char *path);

/** Says that a read of the file has just failed, and is false. */
bool geo_refuse_damaged(const char *path, sim_error *error);

/** The path through which a .zip file reads as a folder, for the caller to free; else NULL. */
char *geo_zip_folder(const char *path);

typedef enum geo_way { GEO_FROM_WGS84, GEO_TO_WGS84 } geo_way;

/** Between a CRS and longitude and latitude, with x first on both sides. NULL if there is none. */
OGRCoordinateTransformationH geo_transform(OGRSpatialReferenceH crs, geo_way way);
