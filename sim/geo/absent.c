/* Takes the place of the files that call GDAL, in a build without it. Since no file can be opened,
 * nothing ever asks to read from one. */
#include "sim/geo/mosaic.h"
#include "sim/geo/names.h"
#include "sim/geo/terrain.h"
#include "sim/geo/track_files.h"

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

geo_mosaic *geo_mosaic_open(const geo_catalog *terrain) {
    (void)terrain;
    abort();
}

bool geo_mosaic_read(geo_mosaic *mosaic, const sim_lon_lat *positions, size_t count,
                     geo_ground *ground, sim_error *error) {
    (void)mosaic, (void)positions, (void)count, (void)ground, (void)error;
    abort();
}

char *geo_name_of_path(const char *path) {
    (void)path;
    abort();
}
