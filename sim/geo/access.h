/* One thread's open files and coordinate transforms for a catalog.
 *
 * Use it between geo_begin and geo_end. */
#pragma once

#include "sim/geo/catalog.h"
#include "sim/geo/files.h"

typedef struct geo_access geo_access;

/** Opens no file yet. The catalog must outlive it. */
geo_access *geo_access_open(const geo_catalog *catalog);
void geo_access_close(geo_access *access);

/** Lasts until the next call. NULL if the file no longer opens. */
GDALDatasetH geo_access_dataset(geo_access *access, const geo_raster *raster);

/** Reports that reading the last dataset failed, and is false. */
bool geo_access_fail(geo_access *access, sim_error *error);

/** Transforms points in place, between longitude and latitude and one of the catalog's CRSs. */
void geo_access_transform(geo_access *access, size_t crs, geo_way way, size_t count, double *x,
                          double *y, int *placed);
