/* Reads the ground for one loader: grids of samples, and when the sun reaches a point. */
#pragma once

#include "sim/ground.h"
#include "tools/viewer/landscape/land.h"
#include "tools/viewer/models/builder.h"

enum { GROUND_SAMPLER_MAX_SIZE = 136 };

/** What a point of the ground is like. */
typedef struct vw_site {
    sim_vec3 position;
    double slope_x, slope_z; /* rise over run */
    double water;            /* 0 to 1 */
    double track_distance_m; /* up to SIM_GROUND_TRACK_REACH_M */
} vw_site;

vw_ground_sampler *ground_sampler_create(const sim_world *world, double tree_line_m);

/** NULL is allowed. */
void ground_sampler_destroy(vw_ground_sampler *self);

/** Gets the calling loader's sampler, for a new load. */
vw_ground_sampler *ground_sampler_begin(const vw_land *land, const hw_load_request *request);

/** HW_OK, or the load's failure if any read since ground_sampler_begin met a damaged file. What
 * could not be read counts as sea level until then, so a load need check only here. */
hw_result ground_sampler_end(const vw_ground_sampler *self, hw_load *load);

/** Reads and roughens a square of up to GROUND_SAMPLER_MAX_SIZE samples a side, which lasts until
 * the next read. */
const sim_grid *ground_sampler_read(vw_ground_sampler *self, double x, double z, double spacing_m,
                                    uint32_t size);

/** Reads the imagery at the samples of a grid, which needs no arrays. */
void ground_sampler_read_colors(vw_ground_sampler *self, const sim_grid *grid, sim_color *colors);

/** The site at a sample that is not on the grid's edge. */
vw_site site_at_sample(const sim_grid *grid, uint32_t column, uint32_t row);

/** The site at a point between samples. One outside the grid gets the nearest values within. */
vw_site site_at_point(const sim_grid *grid, double x, double z);

/** The hours in which no mountain hides the sun from a point. Hills smaller than `detail_m` are
 *  overlooked. */
vw_daylight ground_sampler_daylight(vw_ground_sampler *self, sim_vec3 point, double detail_m);
