/* A route's folder: what is read once, and where the rest is to be found.
 * It never changes once it is open, so any thread may use it. */
#pragma once

#include "sim/msts/formats/activity.h"
#include "sim/msts/formats/database.h"
#include "sim/msts/formats/objects.h"
#include "sim/msts/formats/profile.h"
#include "sim/msts/formats/signals.h"

enum { MSTS_WATER_LAYERS = 3 };

/** A world file, or a terrain file that covers `span` tiles each way from its south-west one. */
typedef struct msts_tile_file {
    msts_tile tile;
    int32_t span;
    const msts_file *file;
} msts_tile_file;

typedef struct msts_tile_files {
    msts_tile_file *items; /* in order of tile */
    size_t count;
} msts_tile_files;

typedef struct msts_route {
    const msts_file *root, *folder, *header;
    const char *name, *id;
    double speed_limit_mps; /* 0 if there is none */
    double wire_height_m;   /* above the database's line; 0 for no wire */
    msts_database database;
    msts_tile_files world_files, terrain_files, distant_files;
    msts_signals signals;
    msts_profile profile;                               /* the route's own, if it has one */
    const msts_file *water_textures[MSTS_WATER_LAYERS]; /* from the bottom up, and then NULL */
    msts_strings strings;
} msts_route;

/** `path` is the route's folder or its .trk. `warnings` must outlive the route. Returns NULL if
 *  the route's header or its track database is missing or unreadable. */
msts_route *msts_route_open(const char *path, msts_warnings *warnings, sim_error *error);

/** NULL is allowed. */
void msts_route_close(msts_route *route);

/** The smallest of the files that covers a tile, or NULL. */
const msts_tile_file *msts_file_over(const msts_tile_files *files, msts_tile tile);

/** Whether the tile under a point has terrain or objects. */
bool msts_has_scenery(const msts_route *route, sim_vec3 point);

/** Finds a file that the user names, in any case and with or without its extension, or is NULL. */
const msts_file *msts_find_named(const msts_file *folder, const char *name, const char *extension);

/** The same for a path that may lead anywhere. It opens a tree from `levels` above the file's
 *  folder; close `*root` in any case. */
const msts_file *msts_open_around(const char *path, const char *extension, int levels,
                                  msts_warnings *warnings, const msts_file **root);
