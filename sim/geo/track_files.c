#include "sim/geo/track_files.h"

#include "sim/geo/files.h"
#include "sim/geo/frame.h"
#include "sim/geo/names.h"
#include "sim/geo/reading.h"
#include "sim/geo/vectors.h"

#include <cpl_conv.h>

enum { MOST_NAMED_FIXES = 20 };

static bool read_file(geo_reading *reading) {
    if (!geo_check_vector_path(reading->path, reading->error)) {
        return false;
    }
    char *feed = geo_gtfs_folder(reading->path);
    const bool ok = feed != NULL ? geo_read_gtfs(reading, feed) : geo_read_features(reading);
    free(feed);
    return ok;
}

static int compare_fixes(const void *left, const void *right) {
    const geo_fix *a = left;
    const geo_fix *b = right;
    if (a->time_s != b->time_s) {
        return a->time_s < b->time_s ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/* Points make a line if they are timed, or too many lack names for them to be stations. */
static void join_fixes(geo_reading *reading) {
    sim_linework *linework = reading->linework;
    size_t timed = 0;
    for (size_t i = 0; i < reading->fix_count; i++) {
        timed += isnan(reading->fixes[i].time_s) ? 0 : 1;
    }
    const bool by_time = 2 * timed > reading->fix_count;
    const bool mostly_named = 2 * linework->site_count > reading->fix_count;
    if (reading->fix_count < 2 || (mostly_named && !by_time)) {
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < reading->fix_count; i++) {
        if (!by_time || !isnan(reading->fixes[i].time_s)) {
            reading->fixes[count++] = reading->fixes[i];
        }
    }
    if (by_time) {
        qsort(reading->fixes, count, sizeof *reading->fixes, compare_fixes);
    }
    sim_vec3 *points = SIM_NEW(sim_vec3, count);
    for (size_t i = 0; i < count; i++) {
        points[i] = reading->fixes[i].point;
    }
    sim_linework_add(linework, (sim_piece){.kind = SIM_PIECE_LOGGED}, points, count);
    free(points);
    const bool numbered = mostly_named && linework->site_count > MOST_NAMED_FIXES;
    if (numbered) {
        sim_linework_drop_sites(linework, 0);
    }
    SIM_NOTE(reading->notices, "%s: there is no line, so its %zu points are joined in %s%s",
             linework->source, count, by_time ? "order of time" : "the file's order",
             numbered ? ", and not taken for stations" : "");
}

static bool check_has_line(const geo_reading *reading, const char *line) {
    const sim_linework *linework = reading->linework;
    for (size_t i = 0; i < linework->piece_count; i++) {
        if (!linework->pieces[i].tags_only) {
            return true;
        }
    }
    if (line != NULL) {
        return SIM_FAIL(reading->error, "%s: no line is named \"%s\"%s; %s%s", linework->source,
                        line, sim_name_suggestion(reading->line),
                        reading->line_names[0] ? "its lines include "
                                               : "none has a name, so leave out --line",
                        reading->line_names);
    }
    return SIM_FAIL(reading->error,
                    "%s: there is no line in it; it needs a LineString, a GPX track or route, or a "
                    "KML path, and a file of stations needs a second --track that has one",
                    linework->source);
}

bool geo_read_track_files(sim_linework *linework, const geo_track_files *files,
                          sim_notices *notices, sim_error *error) {
    sim_error source;
    sim_error_set(&source, "%s%s%s%s", files->paths[0], files->count > 1 ? " and " : "",
                  files->count == 2 ? files->paths[1] : "",
                  files->count > 2 ? "the other tracks" : "");
    *linework =
        (sim_linework){.source = sim_copy_text(source.message), .locator = geo_globe_locator()};
    geo_reading reading = {.linework = linework,
                           .file_count = files->count,
                           .progress = files->progress,
                           .notices = notices,
                           .error = error,
                           .line = files->line != NULL ? sim_name_search_begin(files->line) : NULL};
    geo_begin();
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        reading.path = files->paths[i];
        ok = read_file(&reading);
    }
    if (ok && linework->piece_count == 0 && files->line == NULL) {
        join_fixes(&reading);
    }
    ok = ok && check_has_line(&reading, files->line);
    if (linework->name == NULL) {
        linework->name = geo_name_of_path(files->paths[0]);
    }
    geo_end();
    sim_name_search_end(reading.line);
    free(reading.fixes);
    return ok;
}
