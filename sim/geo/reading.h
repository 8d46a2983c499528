/* What the readers of each format share. Use them between geo_begin and geo_end. */
#pragma once

#include "sim/common/names.h"
#include "sim/common/notices.h"
#include "sim/common/progress.h"
#include "sim/geo/attributes.h"

enum { GEO_MAX_POINTS = 2000000 };

/** A point that is no station. If no file has a line, these make one. */
typedef struct geo_fix {
    sim_vec3 point;
    double time_s; /* or NAN */
    size_t order;
} geo_fix;

typedef struct geo_reading {
    sim_linework *linework;
    size_t file_count;
    const char *path; /* of the file being read */
    sim_progress progress;
    sim_notices *notices;
    sim_error *error;

    sim_name_search *line; /* NULL to keep every line */
    char line_names[400];  /* the first few that were offered, for messages */
    geo_fix *fixes;
    size_t fix_count;
} geo_reading;

/** Whether the line with these names, any of which may be "", is wanted. The first that is names
 *  the linework. */
bool geo_wants_line(geo_reading *reading, const char *name, const char *name_en, const char *ref);

/** Fails if `count` more points would pass the limit. */
bool geo_check_room(const geo_reading *reading, size_t count);

/** Copies the names. A site with none is not added, and the result is false. */
bool geo_add_site(geo_reading *reading, const char *name, const char *name_en, sim_site site);

/** Reads any file that GDAL does. */
bool geo_read_features(geo_reading *reading);

/** The folder of a GTFS feed at this path, for the caller to free; else NULL. */
char *geo_gtfs_folder(const char *path);

bool geo_read_gtfs(geo_reading *reading, const char *folder);
