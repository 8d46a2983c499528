#include "sim/geo/catalog.h"

#include "sim/geo/files.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

enum { MAX_RASTERS = 4096, MAX_FILES = 20000, MAX_FOLDER_DEPTH = 3, MAX_SKIP_NOTICES = 5 };

typedef enum verdict {
    USED,
    UNRELATED, /* no map at all, which is no surprise in a folder */
    UNUSABLE,  /* meant to be used, so the user should hear of it */
    TOO_MANY,
} verdict;

typedef struct search {
    geo_catalog *catalog;
    const geo_raster_kind *kind;
    sim_notices *notices;
    size_t files_seen, skipped;
} search;

static size_t intern_crs(geo_catalog *catalog, const char *wkt) {
    for (size_t i = 0; i < catalog->crs_count; i++) {
        if (strcmp(catalog->crs_wkt[i], wkt) == 0) {
            return i;
        }
    }
    return SIM_APPEND(catalog->crs_wkt, catalog->crs_count, sim_copy_text(wkt));
}

static bool locate_pixel(OGRCoordinateTransformationH transform, double *to_crs, double column,
                         double row, sim_vec3 *point) {
    sim_lon_lat at;
    GDALApplyGeoTransform(to_crs, column, row, &at.longitude, &at.latitude);
    const bool placed = OCTTransform(transform, 1, &at.longitude, &at.latitude, NULL);
    *point = geo_globe_point(at);
    return placed && fabs(at.latitude) <= 91;
}

static bool locate(geo_raster *raster, OGRSpatialReferenceH crs, double *to_crs) {
    OGRCoordinateTransformationH transform = geo_transform(crs, GEO_TO_WGS84);
    const double column = raster->width / 2.0;
    const double row = raster->height / 2.0;
    sim_vec3 right;
    sim_vec3 below;
    const bool placed = transform != NULL && GDALInvGeoTransform(to_crs, raster->to_pixel) &&
                        locate_pixel(transform, to_crs, column, row, &raster->centre) &&
                        locate_pixel(transform, to_crs, column + 1, row, &right) &&
                        locate_pixel(transform, to_crs, column, row + 1, &below);
    if (placed) {
        raster->pixel_m[0] = sim_distance(raster->centre, right);
        raster->pixel_m[1] = sim_distance(raster->centre, below);
        raster->radius_m = hypot(column * raster->pixel_m[0], row * raster->pixel_m[1]);
        raster->wrap_about_x = OSRIsGeographic(crs) ? to_crs[0] + column * to_crs[1] : NAN;
    }
    for (int i = 0; placed && i < 4; i++) {
        if (!locate_pixel(transform, to_crs, i & 1 ? raster->width : 0, i & 2 ? raster->height : 0,
                          &raster->corners[i])) {
            raster->corners[i] = raster->centre;
        }
    }
    OCTDestroyCoordinateTransformation(transform);
    return placed;
}

static bool is_surely_meant(const search *s, const char *path) {
    const char *ending = CPLGetExtension(path);
    if (EQUAL(ending, "zip") || EQUAL(ending, "gz")) {
        ending = CPLGetExtension(CPLGetBasename(path));
    }
    return CSLFindString((CSLConstList)s->kind->endings, ending) >= 0;
}

static verdict add_dataset(const search *s, GDALDatasetH dataset, const char *path, bool named,
                           sim_error *error) {
    if (GDALGetRasterCount(dataset) == 0) {
        sim_error_set(error,
                      "%s: it holds several grids or none; gdalinfo lists them, and gdal_translate "
                      "saves one as a GeoTIFF",
                      path);
        return GDALGetMetadata(dataset, "SUBDATASETS") != NULL ? UNUSABLE : UNRELATED;
    }
    geo_raster raster = {.width = GDALGetRasterXSize(dataset),
                         .height = GDALGetRasterYSize(dataset)};
    if (GDALGetGeoTransform(dataset, raster.to_crs) != CE_None) {
        sim_error_set(error, "%s: it is not georeferenced; %s", path,
                      GDALGetGCPCount(dataset) > 0 || GDALGetMetadata(dataset, "RPC") != NULL
                          ? "rectify it with gdalwarp"
                          : "put its world file beside it, or place it with gdal_translate -a_srs "
                            "EPSG:CODE -a_ullr WEST NORTH EAST SOUTH");
        return is_surely_meant(s, path) ? UNUSABLE : UNRELATED;
    }
    OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset);
    if (crs == NULL || !locate(&raster, crs, raster.to_crs)) {
        sim_error_set(error,
                      "%s: it has no %scoordinate reference system (CRS); put its .prj file "
                      "beside it, or assign one with gdal_translate -a_srs EPSG:CODE (4326 for "
                      "degrees)",
                      path, crs == NULL ? "" : "usable ");
        return UNUSABLE;
    }
    raster.path = sim_copy_text(path);
    CPLErrorReset();
    if (!s->kind->accept(s->kind->user, dataset, named, &raster, error)) {
        free(raster.path);
        return UNUSABLE;
    }
    raster.crs = intern_crs(s->catalog, GDALGetProjectionRef(dataset));
    SIM_APPEND(s->catalog->rasters, s->catalog->count, raster);
    return USED;
}

static verdict add_path(search *s, const char *path, int depth, sim_error *error);

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Hidden files, and those that GDAL reads along with a raster. */
static bool is_companion(const char *name) {
    static const char *const ENDINGS[] = {"ovr", "msk", "aux", "rrd", NULL};
    return name[0] == '.' || CSLFindString((CSLConstList)ENDINGS, CPLGetExtension(name)) >= 0;
}

static verdict add_folder(search *s, const char *folder, int depth, sim_error *error) {
    char **names = depth <= MAX_FOLDER_DEPTH ? VSIReadDirEx(folder, MAX_FILES) : NULL;
    if (names == NULL) {
        return UNRELATED;
    }
    const size_t count = (size_t)CSLCount(names);
    qsort(names, count, sizeof *names, compare_names);
    verdict result = UNRELATED;
    for (size_t i = 0; i < count && result != TOO_MANY; i++) {
        char *path = sim_copy_text(CPLFormFilename(folder, names[i], NULL));
        sim_error cause;
        const verdict found =
            is_companion(names[i]) ? UNRELATED : add_path(s, path, depth + 1, &cause);
        free(path);
        if (found == UNUSABLE && s->skipped++ < MAX_SKIP_NOTICES) {
            SIM_NOTE(s->notices, "skipped %s", cause.message);
        }
        if (found == TOO_MANY || (found == UNUSABLE && result == UNRELATED)) {
            *error = cause;
            result = found;
        } else if (found == USED) {
            result = USED;
        }
    }
    CSLDestroy(names);
    return result;
}

static verdict add_file(search *s, const char *path, int depth, sim_error *error) {
    if (geo_names_a_url(path)) {
        sim_error_set(error,
                      "%s: it refers to a URL, and only local files are read; download its sources",
                      path);
        return UNUSABLE;
    }
    GDALDatasetH dataset = geo_open(path, GDAL_OF_RASTER);
    if (dataset != NULL) {
        const verdict result = add_dataset(s, dataset, path, depth == 0, error);
        GDALClose(dataset);
        return result;
    }
    sim_error_set(error,
                  "%s: cannot be read as %s (%s); if it is cut off or damaged, download it again%s",
                  path, s->kind->name, geo_last_message(), s->kind->unreadable);
    char *folder = geo_zip_folder(path);
    const verdict result = folder != NULL ? add_folder(s, folder, depth, error) : UNRELATED;
    free(folder);
    return result == UNRELATED && is_surely_meant(s, path) ? UNUSABLE : result;
}

static verdict add_path(search *s, const char *path, int depth, sim_error *error) {
    if (++s->files_seen > MAX_FILES || s->catalog->count >= MAX_RASTERS) {
        sim_error_set(error,
                      "%s: the %s is past the limit of %d rasters among %d files; give "
                      "only the tiles near the line",
                      path, s->kind->name, MAX_RASTERS, MAX_FILES);
        return TOO_MANY;
    }
    VSIStatBufL status = {0};
    if (VSIStatL(path, &status) == 0 && VSI_ISREG(status.st_mode)) {
        return add_file(s, path, depth, error);
    }
    sim_error_set(error, "%s: %s", path, s->kind->none_found);
    return VSI_ISDIR(status.st_mode) ? add_folder(s, path, depth, error) : UNRELATED;
}

static int finest_first(const void *left, const void *right) {
    const geo_raster *a = left;
    const geo_raster *b = right;
    const double difference = a->pixel_m[0] * a->pixel_m[1] - b->pixel_m[0] * b->pixel_m[1];
    return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(a->path, b->path);
}

bool geo_catalog_find(geo_catalog *catalog, const geo_raster_kind *kind, const char *const *paths,
                      size_t count, sim_notices *notices, sim_error *error) {
    *catalog = (geo_catalog){0};
    search s = {.catalog = catalog, .kind = kind, .notices = notices};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        geo_begin();
        ok = geo_check_path(paths[i], error) && add_path(&s, paths[i], 0, error) == USED;
        geo_end();
    }
    if (s.skipped > MAX_SKIP_NOTICES) {
        SIM_NOTE(notices, "skipped %zu more files that cannot be used as %s",
                 s.skipped - MAX_SKIP_NOTICES, kind->name);
    }
    if (catalog->rasters != NULL) {
        qsort(catalog->rasters, catalog->count, sizeof *catalog->rasters, finest_first);
    }
    return ok;
}
