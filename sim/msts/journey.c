#include "sim/msts/journey.h"

#include "sim/common/memory.h"

enum { FINALISTS = 8 };

#define SHORTEST_PATH_M 100.0
#define PLATFORM_MARGIN_M 20.0

/* A file of the route's comes before one that is elsewhere, unless the name has a folder in it.
 * Close `*elsewhere` in any case. */
static const msts_file *find_choice(const msts_route *route, const char *folder, const char *name,
                                    const char *extension, const msts_file **elsewhere) {
    const msts_file *own = msts_find_named(msts_find(route->folder, "%s", folder), name, extension);
    *elsewhere = NULL;
    return own != NULL && msts_base_name(name) == name
               ? own
               : msts_open_around(name, extension, 0, route->root->warnings, elsewhere);
}

static bool follow(const msts_route *route, const msts_file *file, msts_way *way,
                   sim_error *error) {
    msts_path path;
    *way = (msts_way){0};
    const bool ok =
        msts_read_path(file, &path, error) && msts_follow_path(&route->database, &path, way, error);
    msts_path_free(&path);
    return ok;
}

static bool follow_named(const msts_route *route, const char *name, const msts_file *file,
                         msts_way *way, sim_error *error) {
    return file != NULL ? follow(route, file, way, error)
                        : SIM_FAIL(error,
                                   "the path \"%s\" is missing; install it in the route's "
                                   "PATHS, or choose one from --list",
                                   name);
}

typedef struct candidate {
    const msts_file *file;
    double length_m; /* as the crow flies, from point to point */
    bool for_player;
} candidate;

/* Its length is zero if it has no scenery. What is wrong with a path matters only once it is
 * chosen, so it is read without warnings. */
static candidate size_up(const msts_route *route, const msts_file *file) {
    msts_file quiet = *file;
    quiet.warnings = NULL;
    msts_path path;
    const bool ok = msts_read_path(&quiet, &path, &(sim_error){""});
    double length_m = 0;
    bool scenery = false;
    for (size_t i = 1; ok && i < path.point_count; i++) {
        const sim_vec3 from = path.points[i - 1].position, to = path.points[i].position;
        const int steps = 1 + (int)fmin(sim_distance(from, to) / 1000, 100);
        for (int k = 0; k <= steps && !scenery; k++) {
            scenery = msts_has_scenery(route, sim_mix(from, to, (double)k / steps));
        }
        length_m += sim_distance(from, to);
    }
    const candidate found = {file, scenery ? length_m : 0, path.for_player};
    msts_path_free(&path);
    return found;
}

static int best_first(const void *a, const void *b) {
    const candidate *first = a, *second = b;
    if (first->for_player != second->for_player) {
        return second->for_player - first->for_player;
    }
    if (first->length_m != second->length_m) {
        return first->length_m > second->length_m ? -1 : 1;
    }
    return msts_compare_names(first->file->name, second->file->name);
}

/* Following a path is slower than reading it, so only the likeliest are followed. */
static const msts_file *longest_path(const msts_route *route) {
    candidate *all = NULL;
    size_t count = 0;
    const msts_file *folder = msts_find(route->folder, "PATHS"), *file = NULL, *best = NULL;
    for (size_t i = 0; (file = msts_next_file(folder, ".pat", &i)) != NULL;) {
        const candidate found = size_up(route, file);
        if (found.length_m > 0) {
            SIM_APPEND(all, count, found);
        }
    }
    if (count > 0) {
        qsort(all, count, sizeof *all, best_first);
    }
    double best_m = SHORTEST_PATH_M;
    for (size_t i = 0;
         i < count && (best == NULL || (i < FINALISTS && all[i].for_player == all[0].for_player));
         i++) {
        msts_file quiet = *all[i].file;
        quiet.warnings = NULL;
        msts_way way;
        if (follow(route, &quiet, &way, &(sim_error){""}) && msts_way_length_m(&way) > best_m) {
            best_m = msts_way_length_m(&way);
            best = all[i].file;
        }
        free(way.steps);
    }
    free(all);
    return best;
}

/* The way goes on past a station at either end, so that the train can stand in its middle. */
static bool join_stations(const msts_route *route, const sim_journey *stations, msts_way *way,
                          sim_error *error) {
    if (!msts_find_way(route, stations, way, error)) {
        return false;
    }
    const char *const ends[] = {stations->to, stations->from};
    for (int i = 0; i < 2; i++, msts_turn_way(way)) {
        if (ends[i] != NULL) {
            msts_extend_way(&route->database, way,
                            sim_journey_train_m(stations) / 2 + PLATFORM_MARGIN_M);
        }
    }
    msts_make_room_to_reverse(&route->database, way,
                              sim_journey_train_m(stations) + PLATFORM_MARGIN_M);
    return true;
}

bool msts_plan_journey(const msts_route *route, const msts_journey_desc *desc,
                       msts_journey *journey, sim_error *error) {
    const sim_journey *stations = &desc->stations;
    const bool named = desc->path != NULL || sim_journey_names_stations(stations);
    *journey = (msts_journey){.open_choice = !named && desc->activity == NULL};
    journey->path = journey->open_choice ? longest_path(route) : NULL;
    bool ok = false;
    if (desc->path != NULL) {
        const msts_file *elsewhere = NULL;
        const msts_file *file = find_choice(route, "PATHS", desc->path, ".pat", &elsewhere);
        ok = follow_named(route, desc->path, file, &journey->way, error);
        msts_tree_close(elsewhere);
    } else if (!named && desc->activity != NULL) {
        const char *name = desc->activity->path;
        ok = follow_named(route, name, msts_find(route->folder, "PATHS/%s.pat", name),
                          &journey->way, error);
    } else if (journey->path != NULL) {
        ok = follow(route, journey->path, &journey->way, error);
    } else {
        ok = join_stations(route, stations, &journey->way, error);
    }
    if (ok && desc->reverse) {
        msts_turn_way(&journey->way);
    }
    return ok;
}

bool msts_open_activity(const msts_route *route, const char *name, msts_activity *activity,
                        sim_error *error) {
    const msts_file *elsewhere = NULL;
    const msts_file *file = find_choice(route, "ACTIVITIES", name, ".act", &elsewhere);
    *activity = (msts_activity){0};
    const bool ok = file != NULL
                        ? msts_read_activity(file, activity, error)
                        : SIM_FAIL(error,
                                   "the activity \"%s\" is missing; install it in the route's "
                                   "ACTIVITIES, or choose one from --list",
                                   name);
    const msts_file *service =
        ok ? msts_find(route->folder, "SERVICES/%s.srv", activity->service) : NULL;
    if (ok && service == NULL) {
        msts_warn(file->warnings, MSTS_MISSING_FILE, NULL, "%s: SERVICES/%s.srv is missing",
                  file->label, activity->service);
    } else if (ok && !msts_read_service(service, activity, error)) {
        msts_warn_damaged(service, error);
    }
    msts_tree_close(elsewhere);
    return ok;
}
