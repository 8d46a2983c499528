#include "sim/geo/terrain.h"

#include "sim/geo/files.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

enum { MAX_RASTERS = 4096, MAX_FILES = 20000, MAX_FOLDER_DEPTH = 3, MAX_VRT_DEPTH = 4 };

typedef enum verdict {
    USED,
    UNRELATED, /* not elevation at all, which is no surprise in a folder */
    UNUSABLE,  /* meant as elevation, so the user should hear of it */
    TOO_MANY,
} verdict;

typedef struct search {
    geo_terrain *terrain;
    sim_notices *notices;
    size_t files_seen;
} search;

static double metres_per_unit(GDALRasterBandH band) {
    static const char *const FEET[] = {"ft", "foot", "feet", "US survey foot", "ftUS", NULL};
    return CSLFindString((CSLConstList)FEET, GDALGetRasterUnitType(band)) >= 0 ? 0.3048 : 1;
}

static size_t intern_crs(geo_terrain *terrain, const char *wkt) {
    for (size_t i = 0; i < terrain->crs_count; i++) {
        if (strcmp(terrain->crs_wkt[i], wkt) == 0) {
            return i;
        }
    }
    return SIM_APPEND(terrain->crs_wkt, terrain->crs_count, sim_copy_text(wkt));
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

/* A VRT opens its sources only when it is read, and libraries under GDAL, such as netCDF's, fetch
 * URLs by their own means. So its sources are checked first, and those of any VRT among them. */
static bool has_remote_source(GDALDatasetH dataset, int depth) {
    char **xml = GDALGetMetadata(dataset, "xml:VRT");
    for (const char *at = xml != NULL ? xml[0] : ""; (at = strstr(at, "<Source")) != NULL; at++) {
        const char *scheme = strstr(at, "://");
        if (scheme != NULL && scheme < at + strcspn(at, "\n")) {
            return true;
        }
    }
    char **files = xml != NULL && depth < MAX_VRT_DEPTH ? GDALGetFileList(dataset) : NULL;
    bool found = false;
    for (int i = 1; !found && files != NULL && files[0] != NULL && files[i] != NULL; i++) {
        GDALDatasetH inner =
            GDALOpenEx(files[i], GDAL_OF_RASTER, (const char *[]){"VRT", NULL}, NULL, NULL);
        if (inner != NULL) {
            found = has_remote_source(inner, depth + 1);
            GDALClose(inner);
        }
    }
    CSLDestroy(files);
    return found;
}

static verdict add_dataset(geo_terrain *terrain, GDALDatasetH dataset, const char *path, bool named,
                           sim_error *error) {
    const int bands = GDALGetRasterCount(dataset);
    GDALRasterBandH band = bands > 0 ? GDALGetRasterBand(dataset, 1) : NULL;
    if (band == NULL || (bands >= 3 && GDALGetRasterDataType(band) == GDT_Byte)) {
        sim_error_set(error, "%s: it is not a grid of heights; give an elevation model", path);
        return UNRELATED;
    }
    double to_crs[6];
    if (GDALGetGeoTransform(dataset, to_crs) != CE_None) {
        sim_error_set(error,
                      "%s: it is not georeferenced; place it with gdal_translate -a_srs "
                      "EPSG:CODE -a_ullr WEST NORTH EAST SOUTH",
                      path);
        return UNRELATED;
    }
    if (!named && GDALGetRasterDataType(band) == GDT_Byte) {
        sim_error_set(error,
                      "%s: its 8-bit values look like a hillshade or a mask; if they are heights, "
                      "give the file itself to --terrain",
                      path);
        return UNUSABLE;
    }
    if (has_remote_source(dataset, 0)) {
        sim_error_set(error,
                      "%s: it refers to a URL, and only local files are read; download "
                      "its sources",
                      path);
        return UNUSABLE;
    }
    geo_raster raster = {
        .width = GDALGetRasterXSize(dataset),
        .height = GDALGetRasterYSize(dataset),
        .scale = GDALGetRasterScale(band, NULL) * metres_per_unit(band),
        .offset_m = GDALGetRasterOffset(band, NULL) * metres_per_unit(band),
    };
    OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset);
    if (crs == NULL || !locate(&raster, crs, to_crs)) {
        sim_error_set(error,
                      "%s: it has no %scoordinate reference system (CRS); put its .prj file "
                      "beside it, or assign one with gdal_translate -a_srs EPSG:CODE (4326 for "
                      "degrees)",
                      path, crs == NULL ? "" : "usable ");
        return UNUSABLE;
    }
    raster.path = sim_copy_text(path);
    raster.crs = intern_crs(terrain, GDALGetProjectionRef(dataset));
    SIM_APPEND(terrain->rasters, terrain->count, raster);
    return USED;
}

static verdict add_path(search *s, const char *path, int depth, sim_error *error);

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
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
        const verdict found = names[i][0] == '.' ? UNRELATED : add_path(s, path, depth + 1, &cause);
        free(path);
        if (found == UNUSABLE) {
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

static bool named_like_elevation(const char *path) {
    static const char *const ENDINGS[] = {"hgt", "tif", "tiff", "asc", "vrt", "dem", NULL};
    const char *ending = CPLGetExtension(path);
    if (EQUAL(ending, "zip") || EQUAL(ending, "gz")) {
        ending = CPLGetExtension(CPLGetBasename(path));
    }
    return CSLFindString((CSLConstList)ENDINGS, ending) >= 0;
}

static verdict add_file(search *s, const char *path, int depth, sim_error *error) {
    GDALDatasetH dataset = geo_open(path, GDAL_OF_RASTER);
    if (dataset != NULL) {
        const verdict result = add_dataset(s->terrain, dataset, path, depth == 0, error);
        GDALClose(dataset);
        return result;
    }
    sim_error_set(error,
                  "%s: cannot be read as terrain (%s); if it is cut off or damaged, "
                  "download it again, and keep an SRTM tile's name, such as N46E009.hgt",
                  path, geo_last_message());
    char *folder = geo_zip_folder(path);
    const verdict result = folder != NULL ? add_folder(s, folder, depth, error) : UNRELATED;
    free(folder);
    return result == UNRELATED && named_like_elevation(path) ? UNUSABLE : result;
}

static verdict add_path(search *s, const char *path, int depth, sim_error *error) {
    if (++s->files_seen > MAX_FILES || s->terrain->count >= MAX_RASTERS) {
        sim_error_set(error,
                      "%s: the terrain is past the limit of %d rasters among %d files; give "
                      "only the tiles near the line",
                      path, MAX_RASTERS, MAX_FILES);
        return TOO_MANY;
    }
    VSIStatBufL status = {0};
    if (VSIStatL(path, &status) == 0 && VSI_ISREG(status.st_mode)) {
        return add_file(s, path, depth, error);
    }
    sim_error_set(error,
                  "%s: it holds no elevation raster; add .hgt, GeoTIFF, ASCII grid or VRT "
                  "files",
                  path);
    return VSI_ISDIR(status.st_mode) ? add_folder(s, path, depth, error) : UNRELATED;
}

static int finest_first(const void *left, const void *right) {
    const geo_raster *a = left;
    const geo_raster *b = right;
    const double difference = a->pixel_m[0] * a->pixel_m[1] - b->pixel_m[0] * b->pixel_m[1];
    return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(a->path, b->path);
}

bool geo_terrain_find(geo_terrain *terrain, const char *const *paths, size_t count,
                      sim_notices *notices, sim_error *error) {
    *terrain = (geo_terrain){0};
    search s = {.terrain = terrain, .notices = notices};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        geo_begin();
        ok = geo_check_path(paths[i], error) && add_path(&s, paths[i], 0, error) == USED;
        geo_end();
    }
    if (terrain->rasters != NULL) {
        qsort(terrain->rasters, terrain->count, sizeof *terrain->rasters, finest_first);
    }
    return ok;
}

void geo_terrain_free(geo_terrain *terrain) {
    for (size_t i = 0; i < terrain->count; i++) {
        free(terrain->rasters[i].path);
    }
    for (size_t i = 0; i < terrain->crs_count; i++) {
        free(terrain->crs_wkt[i]);
    }
    free(terrain->crs_wkt);
    free(terrain->rasters);
}
