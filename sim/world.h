/* A place to ride in: its ground and its railway, from files or generated.
 *
 * A world never changes once it is open, so any thread may read it and its track. Only opening it,
 * listing stations and reading the ground (sim/ground.h) touch files. */
#pragma once

#include "sim/common/notices.h"
#include "sim/common/progress.h"
#include "sim/common/vec.h"
#include "sim/common/water.h"
#include "sim/map/map.h"
#include "sim/rail/track.h"

#include <stddef.h>
#include <stdio.h>

typedef struct sim_world sim_world;

/** With neither terrain nor a track, the world is the generated one. A track alone lies on flat
 *  ground at sea level. Terrain alone has no track. Nothing here need outlive the call. */
typedef struct sim_world_desc {
    const char *const *terrain_paths; /* rasters, or folders that hold some */
    size_t terrain_count;
    double height_unit_m; /* of rasters that state none; 0 for metres, with checks that they are */
    sim_water_desc water;
    const char *const *track_paths; /* files of lines and stations */
    size_t track_count;
    const char *line;        /* the name of the one line in them to use, or NULL */
    const char *from, *to;   /* station names; NULL for the far end of the longest route */
    const char *const *vias; /* stations to pass on the way, in order */
    size_t via_count;
    double train_length_m;    /* to leave room for at a reversal; 0 for sim_train_spec_for's */
    bool reverse;             /* the same railway, measured from its other end */
    double max_grade_percent; /* 0.1 to 100; 0 for a limit that follows the line */

    const char *const *scenery_paths; /* maps, besides any track file that is OpenStreetMap's */
    size_t scenery_count;
    bool no_scenery;
    const char *const *imagery_paths; /* pictures, or folders that hold some */
    size_t imagery_count;
    sim_progress progress; /* of reading a large file */
} sim_world_desc;

typedef struct sim_world_info {
    const char *name;                   /* the line's, or else its file's; printable UTF-8 */
    const char *name_en;                /* or NULL */
    double latitude_deg, longitude_deg; /* of the frame's origin, where -z is true north */
    sim_box bounds;                     /* of the track or, without one, of the terrain */
    sim_vec3 centre;                    /* the middle of `bounds`, on the ground */
    bool flat;                          /* there is no terrain */
    const sim_map *map;                 /* NULL if nothing is mapped */
    bool has_imagery;
    const char *const *notices; /* lines to show the user once, such as missing tiles */
    size_t notice_count;
} sim_world_info;

/** Returns NULL and sets `error` if the input cannot be used. */
sim_world *sim_world_open(const sim_world_desc *desc, sim_error *error);

/** Close every sim_ground of the world first. NULL is allowed. */
void sim_world_close(sim_world *world);

/** Lives as long as the world. */
const sim_world_info *sim_world_describe(const sim_world *world);

/** Lives as long as the world. NULL for terrain alone. */
const sim_track *sim_world_track(const sim_world *world);

/** Writes `km,lon,lat,ground_m,rail_m,structure`, in rows at most 20 m apart, and flushes.
 *  Fails if the world has no track or the file cannot be written. */
bool sim_world_export_track(const sim_world *world, FILE *file, sim_error *error);

/** Writes every name that `from`, `to` and `vias` accept for these track files and line,
 *  one a line in alphabetical order, whichever route they lie on. Fails if there is none. */
bool sim_list_stations(const sim_world_desc *desc, FILE *file, sim_notices *notices,
                       sim_error *error);
