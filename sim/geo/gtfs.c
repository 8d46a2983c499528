/* Reads a GTFS feed: the shapes of its rail routes, and the stops that their trips make. */
#include "sim/geo/files.h"
#include "sim/geo/frame.h"
#include "sim/geo/reading.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

/* A route, trip, shape or stop that is wanted. */
typedef struct entry {
    char *id;
    sim_mode mode;
    bool served;    /* a stop, by a trip that is wanted */
    sim_vec3 point; /* of a stop */
} entry;

/* Sorted by id once it is full. */
typedef struct id_table {
    entry *entries;
    size_t count;
} id_table;

/* A point of a shape, or a call of a trip with no shape. */
typedef struct waypoint {
    const entry *owner;
    double sequence;
    sim_vec3 point;
    const entry *stop;
} waypoint;

typedef struct feed {
    geo_reading *to;
    const char *folder;
    id_table routes, trips, shapes, stops;
    bool has_shapes, has_calls;
    size_t unshaped_trips;
    waypoint *waypoints;
    size_t waypoint_count;
    const char *table; /* being read */
    size_t row;
} feed;

static bool has_table(const char *folder, const char *table) {
    VSIStatBufL status;
    return VSIStatL(CPLFormFilename(folder, table, NULL), &status) == 0;
}

static bool is_feed(const char *folder) {
    return has_table(folder, "routes.txt") && has_table(folder, "trips.txt");
}

char *geo_gtfs_folder(const char *path) {
    char *folder = geo_zip_folder(path);
    if (folder == NULL) {
        folder = sim_copy_text(EQUAL(CPLGetExtension(path), "txt") ? CPLGetDirname(path) : path);
    }
    if (is_feed(folder)) {
        return folder;
    }
    /* A zipped folder has its files one level down. */
    char **members = STARTS_WITH(folder, "/vsizip/") ? VSIReadDir(folder) : NULL;
    char *found = NULL;
    for (int i = 0; found == NULL && i < CSLCount(members); i++) {
        found = sim_copy_text(CPLFormFilename(folder, members[i], NULL));
        if (!is_feed(found)) {
            free(found);
            found = NULL;
        }
    }
    CSLDestroy(members);
    free(folder);
    return found;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(((const entry *)a)->id, ((const entry *)b)->id);
}

static void add(id_table *table, const char *id, entry like) {
    like.id = sim_copy_text(id);
    SIM_APPEND(table->entries, table->count, like);
}

static void sort(id_table *table) {
    size_t kept = 0;
    if (table->count > 0) {
        qsort(table->entries, table->count, sizeof *table->entries, compare_ids);
    }
    for (size_t i = 0; i < table->count; i++) {
        if (kept > 0 && compare_ids(&table->entries[i], &table->entries[kept - 1]) == 0) {
            free(table->entries[i].id);
        } else {
            table->entries[kept++] = table->entries[i];
        }
    }
    table->count = kept;
}

static entry *find(const id_table *table, OGRFeatureH row, const char *column) {
    geo_value id = geo_attribute(row, column);
    return table->count == 0 ? NULL
                             : bsearch(&(entry){.id = id.text}, table->entries, table->count,
                                       sizeof *table->entries, compare_ids);
}

static void clear(id_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->entries[i].id);
    }
    free(table->entries);
}

static bool read_number(const feed *f, OGRFeatureH row, const char *column, double limit,
                        double *number) {
    const geo_value value = geo_attribute(row, column);
    return (geo_parse_number(value.text, number) && fabs(*number) <= limit) ||
           SIM_FAIL(f->to->error, "%s: row %zu of %s has \"%s\" for its %s; mend that number",
                    f->to->path, f->row, f->table, value.text, column);
}

static bool read_point(const feed *f, OGRFeatureH row, const char *longitude, const char *latitude,
                       sim_vec3 *point) {
    sim_lon_lat at = {0};
    const bool ok = read_number(f, row, longitude, 360, &at.longitude) &&
                    read_number(f, row, latitude, 90, &at.latitude);
    *point = geo_globe_point(at);
    return ok;
}

/* The basic route types, and the extended ones, which go by hundreds. */
static sim_mode mode_of_type(int type) {
    static const sim_mode BASIC[] = {[0] = SIM_MODE_TRAM,
                                     [1] = SIM_MODE_SUBWAY,
                                     [2] = SIM_MODE_RAIL,
                                     [5] = SIM_MODE_TRAM,
                                     [7] = SIM_MODE_FUNICULAR,
                                     [12] = SIM_MODE_MONORAIL,
                                     [14] = 0};
    static const sim_mode EXTENDED[] = {
        [1] = SIM_MODE_RAIL,   [3] = SIM_MODE_RAIL, [4] = SIM_MODE_SUBWAY,    [5] = SIM_MODE_SUBWAY,
        [6] = SIM_MODE_SUBWAY, [9] = SIM_MODE_TRAM, [14] = SIM_MODE_FUNICULAR};
    if (type >= 100 && type < 1500) {
        return EXTENDED[type / 100];
    }
    return type >= 0 && type < 15 ? BASIC[type] : SIM_MODE_UNKNOWN;
}

/* --line may name a route that is not a railway's. */
static bool read_route(feed *f, OGRFeatureH row) {
    double type = 0;
    if (!read_number(f, row, "route_type", 1e6, &type)) {
        return false;
    }
    const sim_mode mode = mode_of_type((int)type);
    const geo_value id = geo_attribute(row, "route_id");
    const geo_value name = geo_attribute(row, "route_long_name");
    const geo_value number = geo_attribute(row, "route_short_name");
    const bool wanted = f->to->line != NULL ? geo_wants_line(f->to, name.text, "", number.text) ||
                                                  sim_name_matches(f->to->line, id.text)
                                            : mode != SIM_MODE_UNKNOWN &&
                                                  geo_wants_line(f->to, name.text, "", number.text);
    if (wanted) {
        add(&f->routes, id.text, (entry){.mode = mode});
    }
    return true;
}

static bool read_trip(feed *f, OGRFeatureH row) {
    const entry *route = find(&f->routes, row, "route_id");
    if (route != NULL) {
        const geo_value shape = geo_attribute(row, "shape_id");
        const bool unshaped = !f->has_shapes || shape.text[0] == '\0';
        add(&f->trips, geo_attribute(row, "trip_id").text, (entry){.mode = route->mode});
        f->unshaped_trips += unshaped;
        if (!unshaped) {
            add(&f->shapes, shape.text, (entry){.mode = route->mode});
        }
    }
    return true;
}

static bool add_waypoint(feed *f, waypoint point) {
    SIM_APPEND(f->waypoints, f->waypoint_count, point);
    return f->to->linework->point_count + f->waypoint_count <= GEO_MAX_POINTS ||
           SIM_FAIL(f->to->error,
                    "%s: its routes have more than the limit of %d points; choose one with --line",
                    f->to->path, GEO_MAX_POINTS);
}

static bool read_shape_point(feed *f, OGRFeatureH row) {
    waypoint point = {.owner = find(&f->shapes, row, "shape_id")};
    return point.owner == NULL ||
           (read_number(f, row, "shape_pt_sequence", INFINITY, &point.sequence) &&
            read_point(f, row, "shape_pt_lon", "shape_pt_lat", &point.point) &&
            add_waypoint(f, point));
}

static bool list_stop(feed *f, OGRFeatureH row) {
    add(&f->stops, geo_attribute(row, "stop_id").text, (entry){0});
    return true;
}

static bool read_call(feed *f, OGRFeatureH row) {
    waypoint call = {.owner = find(&f->trips, row, "trip_id")};
    entry *stop = call.owner != NULL ? find(&f->stops, row, "stop_id") : NULL;
    if (stop == NULL) {
        return true;
    }
    stop->served = true;
    stop->mode = call.owner->mode;
    call.stop = stop;
    return f->shapes.count > 0 || (read_number(f, row, "stop_sequence", INFINITY, &call.sequence) &&
                                   add_waypoint(f, call));
}

static bool read_stop(feed *f, OGRFeatureH row) {
    entry *stop = find(&f->stops, row, "stop_id");
    if (!stop->served && f->has_calls) {
        return true;
    }
    if (!read_point(f, row, "stop_lon", "stop_lat", &stop->point)) {
        return false;
    }
    geo_add_site(f->to, geo_attribute(row, "stop_name").text, "",
                 (sim_site){.point = stop->point, .height_m = NAN, .mode = stop->mode});
    return true;
}

static bool read_table(feed *f, const char *table, bool (*read_row)(feed *, OGRFeatureH)) {
    char *path = CPLStrdup(CPLSPrintf("CSV:%s", CPLFormFilename(f->folder, table, NULL)));
    GDALDatasetH dataset = geo_open(path, GDAL_OF_VECTOR);
    CPLFree(path);
    f->table = table;
    f->row = 1;
    bool ok = dataset != NULL;
    while (ok && !geo_failed()) {
        OGRFeatureH row = GDALDatasetGetNextFeature(dataset, NULL, NULL, NULL, NULL);
        if (row == NULL) {
            break;
        }
        f->row++;
        ok = read_row(f, row);
        OGR_F_Destroy(row);
    }
    if (dataset == NULL || geo_failed()) {
        ok = SIM_FAIL(f->to->error,
                      "%s: it is a GTFS feed whose %s is missing or damaged; download it again",
                      f->to->path, table);
    }
    GDALClose(dataset);
    return ok;
}

static int compare_waypoints(const void *left, const void *right) {
    const waypoint *a = left;
    const waypoint *b = right;
    if (a->owner != b->owner) {
        return a->owner < b->owner ? -1 : 1;
    }
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static void add_pieces(const feed *f) {
    sim_vec3 *points = SIM_NEW(sim_vec3, f->waypoint_count);
    qsort(f->waypoints, f->waypoint_count, sizeof *f->waypoints, compare_waypoints);
    for (size_t i = 0, count = 0; i < f->waypoint_count; i++) {
        const waypoint *w = &f->waypoints[i];
        points[count++] = w->stop != NULL ? w->stop->point : w->point;
        if (i + 1 == f->waypoint_count || w[1].owner != w->owner) {
            sim_linework_add(f->to->linework, (sim_piece){.tags.mode = (uint16_t)w->owner->mode},
                             points, count);
            count = 0;
        }
    }
    free(points);
}

static bool read_feed(feed *f) {
    if (!read_table(f, "routes.txt", read_route)) {
        return false;
    }
    sort(&f->routes);
    if (f->routes.count == 0) {
        return f->to->line != NULL || SIM_FAIL(f->to->error,
                                               "%s: this GTFS feed has no route that runs on "
                                               "rails; --line NAME rides any route",
                                               f->to->path);
    }
    if (!read_table(f, "trips.txt", read_trip) || !read_table(f, "stops.txt", list_stop)) {
        return false;
    }
    sort(&f->trips);
    sort(&f->shapes);
    sort(&f->stops);
    return (f->shapes.count == 0 || read_table(f, "shapes.txt", read_shape_point)) &&
           (!f->has_calls || read_table(f, "stop_times.txt", read_call)) &&
           read_table(f, "stops.txt", read_stop) &&
           (f->waypoint_count > 0 ||
            SIM_FAIL(f->to->error,
                     "%s: this GTFS feed has no shape and no stop for the route's trips; "
                     "choose another with --line",
                     f->to->path));
}

static void note_guesses(const feed *f) {
    if (f->shapes.count == 0) {
        SIM_NOTE(
            f->to->notices,
            "%s: the feed has no shapes for this route, so the line runs straight from stop to "
            "stop; OpenStreetMap has the real one",
            f->to->path);
    } else if (f->unshaped_trips > 0) {
        SIM_NOTE(f->to->notices,
                 "%s: left out %zu of %zu trips, which have no shape; --line NAME rides "
                 "such a route from stop to stop",
                 f->to->path, f->unshaped_trips, f->trips.count);
    }
    if (f->to->line == NULL && f->routes.count > 1) {
        SIM_NOTE(f->to->notices, "%s: the feed has %zu rail routes; --line chooses one, such as %s",
                 f->to->path, f->routes.count, f->to->line_names);
    }
}

bool geo_read_gtfs(geo_reading *reading, const char *folder) {
    feed f = {.to = reading,
              .folder = folder,
              .has_shapes = has_table(folder, "shapes.txt"),
              .has_calls = has_table(folder, "stop_times.txt")};
    const bool ok = read_feed(&f);
    if (ok && f.waypoint_count > 0) {
        add_pieces(&f);
        note_guesses(&f);
    }
    free(f.waypoints);
    clear(&f.stops);
    clear(&f.shapes);
    clear(&f.trips);
    clear(&f.routes);
    return ok;
}
