/* Takes the place of the files that call GDAL, in a build without it. Since no file can be opened,
 * nothing ever asks to read from one. */
#include "sim/geo/imagery.h"
#include "sim/geo/map_files.h"
#include "sim/geo/mosaic.h"
#include "sim/geo/names.h"
#include "sim/geo/terrain.h"
#include "sim/geo/track_files.h"
#include "sim/geo/triangles.h"

#include <stdlib.h>

static bool refuse(const char *path, sim_error *error) {
    return SIM_FAIL(error,
                    "%s: this viewer was built without GDAL, which reads GIS files; install GDAL, "
                    "and build it again with -DHEADWAY_GIS=ON",
                    path);
}

bool geo_terrain_find(geo_catalog *terrain, const geo_terrain_files *files, sim_notices *notices,
                      sim_error *error) {
    (void)notices;
    *terrain = (geo_catalog){0};
    return files->count == 0 || refuse(files->paths[0], error);
}

bool geo_read_track_files(sim_linework *linework, const geo_track_files *files,
                          sim_notices *notices, sim_error *error) {
    (void)notices;
    *linework = (sim_linework){0};
    return refuse(files->paths[0], error);
}

void geo_mosaic_close(geo_mosaic *mosaic) {
    (void)mosaic;
}

void geo_imagery_close(geo_imagery *self) {
    (void)self;
}

/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define UNREACHED(declaration)                                                                     \
    declaration {                                                                                  \
        abort();                                                                                   \
    }

UNREACHED(char *geo_name_of_path(const char *path))
UNREACHED(geo_mosaic *geo_mosaic_open(const geo_catalog *terrain))
UNREACHED(bool geo_mosaic_read(geo_mosaic *mosaic, const sim_lon_lat *positions, size_t count,
                               geo_ground *ground, sim_error *error))
UNREACHED(bool geo_read_map(sim_map *map, const geo_map_files *files, sim_notices *notices,
                            sim_error *error))
UNREACHED(uint32_t *geo_triangulate(const sim_map *map, const map_feature *area,
                                    size_t *index_count))
UNREACHED(bool geo_imagery_find(geo_catalog *pictures, const char *const *paths, size_t count,
                                sim_notices *notices, sim_error *error))
UNREACHED(geo_imagery *geo_imagery_open(const geo_catalog *pictures, const geo_frame *frame))
UNREACHED(bool geo_imagery_read(geo_imagery *self, const sim_grid *grid, sim_color *colors,
                                sim_error *error))
/* NOLINTEND(misc-unused-parameters) */
