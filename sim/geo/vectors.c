#include "sim/geo/vectors.h"

#include "sim/geo/formats.h"

#include <stdlib.h>

enum { MAX_FILE_MB = 2048 };

bool geo_check_vector_path(const char *path, sim_error *error) {
    VSIStatBufL status;
    return geo_check_path(path, error) &&
           (VSIStatL(path, &status) != 0 || status.st_size <= (long long)MAX_FILE_MB << 20 ||
            SIM_FAIL(error,
                     "%s: it is larger than the limit of %d MB; cut out the region of the line "
                     "with osmium extract or ogr2ogr -spat",
                     path, MAX_FILE_MB));
}

static void show(const geo_vectors *self, double fraction) {
    if (self->progress.show != NULL) {
        self->progress.show(self->progress.user, self->job, fraction);
    }
}

bool geo_vectors_open(geo_vectors *self, const char *path, sim_progress progress, const char *job,
                      sim_error *error) {
    char *folder = geo_zip_folder(path);
    geo_osm_configure(path);
    *self = (geo_vectors){.path = path,
                          .dataset = geo_open(folder != NULL ? folder : path, GDAL_OF_VECTOR),
                          .progress = progress,
                          .job = job,
                          .error = error};
    geo_osm_configure(NULL);
    free(folder);
    if (self->dataset == NULL) {
        return geo_refuse_unreadable(path, error);
    }
    self->driver = GDALGetDriverShortName(GDALGetDatasetDriver(self->dataset));
    self->is_osm = EQUAL(self->driver, "OSM");
    show(self, 0);
    return !self->is_osm || geo_osm_find_deletions(path, &self->deletions, error);
}

static int CPL_STDCALL on_progress(double fraction, const char *message, void *user) {
    (void)message;
    if (fraction >= 0) {
        show(user, fraction < 0.999 ? fraction : 0.999);
    }
    return TRUE;
}

bool geo_vectors_next(geo_vectors *self) {
    do {
        OGR_F_Destroy(self->feature);
        CPLErrorReset();
        OGRLayerH layer = NULL;
        /* Other drivers would read the file twice to tell their progress. */
        self->feature = GDALDatasetGetNextFeature(self->dataset, &layer, NULL,
                                                  self->is_osm ? on_progress : NULL, self);
        self->layer = self->feature != NULL ? OGR_L_GetName(layer) : NULL;
        self->is_damaged = geo_failed() && !geo_refuse_unreadable(self->path, self->error);
    } while (self->feature != NULL && !self->is_damaged &&
             geo_osm_is_deleted(self->deletions, self->feature, self->layer));
    return self->feature != NULL && !self->is_damaged;
}

bool geo_vectors_use_crs(geo_vectors *self) {
    OGRSpatialReferenceH crs = OGR_G_GetSpatialReference(OGR_F_GetGeometryRef(self->feature));
    if (crs != NULL && crs != self->crs) {
        OCTDestroyCoordinateTransformation(self->transform);
        self->transform = geo_transform(crs, GEO_TO_WGS84);
        self->crs = crs;
    }
    return (crs != NULL && self->transform != NULL) ||
           SIM_FAIL(self->error,
                    "%s: it has no usable coordinate reference system (CRS); put its .prj file "
                    "beside it, or assign one with ogr2ogr -a_srs EPSG:CODE",
                    self->path);
}

void geo_vectors_close(geo_vectors *self) {
    OGR_F_Destroy(self->feature);
    free(self->deletions.keys);
    OCTDestroyCoordinateTransformation(self->transform);
    if (self->dataset != NULL) {
        show(self, 1);
        GDALClose(self->dataset);
    }
}
