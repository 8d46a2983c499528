#include "sim/geo/files.h"

#include "sim/common/memory.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_CACHE_BYTES = 32 << 20 };

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_data, CPLHTTPFetchWriteFunc write,
                                   void *write_data, void *user_data) {
    (void)options, (void)progress, (void)progress_data;
    (void)write, (void)write_data, (void)user_data;
    CPLError(CE_Failure, CPLE_NotSupported, "it refers to %s, and only local files are read", url);
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("only local files are read");
    return result;
}

/* These open connections of their own, past the fetch callback, or can name a source that does. */
static void remove_network_drivers(void) {
    static const char *const NAMES[] = {"WMS",           "WMTS",         "WCS",        "HTTP",
                                        "PostGISRaster", "OGCAPI",       "PostgreSQL", "ODBC",
                                        "OGDI",          "MSSQLSpatial", "MySQL",      "MongoDBv3",
                                        "OCI",           "HANA",         "GeoRaster",  "OGR_VRT"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        GDALDriverH driver = GDALGetDriverByName(NAMES[i]);
        if (driver != NULL) {
            GDALDeregisterDriver(driver);
            GDALDestroyDriver(driver);
        }
    }
}

static void configure(void) {
    CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_EXTENSIONS", ".none");
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    /* Otherwise the readers of one VRT on different threads would share its sources. */
    CPLSetConfigOption("VRT_SHARED_SOURCE", "0");
    /* The OSM driver's own index insists on ids in order, which edited files do not have. */
    CPLSetConfigOption("OSM_USE_CUSTOM_INDEXING", "NO");
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    OSRSetPROJEnableNetwork(FALSE);
    GDALSetCacheMax64(BLOCK_CACHE_BYTES);
    GDALAllRegister();
    remove_network_drivers();
}

void geo_begin(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    CPLPushErrorHandler(CPLQuietErrorHandler);
    pthread_once(&once, configure);
    CPLErrorReset();
}

void geo_end(void) {
    CPLPopErrorHandler();
}

bool geo_failed(void) {
    return CPLGetLastErrorType() >= CE_Failure;
}

const char *geo_last_message(void) {
    return geo_failed() ? CPLGetLastErrorMsg() : "its format is not one that GDAL knows";
}

bool geo_check_path(const char *path, sim_error *error) {
    struct stat status;
    if (access(path, R_OK) == 0 && stat(path, &status) == 0) {
        return !S_ISREG(status.st_mode) || status.st_size > 0 ||
               SIM_FAIL(error, "%s: the file is empty; download or export it again", path);
    }
    if (strstr(path, "://") != NULL) {
        return SIM_FAIL(error, "%s: only local files are read; download it first", path);
    }
    return SIM_FAIL(error, "%s: %s; check the path", path, strerror(errno));
}

static char *prefixed(const char *prefix, const char *path) {
    const size_t size = strlen(prefix) + strlen(path) + 1;
    char *text = SIM_NEW(char, size);
    snprintf(text, size, "%s%s", prefix, path);
    return text;
}

GDALDatasetH geo_open(const char *path, unsigned kind) {
    /* GML would leave its schema beside the file. The @ lets other drivers ignore the option. */
    static const char *const OPTIONS[] = {"@WRITE_GFS=NO", NULL};
    char *name = prefixed(EQUAL(CPLGetExtension(path), "gz") ? "/vsigzip/" : "", path);
    CPLErrorReset();
    GDALDatasetH dataset = GDALOpenEx(name, kind | GDAL_OF_READONLY, NULL, OPTIONS, NULL);
    free(name);
    return dataset;
}

char *geo_zip_folder(const char *path) {
    return EQUAL(CPLGetExtension(path), "zip") ? prefixed("/vsizip/", path) : NULL;
}

OGRCoordinateTransformationH geo_transform(OGRSpatialReferenceH crs, geo_way way) {
    OGRSpatialReferenceH own = OSRClone(crs);
    OGRSpatialReferenceH wgs84 = OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
    OSRSetAxisMappingStrategy(own, OAMS_TRADITIONAL_GIS_ORDER);
    OSRSetAxisMappingStrategy(wgs84, OAMS_TRADITIONAL_GIS_ORDER);
    OGRCoordinateTransformationH transform = way == GEO_TO_WGS84
                                                 ? OCTNewCoordinateTransformation(own, wgs84)
                                                 : OCTNewCoordinateTransformation(wgs84, own);
    OSRRelease(wgs84);
    OSRRelease(own);
    return transform;
}
