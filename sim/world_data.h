/* What a world is made of, for the code that builds and reads one. */
#pragma once

#include "sim/common/notices.h"
#include "sim/geo/mosaic.h"
#include "sim/geo/survey.h"
#include "sim/ground.h"
#include "sim/rail/track_data.h"

struct sim_world {
    sim_world_info info;
    char *name;
    sim_notices notices;
    geo_frame frame;
    geo_terrain terrain; /* empty if the ground is flat or generated */
    bool generated;
    sim_track *track;
};

/** Reads the ground at 1 to GEO_BATCH points along a line, as it was before any earthworks. */
bool sim_ground_read_natural(sim_ground *ground, const sim_vec3 *points, size_t count,
                             geo_ground *results, sim_error *error);

/** Reads a track file or, if `path` is NULL, draws the generated line. Free the survey in any case.
 */
bool sim_load_survey(geo_survey *survey, const char *path, sim_error *error);
