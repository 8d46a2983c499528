#include "tools/viewer/route/inventory.h"

#include "sim/common/memory.h"
#include "sim/msts/check.h"
#include "tools/viewer/route/route.h"
#include "tools/viewer/shapes/library.h"

#include <string.h>
#include <unistd.h>

static void list_files(FILE *out, const char *heading, const msts_file *folder,
                       const char *extension) {
    fprintf(out, "%s:\n", heading);
    const msts_file *file;
    for (size_t i = 0; (file = msts_next_file(folder, extension, &i)) != NULL;) {
        sim_error line;
        sim_error_set(&line, "%.*s", msts_stem_length(file->name), file->name);
        fprintf(out, "  %s\n", line.message);
    }
}

static int by_name(const void *a, const void *b) {
    return msts_compare_names(*(const char *const *)a, *(const char *const *)b);
}

static void list_stations(FILE *out, const msts_database *db) {
    fputs("Stations:\n", out);
    const char **names = SIM_NEW(const char *, db->platform_end_count);
    for (size_t i = 0; i < db->platform_end_count; i++) {
        names[i] = db->platform_ends[i].station;
    }
    qsort(names, db->platform_end_count, sizeof *names, by_name);
    for (size_t i = 0; i < db->platform_end_count; i++) {
        if (i == 0 || !msts_same_name(names[i], names[i - 1])) {
            fprintf(out, "  %s\n", names[i]);
        }
    }
    free(names);
}

bool route_list(const vw_options *options, FILE *file, sim_error *error) {
    msts_warnings *warnings = library_warnings();
    msts_route *route = msts_route_open(options->route, warnings, error);
    if (route) {
        list_files(file, "Paths", msts_find(route->folder, "PATHS"), ".pat");
        list_files(file, "Consists", msts_find(route->root, "TRAINS/CONSISTS"), ".con");
        list_files(file, "Activities", msts_find(route->folder, "ACTIVITIES"), ".act");
        list_stations(file, &route->database);
    }
    const bool opened = route != NULL;
    msts_route_close(route);
    msts_warnings_destroy(warnings);
    return opened && (fflush(file) == 0 || SIM_FAIL(error, "cannot write the list"));
}

/* Progress goes to the standard error: on a terminal as one line that changes, and otherwise as a
 * line for each so many files. */
typedef struct display {
    FILE *faults;
    bool terminal;
    int shown; /* characters on the line that changes */
} display;

static void clear_line(display *self) {
    if (self->shown > 0) {
        fprintf(stderr, "\r%*s\r", self->shown, "");
    }
    self->shown = 0;
}

static void print_fault(void *user, const char *line) {
    display *self = user;
    clear_line(self);
    fprintf(self->faults, "%s\n", line);
    fflush(self->faults);
}

static void print_progress(void *user, size_t done, size_t total) {
    display *self = user;
    if (self->terminal && done % 16 == 1) {
        self->shown = fprintf(stderr, "\rChecked %zu of %zu files", done, total);
    } else if (!self->terminal && done % 500 == 0) {
        fprintf(stderr, "Checked %zu of %zu files\n", done, total);
    }
}

bool route_check(const vw_options *options, FILE *file, sim_error *error) {
    display shown = {file, isatty(fileno(stderr)), 0};
    msts_warnings *warnings = msts_warnings_create(print_fault, &shown, SIZE_MAX);
    msts_route *route = msts_route_open(options->route, warnings, error);
    bool sound = false;
    if (route) {
        const size_t files = msts_check_route(route, print_progress, &shown);
        const size_t faults = msts_warnings_count(warnings);
        clear_line(&shown);
        sound = faults == 0;
        if (sound) {
            fprintf(file, "%s: checked %zu files, and nothing is missing or damaged\n", route->name,
                    files);
        } else {
            sim_error_set(error, "%s: checked %zu files, and found %zu fault%s", route->name, files,
                          faults, faults > 1 ? "s" : "");
        }
    }
    msts_route_close(route);
    msts_warnings_destroy(warnings);
    return sound && (fflush(file) == 0 || SIM_FAIL(error, "cannot write the result"));
}
