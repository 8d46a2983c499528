/* The ground that a railway is fitted to: rasters, the generated valley, or a plain at sea level.
 */
#pragma once

#include "sim/common/grid.h"
#include "sim/fit/water.h"
#include "sim/map/map.h"
#include "sim/rail/track.h"

typedef struct sim_landscape {
    geo_frame frame;
    geo_catalog terrain; /* empty if the ground is flat or generated */
    sim_water water;
    sim_map map; /* empty until the railway has been fitted */
    bool generated;
} sim_landscape;

/** Belongs to one thread at a time. The landscape must outlive it. */
typedef struct sim_landscape_reader sim_landscape_reader;

static inline bool sim_landscape_is_flat(const sim_landscape *landscape) {
    return !landscape->generated && landscape->terrain.count == 0;
}

sim_landscape_reader *sim_landscape_open(const sim_landscape *landscape);

void sim_landscape_close(sim_landscape_reader *reader);

/** Reads the ground at 1 to GEO_BATCH points along a line, as it was before any earthworks. */
bool sim_landscape_read_natural(sim_landscape_reader *reader, const sim_vec3 *points, size_t count,
                                geo_ground *results, sim_error *error);

/** Fills a grid with the ground as it is cut and filled to meet `track`, which may be NULL. */
bool sim_landscape_read_grid(sim_landscape_reader *reader, const sim_track *track,
                             const sim_grid *grid, sim_error *error);
