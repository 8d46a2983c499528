#include "sim/geo/osm.h"

#include "sim/common/memory.h"
#include "sim/geo/attributes.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <gdal.h>
#include <pthread.h>
#include <string.h>

#define CONFIG_PATH "/vsimem/headway-osmconf.ini"
#define LAYER(name) "[" name "]\nosm_id=yes\nattributes=name\n"

enum { CHUNK_BYTES = 1 << 16, OVERLAP_BYTES = 32, MAX_EDITED_MB = 64 };

typedef enum object_type { NODE, WAY, RELATION, TYPE_COUNT } object_type;

static void write_config(void) {
    static char text[] = "closed_ways_are_polygons=building\n" LAYER("points") LAYER("lines")
        LAYER("multipolygons") LAYER("multilinestrings") LAYER("other_relations");
    VSIFCloseL(VSIFileFromMemBuffer(CONFIG_PATH, (GByte *)text, strlen(text), FALSE));
}

void geo_osm_configure(const char *path) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_config);
    CPLSetThreadLocalConfigOption("OSM_CONFIG_FILE", path != NULL ? CONFIG_PATH : NULL);
    /* The fast index of nodes insists on ids in order, which files from editors do not have. */
    const bool is_edited = path != NULL && !EQUAL(CPLGetExtension(path), "pbf");
    CPLSetThreadLocalConfigOption("OSM_USE_CUSTOM_INDEXING", is_edited ? "NO" : NULL);
}

static const char *unpacked(const char *path) {
    return EQUAL(CPLGetExtension(path), "gz") ? CPLSPrintf("/vsigzip/%s", path) : path;
}

bool geo_is_osm(const char *path) {
    return GDALIdentifyDriverEx(unpacked(path), GDAL_OF_VECTOR, (const char *[]){"OSM", NULL},
                                NULL) != NULL;
}

VSILFILE *geo_open_bytes(const char *path) {
    VSIStatBufL status;
    const bool regular = VSIStatL(path, &status) == 0 && VSI_ISREG(status.st_mode);
    return regular ? VSIFOpenL(unpacked(path), "rb") : NULL;
}

bool geo_osm_mentions(const char *path, const char *const *texts) {
    VSILFILE *file = geo_open_bytes(path);
    char *buffer = SIM_NEW(char, OVERLAP_BYTES + CHUNK_BYTES + 1);
    memset(buffer, ' ', OVERLAP_BYTES);
    bool found = false;
    for (bool more = file != NULL; more && !found;) {
        buffer[OVERLAP_BYTES + VSIFReadL(buffer + OVERLAP_BYTES, 1, CHUNK_BYTES, file)] = '\0';
        for (const char *const *text = texts; *text != NULL; text++) {
            found = found || strstr(buffer, *text) != NULL;
        }
        more = strlen(buffer) == OVERLAP_BYTES + CHUNK_BYTES; /* a binary map ends at once */
        memcpy(buffer, buffer + CHUNK_BYTES, OVERLAP_BYTES);
    }
    free(buffer);
    if (file != NULL) {
        VSIFCloseL(file);
    }
    return found;
}

static int64_t key_of(object_type type, const char *id) {
    return (int64_t)((uint64_t)CPLAtoGIntBig(id) * TYPE_COUNT + type);
}

static int compare_keys(const void *left, const void *right) {
    const int64_t *a = left;
    const int64_t *b = right;
    return (*a > *b) - (*a < *b);
}

static void list_deletions(const CPLXMLNode *map, geo_osm_deletions *deletions) {
    static const char *const TYPES[] = {"node", "way", "relation", NULL};
    for (const CPLXMLNode *object = map->psChild; object != NULL; object = object->psNext) {
        const int type = CSLFindString((CSLConstList)TYPES, object->pszValue);
        if (type >= 0 && (EQUAL(CPLGetXMLValue(object, "action", ""), "delete") ||
                          EQUAL(CPLGetXMLValue(object, "visible", ""), "false"))) {
            SIM_APPEND(deletions->keys, deletions->count,
                       key_of((object_type)type, CPLGetXMLValue(object, "id", "")));
        }
    }
    if (deletions->count > 0) {
        qsort(deletions->keys, deletions->count, sizeof *deletions->keys, compare_keys);
    }
}

bool geo_osm_find_deletions(const char *path, geo_osm_deletions *deletions, sim_error *error) {
    static const char *const MARKS[] = {"action='delete'", "action=\"delete\"", "visible='false'",
                                        "visible=\"false\"", NULL};
    *deletions = (geo_osm_deletions){0};
    if (!geo_osm_mentions(path, MARKS)) {
        return true;
    }
    GByte *text = NULL;
    const bool read = VSIIngestFile(NULL, unpacked(path), &text, NULL, MAX_EDITED_MB << 20);
    CPLXMLNode *tree = read ? CPLParseXMLString((const char *)text) : NULL;
    VSIFree(text);
    const CPLXMLNode *map = tree != NULL ? CPLGetXMLNode(tree, "=osm") : NULL;
    if (map != NULL) {
        list_deletions(map, deletions);
    }
    const bool listed = map != NULL;
    CPLDestroyXMLNode(tree);
    return listed ||
           SIM_FAIL(error,
                    "%s: it holds deleted ways, and is cut off or over the limit of %d MB "
                    "for such a file; export it from the editor as GeoJSON",
                    path, MAX_EDITED_MB);
}

bool geo_osm_is_deleted(geo_osm_deletions deletions, OGRFeatureH feature, const char *layer) {
    if (deletions.count == 0) {
        return false;
    }
    const geo_value outline = geo_attribute(feature, "osm_way_id");
    const object_type type =
        EQUAL(layer, "points") ? NODE : (EQUAL(layer, "lines") ? WAY : RELATION);
    const int64_t key = outline.text[0] != '\0'
                            ? key_of(WAY, outline.text)
                            : key_of(type, geo_attribute(feature, "osm_id").text);
    return bsearch(&key, deletions.keys, deletions.count, sizeof key, compare_keys) != NULL;
}
