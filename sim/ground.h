/* Reads the height of a world's ground, cut and filled to meet its track. */
#pragma once

#include "sim/common/grid.h"
#include "sim/world.h"

/** One thread's access to the ground: its own open files and a cache of a few megabytes. Reading
 *  waits for the disk, so keep it off the frame threads. It may pass from thread to thread, but
 *  only one may use it at a time. */
typedef struct sim_ground sim_ground;

/** Opens no file yet, and cannot fail. */
sim_ground *sim_ground_open(const sim_world *world);

/** NULL is allowed. */
void sim_ground_close(sim_ground *ground);

/** Fills the grid's arrays. Fails if a file turns out to be damaged; the reader stays usable.
 *
 *  A height depends only on the point and the spacing, never on the reader, on earlier reads or on
 *  which grid holds the point. The spacing matters only within a cell of the track: there the
 *  ground is lowered until the grid's triangles, split along either diagonal, leave the rails
 *  uncovered. Ground over tunnels and under viaducts is left as it is. */
bool sim_ground_read(sim_ground *ground, const sim_grid *grid, sim_error *error);

/** Fills a colour for each sample of the grid, in a world that has imagery. Fails as above. */
bool sim_ground_read_colors(sim_ground *ground, const sim_grid *grid, sim_color *colors,
                            sim_error *error);
