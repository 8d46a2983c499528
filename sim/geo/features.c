/* Sorts the features of one file into lines and stations.
 *
 * Any line is track until one is tagged as such, which discards the untagged ones read before it.
 * Likewise, any named point is a station until one is tagged. */
#include "sim/geo/formats.h"
#include "sim/geo/frame.h"
#include "sim/geo/names.h"
#include "sim/geo/reading.h"
#include "sim/geo/vectors.h"

#include <cpl_string.h>
#include <string.h>

#define LARGEST_STATION_M 1500.0 /* across an outline that has only a name to go by */

/* GPX repeats the vertices of its lines as points. */
static const char *const SKIPPED_LAYERS[] = {"track_points", "route_points", "other_relations",
                                             NULL};

/* Features that are left out for one reason. */
typedef struct omission {
    size_t count;
    char first[sizeof(geo_value) + 2];
} omission;

typedef struct reader {
    geo_reading *to;
    sim_linework before; /* its counts are those before this file */
    geo_vectors file;
    bool lines_tagged, sites_tagged;

    /* Of the feature being read. */
    size_t number; /* from 1 */
    geo_role role;
    sim_mode mode;

    omission untagged_lines, disused_lines, untagged_points, nameless_stations, broken;
    geo_misreads misreads;
} reader;

static const char *feature_label(const reader *r) {
    const geo_value name = geo_name_of(r->file.feature);
    const geo_value id = geo_attribute(r->file.feature, "osm_id");
    if (name.text[0] != '\0') {
        return CPLSPrintf("\"%s\"", name.text);
    }
    return id.text[0] != '\0' ? CPLSPrintf("OSM object %s", id.text)
                              : CPLSPrintf("feature %zu", r->number);
}

static void omit(const reader *r, omission *o) {
    if (o->count++ == 0) {
        CPLStrlcpy(o->first, feature_label(r), sizeof o->first);
    }
}

/* With no transform, x and y are a longitude and a latitude. */
static bool place_point(reader *r, OGRCoordinateTransformationH transform, double x, double y,
                        sim_vec3 *point) {
    sim_lon_lat at = {x, y};
    const bool placed =
        transform == NULL || OCTTransform(transform, 1, &at.longitude, &at.latitude, NULL);
    if (placed && fabs(at.latitude) <= 90 && fabs(at.longitude) <= 360) {
        *point = geo_globe_point(at);
        return true;
    }
    const char *cure = "if these are metres, assign their coordinate reference system (CRS) with "
                       "ogr2ogr -a_srs EPSG:CODE";
    if (!isfinite(x + y) || r->to->linework->piece_count > r->before.piece_count) {
        cure = "mend that coordinate";
    } else if (fabs(x) <= 90 && fabs(y) <= 180) {
        cure = "latitude and longitude look swapped: put the longitude first";
    }
    return SIM_FAIL(r->to->error, "%s: the point (%.9g, %.9g) of %s is not on Earth; %s",
                    r->to->path, x, y, feature_label(r), cure);
}

static bool add_piece(reader *r, OGRGeometryH line, sim_piece piece) {
    const int count = OGR_G_GetPointCount(line);
    if (!geo_check_room(r->to, (size_t)count) || !geo_vectors_use_crs(&r->file)) {
        return false;
    }
    sim_vec3 *points = SIM_NEW(sim_vec3, (size_t)count);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok =
            place_point(r, r->file.transform, OGR_G_GetX(line, i), OGR_G_GetY(line, i), &points[i]);
    }
    if (ok) {
        piece.tags = geo_tags_of(r->file.feature, r->mode, &r->misreads);
        sim_linework_add(r->to->linework, piece, points, (size_t)count);
    }
    free(points);
    return ok;
}

static void discard_untagged_lines(reader *r) {
    sim_linework *linework = r->to->linework;
    r->lines_tagged = true;
    linework->point_count = r->before.point_count;
    linework->piece_count = r->before.piece_count;
    if (r->before.name == NULL) {
        free(linework->name);
        free(linework->name_en);
        linework->name = linework->name_en = NULL;
    }
}

static sim_piece_kind kind_of_piece(const reader *r) {
    if (r->file.is_osm || r->role == GEO_TRACK) {
        return SIM_PIECE_MAPPED;
    }
    return EQUAL(r->file.driver, "GPX") && EQUAL(r->file.layer, "tracks") ? SIM_PIECE_LOGGED
                                                                          : SIM_PIECE_DRAWN;
}

/* With --line, the name decides. The other ways stay, since a route has no tags but theirs. */
static bool read_named_line(reader *r, OGRGeometryH line) {
    if (r->role == GEO_OTHER || (r->file.is_osm && r->role == GEO_UNTAGGED)) {
        return true;
    }
    const bool wanted = geo_wants_line(r->to, geo_name_of(r->file.feature).text,
                                       geo_english_name_of(r->file.feature).text,
                                       geo_attribute(r->file.feature, "ref").text);
    return (!wanted && r->role != GEO_TRACK) ||
           add_piece(r, line, (sim_piece){.kind = kind_of_piece(r), .tags_only = !wanted});
}

static bool read_line(reader *r, OGRGeometryH line) {
    if (r->to->line != NULL) {
        return read_named_line(r, line);
    }
    /* A map's routes only repeat its ways. */
    const bool is_track = r->role == GEO_TRACK || (r->role == GEO_ROUTE && !r->file.is_osm);
    if (is_track && !r->lines_tagged) {
        discard_untagged_lines(r);
    }
    if (!is_track && (r->role == GEO_DISUSED || !r->file.is_osm)) {
        omit(r, r->role == GEO_DISUSED ? &r->disused_lines : &r->untagged_lines);
    }
    if (!is_track && r->lines_tagged) {
        return true;
    }
    sim_linework *linework = r->to->linework;
    if (linework->name == NULL && r->role != GEO_TRACK) {
        linework->name = geo_printable_name(geo_name_of(r->file.feature).text);
        linework->name_en = geo_printable_name(geo_english_name_of(r->file.feature).text);
    }
    return add_piece(r, line, (sim_piece){.kind = kind_of_piece(r)});
}

static double time_of(OGRFeatureH feature) {
    for (int i = 0; i < OGR_F_GetFieldCount(feature); i++) {
        int year, month, day, hour, minute, zone;
        float second;
        if (OGR_Fld_GetType(OGR_F_GetFieldDefnRef(feature, i)) == OFTDateTime &&
            OGR_F_GetFieldAsDateTimeEx(feature, i, &year, &month, &day, &hour, &minute, &second,
                                       &zone)) {
            /* Only the order matters. GDAL counts a zone in quarters of an hour from 100. */
            const double days = (year * 12.0 + month) * 31 + day;
            return ((days * 24 + hour) * 60 + minute - (zone > 1 ? 15 * (zone - 100) : 0)) * 60 +
                   second;
        }
    }
    return NAN;
}

static bool is_site(const reader *r) {
    return r->role == GEO_STATION || r->role == GEO_STOP ||
           (r->role == GEO_UNTAGGED && !r->file.is_osm);
}

static void add_site(reader *r, sim_vec3 point, bool is_outline) {
    const bool tagged = r->role != GEO_UNTAGGED;
    const geo_value name = geo_name_of(r->file.feature);
    if (tagged && !r->sites_tagged) {
        r->sites_tagged = true;
        sim_linework_drop_sites(r->to->linework, r->before.site_count);
    }
    if (!tagged && !is_outline && r->to->fix_count < GEO_MAX_POINTS) {
        const geo_fix fix = {point, time_of(r->file.feature), r->to->fix_count};
        SIM_APPEND(r->to->fixes, r->to->fix_count, fix);
    }
    if (!tagged && name.text[0] != '\0') {
        omit(r, &r->untagged_points);
    }
    if (!tagged && (r->sites_tagged || name.text[0] == '\0')) {
        return;
    }
    const sim_site site = {.point = point,
                           .height_m = geo_height_of(r->file.feature, &r->misreads),
                           .mode = r->mode,
                           .secondary = is_outline || r->role == GEO_STOP};
    if (!geo_add_site(r->to, name.text, geo_english_name_of(r->file.feature).text, site) &&
        r->role == GEO_STATION) {
        omit(r, &r->nameless_stations);
    }
}

/* A station that is mapped as an area stands in the middle of its bounds. */
static bool read_site(reader *r, OGRGeometryH geometry) {
    if (!is_site(r)) {
        return true;
    }
    OGREnvelope box;
    OGR_G_GetEnvelope(geometry, &box);
    sim_vec3 corners[2];
    if (!geo_vectors_use_crs(&r->file) ||
        !place_point(r, r->file.transform, box.MinX, box.MinY, &corners[0]) ||
        !place_point(r, r->file.transform, box.MaxX, box.MaxY, &corners[1])) {
        return false;
    }
    if (r->role != GEO_UNTAGGED || sim_distance(corners[0], corners[1]) < LARGEST_STATION_M) {
        add_site(r, sim_mix(corners[0], corners[1], 0.5), OGR_G_GetDimension(geometry) > 0);
    }
    return true;
}

/* A table has its points in columns. */
static bool read_row(reader *r) {
    static const char *const LONGITUDES[] = {"longitude", "lon", "lng", "long", "stop_lon", NULL};
    static const char *const LATITUDES[] = {"latitude", "lat", "stop_lat", NULL};
    double x = 0;
    double y = 0;
    sim_vec3 point;
    if (!geo_parse_number(geo_first_attribute(r->file.feature, LONGITUDES).text, &x) ||
        !geo_parse_number(geo_first_attribute(r->file.feature, LATITUDES).text, &y)) {
        omit(r, &r->broken);
    } else if (is_site(r)) {
        if (!place_point(r, NULL, x, y, &point)) {
            return false;
        }
        add_site(r, point, false);
    }
    return true;
}

static bool read_geometry(reader *r, OGRGeometryH geometry) {
    if (OGR_G_IsEmpty(geometry)) {
        omit(r, &r->broken);
        return true;
    }
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    const bool is_stop = r->role == GEO_STATION || r->role == GEO_STOP;
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection)) {
        bool ok = true;
        for (int i = 0; ok && i < OGR_G_GetGeometryCount(geometry); i++) {
            ok = read_geometry(r, OGR_G_GetGeometryRef(geometry, i));
        }
        return ok;
    }
    if (type == wkbPolygon && r->role == GEO_TRACK) { /* a ring, which some programs fill in */
        return read_line(r, OGR_G_GetGeometryRef(geometry, 0));
    }
    if (is_stop || !OGR_GT_IsCurve(type)) {
        return read_site(r, geometry);
    }
    if (type == wkbLineString) {
        return read_line(r, geometry);
    }
    OGRGeometryH line = OGR_G_GetLinearGeometry(geometry, 0, NULL);
    const bool ok = read_line(r, line);
    OGR_G_DestroyGeometry(line);
    return ok;
}

static bool read_feature(reader *r) {
    if (CSLFindString((CSLConstList)SKIPPED_LAYERS, r->file.layer) >= 0) {
        return true;
    }
    r->number++;
    r->role = geo_role_of(r->file.feature, &r->mode);
    OGRGeometryH geometry = OGR_F_GetGeometryRef(r->file.feature);
    return geometry != NULL ? read_geometry(r, geometry) : read_row(r);
}

static void note(const reader *r, const omission *o, const char *what, const char *cure) {
    if (o->count > 0) {
        SIM_NOTE(r->to->notices, "%s: left out %s%s, %s; %s", r->to->path, o->first,
                 o->count > 1 ? CPLSPrintf(" and %zu more", o->count - 1) : "", what, cure);
    }
}

static void note_omissions(const reader *r) {
    note(r, &r->broken, "whose coordinates are missing or broken", "mend them in the file");
    note(r, &r->nameless_stations, "tagged as a station with no name", "give it a name");
    if (r->lines_tagged) {
        note(r, &r->untagged_lines, "not tagged as a railway like the other lines",
             "tag what is track with railway=rail, or name it with --line");
        note(r, &r->disused_lines, "tagged as a railway that is not in use",
             "--line NAME rides one");
    }
    if (r->sites_tagged) {
        note(r, &r->untagged_points, "not tagged as a station like the other points",
             "tag what is one with railway=station");
    }
    if (r->misreads.count > 0) {
        SIM_NOTE(r->to->notices, "%s: ignored %s%s; write a plain number, with a unit if need be",
                 r->to->path, r->misreads.first,
                 r->misreads.count > 1 ? CPLSPrintf(" and %zu more values", r->misreads.count - 1)
                                       : "");
    }
}

static bool read_dataset(reader *r) {
    r->lines_tagged = r->sites_tagged = r->file.is_osm;
    while (geo_vectors_next(&r->file)) {
        if (!read_feature(r)) {
            return false;
        }
    }
    return !r->file.is_damaged;
}

static bool check_found(const reader *r) {
    const sim_linework *linework = r->to->linework;
    const bool no_lines = linework->piece_count == r->before.piece_count && r->to->line == NULL;
    if (no_lines && r->file.is_osm &&
        (linework->site_count == r->before.site_count || r->to->file_count == 1)) {
        return geo_refuse_empty_map(r->to->path, r->to->error);
    }
    if (no_lines && r->broken.count > 0 && r->broken.count >= r->number) {
        return SIM_FAIL(
            r->to->error,
            "%s: there is no line in it, as the coordinates of %s are missing or "
            "broken; each must be a pair of numbers, or in a table the columns lon and lat",
            r->to->path, r->broken.first);
    }
    if (no_lines && linework->site_count == r->before.site_count && r->to->file_count > 1) {
        SIM_NOTE(r->to->notices, "%s: it holds no line and no named point", r->to->path);
    }
    return true;
}

/* GDAL skips a broken point or part of a line, and says so only in a debugging message. */
static void watch_for_skips(CPLErr severity, CPLErrorNum number, const char *message) {
    (void)severity, (void)number;
    bool *skipped = CPLGetErrorHandlerUserData();
    *skipped |= strstr(message, "parsing failure") || strstr(message, "got null object") ||
                strstr(message, "without lat");
}

static bool read_file(geo_reading *reading, const bool *skipped) {
    reader r = {.to = reading, .before = *reading->linework};
    const bool ok = geo_vectors_open(&r.file, reading->path, reading->progress,
                                     "Reading the railways", reading->error) &&
                    read_dataset(&r) && check_found(&r);
    note_omissions(&r);
    if (*skipped && r.broken.count == 0) {
        SIM_NOTE(reading->notices,
                 "%s: left out a point or a part of a line, whose coordinates are missing or "
                 "broken; ogrinfo --debug on -al shows where",
                 reading->path);
    }
    geo_vectors_close(&r.file);
    return ok;
}

bool geo_read_features(geo_reading *reading) {
    bool skipped = false;
    CPLSetThreadLocalConfigOption("CPL_DEBUG", "GeoJSON,GPX");
    CPLPushErrorHandlerEx(watch_for_skips, &skipped);
    geo_begin();
    CPLSetCurrentErrorHandlerCatchDebug(FALSE);
    const bool ok = read_file(reading, &skipped);
    geo_end();
    CPLPopErrorHandler();
    CPLSetThreadLocalConfigOption("CPL_DEBUG", NULL);
    return ok;
}
