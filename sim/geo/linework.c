#include "sim/geo/linework.h"

#include "sim/common/memory.h"
#include "sim/geo/files.h"
#include "sim/geo/names.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_api.h>
#include <string.h>

enum { MAX_FILE_MB = 256, MAX_POINTS = 2000000, MAX_VALUE_BYTES = 32 };

#define SAME_POINT_M 0.01

static const char *const MAIN_LINES[] = {"rail", "narrow_gauge", "preserved", NULL};
static const char *const MINOR_LINES[] = {"light_rail", "tram",      "subway", "funicular",
                                          "monorail",   "miniature", NULL};
static const char *const SIDINGS[] = {"siding", "yard", "spur", "crossover", NULL};
static const char *const STOPS[] = {"station", "halt", NULL};
static const char *const DENIALS[] = {"no", "false", "f", "0", NULL};
/* GPX repeats the vertices of its lines as points, and OSM its ways as relations. */
static const char *const REPEATED_LAYERS[] = {"track_points", "route_points", NULL};
static const char *const OSM_LAYERS[] = {"points", "lines", NULL};

typedef struct reader {
    geo_linework *linework;
    sim_error *error;
    bool osm;
    bool stations_tagged;
    OGRSpatialReferenceH crs; /* the one that `transform` starts from */
    OGRCoordinateTransformationH transform;
} reader;

typedef struct tag_value {
    char text[MAX_VALUE_BYTES];
} tag_value;

static bool among(const char *text, const char *const *list) {
    return CSLFindString((CSLConstList)list, text) >= 0;
}

static const char *field(OGRFeatureH feature, const char *name) {
    const int index = OGR_F_GetFieldIndex(feature, name);
    return index >= 0 ? OGR_F_GetFieldAsString(feature, index) : "";
}

/* A tag is a field of its own, or else one of the "key"=>"value" pairs in which GDAL gathers the
 * rest of OpenStreetMap's. */
static tag_value tag(OGRFeatureH feature, const char *key) {
    tag_value value;
    snprintf(value.text, sizeof value.text, "%s", field(feature, key));
    if (value.text[0] == '\0') {
        const char *opening = CPLSPrintf("\"%s\"=>\"", key);
        const char *pair = strstr(field(feature, "other_tags"), opening);
        const char *text = pair != NULL ? pair + strlen(opening) : "";
        snprintf(value.text, sizeof value.text, "%.*s", (int)strcspn(text, "\""), text);
    }
    return value;
}

static uint8_t tag_bit(OGRFeatureH feature, const char *key, uint8_t if_yes, uint8_t if_no) {
    const tag_value value = tag(feature, key);
    if (value.text[0] == '\0') {
        return 0;
    }
    return among(value.text, DENIALS) ? if_no : if_yes;
}

static bool use_crs(reader *r, OGRSpatialReferenceH crs) {
    if (crs != NULL && crs != r->crs) {
        OCTDestroyCoordinateTransformation(r->transform);
        r->transform = geo_transform(crs, GEO_TO_WGS84);
        r->crs = crs;
    }
    if (crs == NULL || r->transform == NULL) {
        return SIM_FAIL(r->error,
                        "%s: it has no usable coordinate reference system (CRS); put its .prj file "
                        "beside it, or assign one with ogr2ogr -a_srs EPSG:CODE",
                        r->linework->source);
    }
    return true;
}

static bool read_point(reader *r, OGRGeometryH geometry, int index, sim_vec3 *point) {
    const double x = OGR_G_GetX(geometry, index);
    const double y = OGR_G_GetY(geometry, index);
    sim_lon_lat at = {x, y};
    const bool placed = OCTTransform(r->transform, 1, &at.longitude, &at.latitude, NULL);
    if (placed && fabs(at.latitude) <= 90 && fabs(at.longitude) <= 360) {
        *point = geo_globe_point(at);
        return true;
    }
    const bool swapped = fabs(x) <= 90 && fabs(y) <= 180;
    return SIM_FAIL(r->error, "%s: the point (%.9g, %.9g) is not on Earth; %s", r->linework->source,
                    x, y,
                    swapped ? "latitude and longitude look swapped: put the longitude first"
                            : "if these are metres, assign their coordinate reference system (CRS) "
                              "with ogr2ogr -a_srs EPSG:CODE");
}

static bool add_piece(reader *r, OGRFeatureH feature, OGRGeometryH line) {
    geo_linework *s = r->linework;
    const int count = OGR_G_GetPointCount(line);
    if (s->point_count + (size_t)count > MAX_POINTS) {
        return SIM_FAIL(r->error,
                        "%s: its lines have more than the limit of %d points; clip or "
                        "simplify it with ogr2ogr",
                        s->source, MAX_POINTS);
    }
    geo_piece piece = {
        .first = (uint32_t)s->point_count,
        .tags.flags = tag_bit(feature, "tunnel", SIM_TAG_TUNNEL, SIM_TAG_NO_TUNNEL) |
                      tag_bit(feature, "bridge", SIM_TAG_BRIDGE, SIM_TAG_NO_BRIDGE),
        .minor = among(tag(feature, "service").text, SIDINGS) ||
                 among(tag(feature, "railway").text, MINOR_LINES),
    };
    for (int i = 0; i < count; i++) {
        sim_vec3 point;
        if (!read_point(r, line, i, &point)) {
            return false;
        }
        if (i == 0 || sim_distance(point, s->points[s->point_count - 1]) > SAME_POINT_M) {
            SIM_APPEND(s->points, s->point_count, point);
            piece.count++;
        }
    }
    if (piece.count < 2) {
        s->point_count = piece.first;
        return true;
    }
    SIM_APPEND(s->pieces, s->piece_count, piece);
    return true;
}

/* In a file with railway tags, only what they name counts; the first such tag discards the
 * untagged lines read before it. */
static bool read_line(reader *r, OGRFeatureH feature, OGRGeometryH line) {
    geo_linework *s = r->linework;
    const tag_value railway = tag(feature, "railway");
    const bool is_railway = among(railway.text, MAIN_LINES) || among(railway.text, MINOR_LINES);
    if (is_railway && !s->mapped) {
        s->mapped = true;
        s->point_count = s->piece_count = 0;
        free(s->name);
        s->name = NULL;
    }
    if (s->mapped && !is_railway) {
        return true;
    }
    if (s->name == NULL && !s->mapped) {
        s->name = geo_printable_name(field(feature, "name"));
    }
    return use_crs(r, OGR_G_GetSpatialReference(OGR_F_GetGeometryRef(feature))) &&
           add_piece(r, feature, line);
}

static void discard_stations(geo_linework *linework) {
    while (linework->station_count > 0) {
        free(linework->stations[--linework->station_count].name);
    }
}

/* Likewise, any named point is a station until one is tagged as such. */
static bool read_station(reader *r, OGRFeatureH feature, OGRGeometryH point) {
    const bool is_stop = among(tag(feature, "railway").text, STOPS);
    if (is_stop && !r->stations_tagged) {
        r->stations_tagged = true;
        discard_stations(r->linework);
    }
    if (r->stations_tagged && !is_stop) {
        return true;
    }
    geo_station station = {.name = geo_printable_name(field(feature, "name"))};
    if (station.name == NULL) {
        return true;
    }
    const bool placed = use_crs(r, OGR_G_GetSpatialReference(OGR_F_GetGeometryRef(feature))) &&
                        read_point(r, point, 0, &station.point);
    SIM_APPEND(r->linework->stations, r->linework->station_count, station);
    return placed;
}

static bool read_geometry(reader *r, OGRFeatureH feature, OGRGeometryH geometry) {
    if (geometry == NULL || OGR_G_IsEmpty(geometry)) {
        return true;
    }
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    if (type == wkbPoint) {
        return read_station(r, feature, geometry);
    }
    if (type == wkbLineString) {
        return read_line(r, feature, geometry);
    }
    bool ok = true;
    if (OGR_GT_IsCurve(type)) {
        OGRGeometryH line = OGR_G_GetLinearGeometry(geometry, 0, NULL);
        ok = read_line(r, feature, line);
        OGR_G_DestroyGeometry(line);
    } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection)) {
        for (int i = 0; ok && i < OGR_G_GetGeometryCount(geometry); i++) {
            ok = read_geometry(r, feature, OGR_G_GetGeometryRef(geometry, i));
        }
    }
    return ok;
}

static bool fail_unreadable(const char *path, sim_error *error) {
    return SIM_FAIL(error,
                    "%s: cannot be read as a track (%s); if it is cut off or damaged, download it "
                    "again, and use GeoJSON, GPX, KML, Shapefile, GeoPackage or OSM",
                    path, geo_last_message());
}

static bool read_dataset(reader *r, GDALDatasetH dataset) {
    r->osm = EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "OSM");
    r->linework->mapped |= r->osm;
    r->stations_tagged |= r->osm;
    bool ok = true;
    while (ok && !geo_failed()) {
        OGRLayerH layer = NULL;
        OGRFeatureH feature = GDALDatasetGetNextFeature(dataset, &layer, NULL, NULL, NULL);
        if (feature == NULL) {
            break;
        }
        const char *name = OGR_L_GetName(layer);
        if (r->osm ? among(name, OSM_LAYERS) : !among(name, REPEATED_LAYERS)) {
            ok = read_geometry(r, feature, OGR_F_GetGeometryRef(feature));
        }
        OGR_F_Destroy(feature);
    }
    ok = ok && (!geo_failed() || fail_unreadable(r->linework->source, r->error));
    OCTDestroyCoordinateTransformation(r->transform);
    return ok;
}

static bool read_file(geo_linework *linework, const char *path, sim_error *error) {
    VSIStatBufL status;
    if (VSIStatL(path, &status) == 0 && status.st_size > (long long)MAX_FILE_MB << 20) {
        return SIM_FAIL(error,
                        "%s: it is larger than the limit of %d MB; extract the railway "
                        "with ogr2ogr or osmium",
                        path, MAX_FILE_MB);
    }
    char *folder = geo_zip_folder(path);
    GDALDatasetH dataset = geo_open(folder != NULL ? folder : path, GDAL_OF_VECTOR);
    free(folder);
    if (dataset == NULL) {
        return fail_unreadable(path, error);
    }
    const bool ok = read_dataset(&(reader){.linework = linework, .error = error}, dataset);
    GDALClose(dataset);
    return ok;
}

bool geo_linework_read(geo_linework *linework, const char *path, sim_error *error) {
    *linework = (geo_linework){.source = sim_copy_text(path)};
    geo_begin();
    const bool ok = geo_check_path(path, error) && read_file(linework, path, error);
    if (linework->name == NULL) {
        linework->name = geo_name_of_path(path);
    }
    geo_end();
    if (ok && linework->piece_count == 0) {
        return SIM_FAIL(error, "%s: there is no %s", path,
                        linework->mapped
                            ? "railway line in it; it needs ways tagged railway=rail"
                            : "line in it; it needs a LineString, a GPX track or route, "
                              "or a KML path");
    }
    return ok;
}

void geo_linework_free(geo_linework *linework) {
    discard_stations(linework);
    free(linework->stations);
    free(linework->pieces);
    free(linework->points);
    free(linework->name);
    free(linework->source);
}
