#include "sim/geo/map_files.h"

#include "sim/geo/map_tags.h"
#include "sim/geo/outlines.h"
#include "sim/geo/vectors.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

#define HORIZON_M 60000.0
#define UNSEEN_ANGLE_RAD 0.002 /* points closer together than this, from the route, are thinned */
#define BUILDING_CLEARANCE_M 3.2
#define PLATFORM_CLEARANCE_M 1.7
#define SMALLEST_SOLID_M2 1.0

enum { MAX_POINTS = 50000000 };

typedef enum fault { UNCLOSED, TANGLED, ON_THE_LINE, CUT_OFF, BROKEN, UNTAGGED, FAULT_COUNT } fault;

typedef struct reader {
    sim_map *map;
    const geo_map_files *files;
    geo_vectors file;
    size_t drawable; /* features, however far away */
    size_t faults[FAULT_COUNT];
    geo_misreads misreads;

    /* Of the feature being read. */
    map_feature like;
    double away_m;
} reader;

static double distance_from_route_m(const reader *r, sim_vec3 point) {
    const sim_box box = r->files->bounds;
    const double from_box_m = hypot(point.x - sim_clamp(point.x, box.min_x, box.max_x),
                                    point.z - sim_clamp(point.z, box.min_z, box.max_z));
    sim_nearest nearest;
    return r->files->track != NULL && from_box_m < HORIZON_M &&
                   sim_track_nearest(r->files->track, point.x, point.z, INFINITY, &nearest)
               ? nearest.offset_m
               : from_box_m;
}

static double visible_range_m(map_kind kind, double size_m) {
    switch (kind) {
    case MAP_COAST:
        return INFINITY; /* a gap would let the sea in */
    case MAP_RIVER:
    case MAP_MAIN_ROAD:
    case MAP_MOTORWAY:
        return 12000;
    case MAP_TREE:
    case MAP_FOOTPATH:
    case MAP_STREAM:
        return 2000;
    default:
        return map_is_line(kind) ? 4000 : sim_clamp(200 * size_m, 4000, HORIZON_M);
    }
}

static bool place(const reader *r, double x, double y, sim_vec3 *point) {
    const bool placed = OCTTransform(r->file.transform, 1, &x, &y, NULL);
    *point = geo_frame_project(r->files->frame, geo_globe_point((sim_lon_lat){x, y}));
    return placed && fabs(y) <= 90 && fabs(x) <= 360;
}

/* Takes a geometry to the world's frame, in place. */
static bool project(const reader *r, OGRGeometryH geometry) {
    bool placed = true;
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++) {
        placed = placed && project(r, OGR_G_GetGeometryRef(geometry, i));
    }
    for (int i = 0; OGR_G_GetGeometryCount(geometry) == 0 && i < OGR_G_GetPointCount(geometry);
         i++) {
        sim_vec3 point = {0};
        placed = placed && place(r, OGR_G_GetX(geometry, i), OGR_G_GetY(geometry, i), &point);
        OGR_G_SetPoint_2D(geometry, i, point.x, point.z);
    }
    return placed;
}

static bool add_part(const reader *r, OGRGeometryH line) {
    const int count = OGR_G_GetPointCount(line);
    sim_vec3 *points = SIM_NEW(sim_vec3, (size_t)count);
    size_t kept = 0;
    double gap_m = 0;
    for (int i = 0; i < count; i++) {
        const sim_vec3 point = {OGR_G_GetX(line, i), 0, OGR_G_GetY(line, i)};
        if (i == 0 || i == count - 1 || sim_distance(point, points[kept - 1]) >= gap_m) {
            if (count > 16 && kept % 8 == 0 && !map_is_solid(r->like.kind)) {
                gap_m = UNSEEN_ANGLE_RAD * distance_from_route_m(r, point);
            }
            points[kept++] = point;
        }
    }
    const bool added = map_add_part(r->map, points, kept);
    free(points);
    return added;
}

/* Each point, line or polygon of the geometry that suits the kind becomes a feature. */
static void add_features(reader *r, OGRGeometryH geometry) {
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    const bool is_line = map_is_line(r->like.kind);
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) || (type == wkbPolygon && is_line)) {
        for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++) {
            add_features(r, OGR_G_GetGeometryRef(geometry, i));
        }
        return;
    }
    const bool is_sliver = map_is_solid(r->like.kind) &&
                           (type != wkbPolygon || OGR_G_Area(geometry) < SMALLEST_SOLID_M2);
    if (is_sliver || OGR_G_IsEmpty(geometry)) {
        return;
    }
    map_begin(r->map, r->like);
    if (add_part(r, type == wkbPolygon ? OGR_G_GetGeometryRef(geometry, 0) : geometry)) {
        r->like.is_fragment = true;
        for (int i = 1; type == wkbPolygon && i < OGR_G_GetGeometryCount(geometry); i++) {
            add_part(r, OGR_G_GetGeometryRef(geometry, i));
        }
    }
}

/* A polygon with closed rings, from a polygon or a line. */
static OGRGeometryH make_area(reader *r, OGRGeometryH shape) {
    const bool is_line = OGR_G_GetDimension(shape) == 1;
    OGRGeometryH outline = is_line ? shape : OGR_G_GetGeometryRef(shape, 0);
    const int last = OGR_G_GetPointCount(outline) - 1;
    const bool is_open = OGR_G_GetX(outline, 0) != OGR_G_GetX(outline, last) ||
                         OGR_G_GetY(outline, 0) != OGR_G_GetY(outline, last);
    if (is_line && is_open && r->like.width_m > 0) { /* a platform or a pier, by its middle */
        return OGR_G_Buffer(shape, r->like.width_m / 2, 1);
    }
    if (last < (is_open ? 2 : 3)) {
        r->faults[BROKEN]++;
        return NULL;
    }
    r->faults[UNCLOSED] += is_open;
    OGRGeometryH area = OGR_G_Clone(shape);
    if (is_line && is_open) {
        OGR_G_AddPoint_2D(area, OGR_G_GetX(shape, 0), OGR_G_GetY(shape, 0));
    }
    area = OGR_G_ForceToPolygon(area);
    OGR_G_CloseRings(area);
    return area;
}

static OGRGeometryH make_solid(reader *r, OGRGeometryH area) {
    bool mended = false;
    area = geo_untangle(area, &mended);
    r->faults[TANGLED] += mended;
    if (area != NULL && r->files->track != NULL && r->away_m < BUILDING_CLEARANCE_M) {
        const bool is_platform = r->like.kind == MAP_PLATFORM;
        const double whole_m2 = OGR_G_Area(area);
        area = geo_clear_track(area, r->files->track,
                               is_platform ? PLATFORM_CLEARANCE_M : BUILDING_CLEARANCE_M);
        r->faults[ON_THE_LINE] += !is_platform && (area == NULL || OGR_G_Area(area) < whole_m2 - 1);
    }
    return area;
}

static void add_geometry(reader *r, OGRGeometryH geometry) {
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(geometry));
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection)) {
        for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++) {
            add_geometry(r, OGR_G_GetGeometryRef(geometry, i));
        }
    } else if (map_is_line(r->like.kind) || r->like.kind == MAP_TREE) {
        add_features(r, geometry);
    } else if (type != wkbPoint && !OGR_G_IsEmpty(geometry)) {
        OGRGeometryH area = make_area(r, geometry);
        area = area != NULL && map_is_solid(r->like.kind) ? make_solid(r, area) : area;
        if (area != NULL) {
            add_features(r, area);
        }
        OGR_G_DestroyGeometry(area);
    }
}

static bool is_in_range(reader *r, OGRGeometryH geometry, map_kind kind) {
    OGREnvelope e;
    OGR_G_GetEnvelope(geometry, &e);
    sim_vec3 low, high;
    if (OGR_G_IsEmpty(geometry) || !place(r, e.MinX, e.MinY, &low) ||
        !place(r, e.MaxX, e.MaxY, &high)) {
        r->faults[BROKEN]++;
        return false;
    }
    const double size_m = sim_distance(low, high);
    r->away_m = distance_from_route_m(r, sim_mix(low, high, 0.5)) - 0.6 * size_m;
    return r->away_m < visible_range_m(kind, size_m);
}

static bool read_feature(reader *r) {
    OGRFeatureH feature = r->file.feature;
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    const map_kind kind =
        geometry != NULL ? geo_map_kind_of(feature, OGR_G_GetDimension(geometry)) : MAP_NOTHING;
    if (kind == MAP_NOTHING) {
        r->faults[geometry != NULL ? UNTAGGED : BROKEN] += !r->file.is_osm;
        return true;
    }
    r->drawable++;
    if (!geo_vectors_use_crs(&r->file)) {
        return false;
    }
    if ((r->files->without_water && map_layer_of(kind) == MAP_WATER) ||
        !is_in_range(r, geometry, kind) || geo_is_out_of_sight(feature, kind)) {
        return true;
    }
    r->map->is_from_openstreetmap |=
        r->file.is_osm ||
        geo_first_attribute(feature, GEO_LIST("osm_id", "osm_way_id", "@id")).text[0] != '\0';
    r->like = geo_map_feature_of(feature, kind, &r->misreads);
    OGRGeometryH straight = OGR_G_GetLinearGeometry(geometry, 0, NULL);
    if (straight != NULL && project(r, straight)) {
        add_geometry(r, straight);
    } else {
        r->faults[BROKEN]++;
    }
    OGR_G_DestroyGeometry(straight);
    return r->map->point_count <= MAX_POINTS ||
           SIM_FAIL(r->file.error,
                    "%s: the scenery along the route has more than the limit of %d points; choose "
                    "a shorter ride with --from and --to, or add --scenery none",
                    r->file.path, MAX_POINTS);
}

static void summarise(const reader *r, sim_notices *notices) {
    static const char *const TEXTS[FAULT_COUNT][2] = {
        [UNCLOSED] = {"outline", "closed"},
        [TANGLED] = {"outline", "untangled"},
        [ON_THE_LINE] = {"building", "cut back from the line"},
        [CUT_OFF] = {"relation", "skipped for being cut by the extract's edge"},
        [BROKEN] = {"feature", "skipped for broken coordinates"},
        [UNTAGGED] = {"feature", "skipped for having no tag that is drawn"}};
    char text[512] = "";
    for (fault i = 0; i < FAULT_COUNT; i++) {
        if (r->faults[i] > 0) {
            CPLStrlcat(text,
                       CPLSPrintf("; %zu %s%s %s", r->faults[i], TEXTS[i][0],
                                  r->faults[i] > 1 ? "s" : "", TEXTS[i][1]),
                       sizeof text);
        }
    }
    if (r->misreads.count > 0) {
        CPLStrlcat(text,
                   CPLSPrintf("; %zu value%s ignored, such as %s", r->misreads.count,
                              r->misreads.count > 1 ? "s" : "", r->misreads.first),
                   sizeof text);
    }
    if (text[0] != '\0') {
        SIM_NOTE(notices, "%s: in its scenery, %s", r->file.path, text + 2);
    }
}

/* GDAL skips a relation that lacks a member, and says so only in a debugging message. */
static void watch_for_cuts(CPLErr severity, CPLErrorNum number, const char *message) {
    (void)severity, (void)number;
    reader *r = CPLGetErrorHandlerUserData();
    r->faults[CUT_OFF] += strstr(message, "has missing ways") != NULL;
}

static bool read_features(reader *r) {
    if (r->file.is_osm) {
        GDALDatasetExecuteSQL(r->file.dataset, "SET interest_layers = points,lines,multipolygons",
                              NULL, NULL);
    }
    while (geo_vectors_next(&r->file)) {
        if (!read_feature(r)) {
            return false;
        }
    }
    return !r->file.is_damaged;
}

static bool check_use(const reader *r, size_t features_before, sim_notices *notices) {
    if (r->drawable > 0 && r->map->feature_count == features_before) {
        SIM_NOTE(notices, "%s: nothing in it can be seen from here; check its place and its CRS",
                 r->file.path);
    }
    return r->drawable > 0 ||
           SIM_FAIL(r->file.error,
                    "%s: it holds no scenery; that needs OpenStreetMap's tags, such as building, "
                    "highway, landuse, natural, waterway or railway",
                    r->file.path);
}

static bool read_file(reader r, const char *path, bool is_named, sim_notices *notices,
                      sim_error *error) {
    const size_t features_before = r.map->feature_count;
    CPLSetThreadLocalConfigOption("CPL_DEBUG", "OSM");
    CPLPushErrorHandlerEx(watch_for_cuts, &r);
    geo_begin();
    CPLSetCurrentErrorHandlerCatchDebug(FALSE);
    const bool ok =
        !(is_named || geo_is_osm(path)) ||
        (geo_check_vector_path(path, error) &&
         geo_vectors_open(&r.file, path, r.files->progress, "Reading the scenery", error) &&
         read_features(&r) && (!is_named || check_use(&r, features_before, notices)));
    summarise(&r, notices);
    geo_vectors_close(&r.file);
    geo_end();
    CPLPopErrorHandler();
    CPLSetThreadLocalConfigOption("CPL_DEBUG", NULL);
    return ok;
}

bool geo_read_map(sim_map *map, const geo_map_files *files, sim_notices *notices,
                  sim_error *error) {
    const reader fresh = {.map = map, .files = files};
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        ok = read_file(fresh, files->paths[i], true, notices, error);
    }
    for (size_t i = 0; ok && i < files->track_count; i++) {
        bool is_new = true;
        for (size_t k = 0; k < files->count; k++) {
            is_new = is_new && strcmp(files->paths[k], files->track_paths[i]) != 0;
        }
        ok = !is_new || read_file(fresh, files->track_paths[i], false, notices, error);
    }
    if (ok) {
        map_finish(map);
    }
    return ok;
}
