/* One loader's means of measuring the ground: grids of samples, and when the sun reaches a point.
 */
#pragma once

#include "sim/ground.h"
#include "tools/viewer/land/land.h"
#include "tools/viewer/models/builder.h"

enum { SURVEY_MAX_SIZE = 136 };

/** What a point of the ground is like. */
typedef struct vw_site {
    sim_vec3 position;
    double slope_x, slope_z; /* rise over run */
    double water;            /* 0 to 1 */
    double track_distance_m; /* up to SIM_GROUND_TRACK_REACH_M */
} vw_site;

vw_surveyor *surveyor_create(const sim_world *world, double tree_line_m);

/** NULL is allowed. */
void surveyor_destroy(vw_surveyor *self);

/** Gets the calling loader's surveyor, for a new load. */
vw_surveyor *surveyor_begin(const vw_land *land, const hw_load_request *request);

/** HW_OK, or the load's failure if any read since surveyor_begin met a damaged file. What could not
 *  be read counts as sea level until then, so a load need check only here. */
hw_result surveyor_end(const vw_surveyor *self, hw_load *load);

/** Reads and roughens a square of up to SURVEY_MAX_SIZE samples a side, which lasts until the next
 * survey. */
const sim_grid *survey(vw_surveyor *self, double x, double z, double spacing_m, uint32_t size);

/** The site at a sample that is not on the grid's edge. */
vw_site survey_sample(const sim_grid *grid, uint32_t column, uint32_t row);

/** The site at a point between samples. One outside the grid gets the nearest values within. */
vw_site survey_point(const sim_grid *grid, double x, double z);

/** The hours in which no mountain hides the sun from a point. Hills smaller than `detail_m` are
 *  overlooked. */
vw_daylight survey_daylight(vw_surveyor *self, sim_vec3 point, double detail_m);
