#include "sim/geo/files.h"

#include "sim/common/memory.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_CACHE_BYTES = 32 << 20, MAX_VRT_DEPTH = 4 };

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
    static const char *const NAMES[] = {
        "WMS",  "WMTS",   "WCS",  "HTTP",      "PostGISRaster", "OGCAPI",     "PostgreSQL",
        "ODBC", "PGeo",   "OGDI", "OGR_OGDI",  "MSSQLSpatial",  "MySQL",      "MongoDBv3",
        "OCI",  "HANA",   "IDB",  "GeoRaster", "OGR_VRT",       "DODS",       "JPIPKAK",
        "FITS", "TileDB", "ADBC", "GPSBabel",  "GMLAS",         "GNMDatabase"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        GDALDriverH driver = GDALGetDriverByName(NAMES[i]);
        if (driver != NULL) {
            GDALDeregisterDriver(driver);
            GDALDestroyDriver(driver);
        }
    }
}

/* Libraries under GDAL, such as netCDF and Xerces, call libcurl themselves. It takes its proxy from
 * the environment, and gives up at once on one that is no address. */
static void disable_curl(void) {
    static char settings[][32] = {
        "http_proxy=none://", "https_proxy=none://", "ftp_proxy=none://", "ftps_proxy=none://",
        "all_proxy=none://",  "no_proxy=",           "NO_PROXY=",         "NCRCENV_IGNORE=1"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        putenv(settings[i]);
    }
    CPLSetConfigOption("GDAL_HTTP_PROXY", "none://");
    CPLSetConfigOption("GDAL_HTTPS_PROXY", "none://");
}

static void configure(void) {
    disable_curl();
    /* A database's views may call its functions, some of which fetch XML schemas. */
    CPLSetConfigOption("SPATIALITE_LOAD", "NO");
    CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
    CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_EXTENSIONS", ".none");
    CPLSetConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    /* Otherwise the readers of one VRT on different threads would share its sources. */
    CPLSetConfigOption("VRT_SHARED_SOURCE", "0");
    /* Beyond this many megabytes, a map's index goes to disk: by default, to the current folder. */
    CPLSetConfigOption("OSM_MAX_TMPFILE_SIZE", "48");
    CPLSetConfigOption("TMPDIR", CPLGetConfigOption("TMPDIR", CPLGetConfigOption("TEMP", "/tmp")));
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    OSRSetPROJEnableNetwork(FALSE);
    GDALSetCacheMax64(BLOCK_CACHE_BYTES);
    GDALAllRegister();
    remove_network_drivers();
}

/* GDAL aborts after a fatal error, and otherwise would go on with part of the data. */
static void CPL_STDCALL keep_quiet(CPLErr severity, CPLErrorNum number, const char *message) {
    (void)message;
    if (severity >= CE_Failure && number == CPLE_OutOfMemory) {
        sim_out_of_memory();
    }
}

void geo_begin(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    CPLPushErrorHandler(keep_quiet);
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

static bool vrt_names_a_url(const char *path, int depth);

static bool node_names_a_url(const CPLXMLNode *node, const char *folder, int depth) {
    bool found = false;
    for (; !found && node != NULL; node = node->psNext) {
        if (EQUAL(node->pszValue, "SourceFilename") || EQUAL(node->pszValue, "SourceDataset")) {
            const char *name = CPLGetXMLValue(node, NULL, "");
            char *source = sim_copy_text(CPLProjectRelativeFilename(folder, name));
            found = strstr(name, "://") != NULL ||
                    (EQUAL(CPLGetExtension(name), "vrt") && vrt_names_a_url(source, depth + 1));
            free(source);
        } else {
            found = node_names_a_url(node->psChild, folder, depth);
        }
    }
    return found;
}

static bool vrt_names_a_url(const char *path, int depth) {
    GDALDriverH driver = GDALIdentifyDriverEx(path, GDAL_OF_RASTER, (const char *[]){"VRT", NULL},
                                              (const char *[]){NULL});
    CPLXMLNode *tree = driver != NULL && depth < MAX_VRT_DEPTH ? CPLParseXMLFile(path) : NULL;
    char *folder = sim_copy_text(CPLGetDirname(path));
    const bool found = node_names_a_url(tree, folder, depth);
    free(folder);
    CPLDestroyXMLNode(tree);
    return found;
}

bool geo_names_a_url(const char *path) {
    return vrt_names_a_url(path, 0);
}

bool geo_refuse_damaged(const char *path, sim_error *error) {
    return SIM_FAIL(error, "%s: it is cut off, damaged or missing a part (%s); download it again",
                    path, geo_last_message());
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
