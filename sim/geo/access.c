#include "sim/geo/access.h"

#include <string.h>

enum { OPEN_FILES = 8 };

typedef struct open_file {
    const geo_raster *raster;
    GDALDatasetH dataset;
} open_file;

struct geo_access {
    const geo_catalog *catalog;
    open_file files[OPEN_FILES];              /* most recently used first */
    OGRCoordinateTransformationH *transforms; /* each way for each CRS, made when first needed */
};

geo_access *geo_access_open(const geo_catalog *catalog) {
    geo_access *access = SIM_NEW(geo_access, 1);
    access->catalog = catalog;
    access->transforms = SIM_NEW(OGRCoordinateTransformationH, 2 * catalog->crs_count);
    return access;
}

static void close_file(open_file *file) {
    if (file->dataset != NULL) {
        GDALClose(file->dataset);
    }
    *file = (open_file){0};
}

void geo_access_close(geo_access *access) {
    for (int i = 0; i < OPEN_FILES; i++) {
        close_file(&access->files[i]);
    }
    for (size_t i = 0; i < 2 * access->catalog->crs_count; i++) {
        OCTDestroyCoordinateTransformation(access->transforms[i]);
    }
    free(access->transforms);
    free(access);
}

GDALDatasetH geo_access_dataset(geo_access *access, const geo_raster *raster) {
    size_t at = 0;
    while (at + 1 < OPEN_FILES && access->files[at].raster != raster) {
        at++;
    }
    CPLErrorReset();
    open_file file = access->files[at];
    if (file.raster != raster) {
        close_file(&file);
        file = (open_file){raster, geo_open(raster->path, GDAL_OF_RASTER)};
    }
    memmove(&access->files[1], &access->files[0], at * sizeof file);
    access->files[0] = file;
    return file.dataset;
}

bool geo_access_fail(geo_access *access, sim_error *error) {
    geo_refuse_damaged(access->files[0].raster->path, error);
    /* GDAL may answer the next read of a failed block with zeros, and no error. */
    close_file(&access->files[0]);
    return false;
}

void geo_access_transform(geo_access *access, size_t crs, geo_way way, size_t count, double *x,
                          double *y, int *placed) {
    OGRCoordinateTransformationH *transform = &access->transforms[2 * crs + way];
    if (*transform == NULL) {
        OGRSpatialReferenceH own = OSRNewSpatialReference(access->catalog->crs_wkt[crs]);
        *transform = own != NULL ? geo_transform(own, way) : NULL;
        OSRRelease(own);
    }
    memset(placed, 0, count * sizeof *placed);
    if (*transform != NULL) {
        OCTTransformEx(*transform, (int)count, x, y, NULL, placed);
    }
}
