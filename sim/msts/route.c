#include "sim/msts/route.h"

#include "sim/common/memory.h"

#include <string.h>

/* Removes a path's last name, and returns that. The top of the file system is "". */
static const char *climb(char *path) {
    char *slash = strrchr(path, '/');
    if (slash == NULL) {
        return "";
    }
    *slash = '\0';
    return slash + 1;
}

static const msts_file *child_named(const msts_file *folder, const char *name) {
    const msts_file *file = NULL;
    for (size_t i = 0; (file = msts_next_file(folder, name, &i)) != NULL;) {
        if (strcmp(file->name, name) == 0) {
            break;
        }
    }
    return file;
}

/* The root is the folder that holds ROUTES. A route that lies anywhere else has the folder around
 * it as its root if GLOBAL or TRAINS is there, and otherwise itself. */
static void open_root(msts_route *route, char *folder, msts_warnings *warnings) {
    char *own = sim_copy_text(folder);
    const char *name = climb(folder);
    const char *routes = msts_same_name(msts_base_name(folder), "ROUTES") ? climb(folder) : NULL;
    route->root = msts_tree_open(folder, warnings);
    if (routes != NULL) {
        route->folder = child_named(child_named(route->root, routes), name);
    } else if (msts_find(route->root, "GLOBAL") != NULL ||
               msts_find(route->root, "TRAINS") != NULL) {
        route->folder = child_named(route->root, name);
    }
    if (route->folder == NULL) {
        msts_tree_close(route->root);
        route->root = route->folder = msts_tree_open(own, warnings);
    }
    free(own);
}

static bool find_header(msts_route *route, const char *path, msts_warnings *warnings,
                        sim_error *error) {
    char *folder = msts_os_absolute(path); /* Windows finds no folder whose name ends in a slash */
    const bool is_folder = msts_os_is_folder(path) || msts_os_is_folder(folder);
    if (!is_folder && !msts_os_is_file(path)) {
        free(folder);
        return SIM_FAIL(error, "%s: there is no such route; give its folder or its .trk file",
                        path);
    }
    const char *name = is_folder ? NULL : climb(folder);
    open_root(route, folder, warnings);
    if (name != NULL) {
        route->header = child_named(route->folder, name);
    } else {
        route->header = msts_find(route->folder, "%s.trk", route->folder->name);
        if (route->header == NULL) {
            route->header = msts_next_file(route->folder, ".trk", &(size_t){0});
        }
    }
    free(folder);
    return route->header != NULL ||
           SIM_FAIL(error,
                    "%s: it holds no .trk file; give one route's folder, such as ROUTES/NAME",
                    path);
}

typedef struct named_files {
    const char *database, *environment;
} named_files;

static bool read_header(msts_route *route, named_files *names, sim_error *error) {
    bool electrified = false;
    msts_reader r;
    msts_open(&r, route->header, &route->strings);
    msts_enter_main(&r, T_TR_ROUTEFILE, "route");
    MSTS_EACH(&r, field) {
        if (field.token == T_ROUTEID) {
            route->id = msts_text(&r);
        } else if (field.token == T_NAME) {
            route->name = msts_text(&r);
        } else if (field.token == T_FILENAME) {
            names->database = msts_name(&r);
        } else if (field.token == T_ELECTRIFIED) {
            electrified = msts_flags(&r) != 0;
        } else if (field.token == T_OVERHEADWIREHEIGHT) {
            route->wire_height_m = msts_quantity(&r, MSTS_METRES);
        } else if (field.token == T_SPEEDLIMIT) {
            route->speed_limit_mps = fmax(msts_quantity(&r, MSTS_METRES_PER_SECOND), 0);
        } else if (field.token == T_ENVIRONMENT && msts_enter(&r, T_SUMMERCLEAR)) {
            names->environment = msts_name(&r);
        }
    }
    /* Builders who model their own wire, or a third rail, put this one out of sight. */
    if (!electrified || route->wire_height_m < 3 || route->wire_height_m > 10) {
        route->wire_height_m = 0;
    }
    route->name = route->name[0] != '\0' ? route->name : route->id;
    return msts_close(&r, error);
}

static bool add_catalogue(const msts_file *file, msts_catalogue *catalogue) {
    sim_error error;
    if (file != NULL && !msts_read_catalogue(file, catalogue, &error)) {
        msts_warn_damaged(file, &error);
    }
    return file != NULL;
}

static bool read_track(msts_route *route, const char *stem, sim_error *error) {
    const msts_file *folder = route->folder, *header = route->header;
    const msts_file *file = msts_find(folder, "%s.tdb", stem);
    if (file == NULL) {
        file = msts_find(folder, "%.*s.tdb", msts_stem_length(header->name), header->name);
    }
    if (file == NULL) {
        return SIM_FAIL(error,
                        "%s: its track database, %s.tdb, is missing; install the whole route",
                        header->label, stem);
    }
    msts_catalogue catalogue = {0};
    const bool own = add_catalogue(msts_find(folder, "OPENRAILS/tsection.dat"), &catalogue) ||
                     add_catalogue(msts_find(folder, "GLOBAL/tsection.dat"), &catalogue);
    if (!own) {
        add_catalogue(msts_find(route->root, "GLOBAL/tsection.dat"), &catalogue);
    }
    /* The first sections of the shared catalogue are in every edition of it. */
    const bool lacks_shared = msts_section_kind_of(&catalogue, 1) == NULL &&
                              msts_find(route->root, "GLOBAL/tsection.dat") == NULL;
    add_catalogue(msts_find(folder, "tsection.dat"), &catalogue);
    const bool ok = msts_read_database(file, &catalogue, lacks_shared, &route->database, error);
    msts_catalogue_free(&catalogue);
    if (!ok) {
        const sim_error cause = *error;
        return SIM_FAIL(error, "%s; install the route again", cause.message);
    }
    if (lacks_shared) {
        msts_warn(folder->warnings, MSTS_MISSING_FILE, NULL,
                  "GLOBAL/tsection.dat is missing, so curves are worked out from the track "
                  "database; install the standard one, in a GLOBAL folder beside ROUTES");
    }
    return true;
}

static int by_tile(const void *a, const void *b) {
    const msts_tile_file *first = a, *second = b;
    const int order = msts_compare_tiles(first->tile, second->tile);
    return order != 0 ? order : first->span - second->span;
}

static msts_tile_files list_tiles(const msts_file *folder, bool terrain) {
    msts_tile_files files = {0};
    msts_tile_file found = {.span = 1};
    for (size_t i = 0; (found.file = msts_next_file(folder, terrain ? ".t" : ".w", &i)) != NULL;) {
        if (terrain ? msts_parse_terrain_name(found.file->name, &found.tile, &found.span)
                    : msts_parse_world_name(found.file->name, &found.tile)) {
            SIM_APPEND(files.items, files.count, found);
        }
    }
    if (files.count > 0) {
        qsort(files.items, files.count, sizeof found, by_tile);
    }
    return files;
}

const msts_tile_file *msts_file_over(const msts_tile_files *files, msts_tile tile) {
    const msts_tile_file *found = NULL;
    for (int32_t span = 1; found == NULL && files->count > 0 && span <= 128; span *= 2) {
        const msts_tile_file key = {.tile = {tile.x & -span, tile.z & -span}, .span = span};
        found = bsearch(&key, files->items, files->count, sizeof key, by_tile);
    }
    return found;
}

bool msts_has_scenery(const msts_route *route, sim_vec3 point) {
    const msts_tile tile = msts_tile_at(point);
    return msts_file_over(&route->terrain_files, tile) != NULL ||
           msts_file_over(&route->world_files, tile) != NULL;
}

/* Without its textures, water has a colour of ours, so their absence is no fault. */
static void read_water(msts_route *route, const msts_file *file) {
    msts_reader r;
    msts_open(&r, file, &route->strings);
    size_t count = 0;
    if (msts_enter(&r, T_WORLD) && msts_enter(&r, T_WORLD_WATER) &&
        msts_enter(&r, T_WORLD_WATER_LAYERS)) {
        MSTS_EACH_LISTED(&r, T_WORLD_WATER_LAYER) {
            if (count < MSTS_WATER_LAYERS && msts_enter(&r, T_WORLD_ANIM_SHADER) &&
                msts_enter(&r, T_WORLD_SHADER) && msts_enter(&r, T_TERRAIN_TEXSLOTS) &&
                msts_enter(&r, T_TERRAIN_TEXSLOT)) {
                route->water_textures[count] =
                    msts_find(file->folder, "TEXTURES/%s", msts_name(&r));
                count += route->water_textures[count] != NULL;
            }
        }
    }
    msts_close_or_warn(&r);
}

static void read_optional_files(msts_route *route, const char *environment) {
    sim_error error;
    const msts_file *file = msts_find(route->folder, "OPENRAILS/sigcfg.dat");
    file = file != NULL ? file : msts_find(route->folder, "sigcfg.dat");
    if (file != NULL && !msts_read_signals(file, &route->signals, &error)) {
        msts_warn_damaged(file, &error);
    }
    file = msts_find(route->folder, "TrackProfiles/TrProfile.stf");
    if (file != NULL && !msts_read_profile(file, &route->profile, &error)) {
        msts_warn_damaged(file, &error);
        msts_profile_free(&route->profile);
    }
    file = msts_find(msts_find(route->folder, "ENVFILES"), "%s", environment);
    if (file != NULL) {
        read_water(route, file);
    }
}

msts_route *msts_route_open(const char *path, msts_warnings *warnings, sim_error *error) {
    msts_route *route = SIM_NEW(msts_route, 1);
    route->name = route->id = "";
    named_files names = {"", ""};
    if (!find_header(route, path, warnings, error) || !read_header(route, &names, error) ||
        !read_track(route, names.database, error)) {
        msts_route_close(route);
        return NULL;
    }
    route->world_files = list_tiles(msts_find(route->folder, "WORLD"), false);
    route->terrain_files = list_tiles(msts_find(route->folder, "TILES"), true);
    route->distant_files = list_tiles(msts_find(route->folder, "LO_TILES"), true);
    read_optional_files(route, names.environment);
    return route;
}

void msts_route_close(msts_route *route) {
    if (route == NULL) {
        return;
    }
    msts_database_free(&route->database);
    msts_signals_free(&route->signals);
    msts_profile_free(&route->profile);
    free(route->world_files.items);
    free(route->terrain_files.items);
    free(route->distant_files.items);
    msts_strings_free(&route->strings);
    msts_tree_close(route->root);
    free(route);
}

const msts_file *msts_find_named(const msts_file *folder, const char *name, const char *extension) {
    const msts_file *file = msts_find(folder, "%s%s", name, extension);
    file = file != NULL ? file : msts_find(folder, "%s", name);
    return file != NULL && msts_os_is_file(file->path) ? file : NULL;
}

const msts_file *msts_open_around(const char *path, const char *extension, int levels,
                                  msts_warnings *warnings, const msts_file **root) {
    char *top = msts_os_absolute(path);
    char *whole = sim_copy_text(top);
    for (int i = 0; i <= levels; i++) {
        climb(top);
    }
    *root = msts_tree_open(top, warnings);
    const msts_file *file = msts_find_named(*root, whole + strlen(top), extension);
    free(whole);
    free(top);
    return file;
}
