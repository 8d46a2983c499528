#include "sim/rail/export.h"

#include <errno.h>
#include <string.h>

#define ROW_STEP_M 20.0

bool sim_track_export(const sim_track *track, sim_locator locator, FILE *file, sim_error *error) {
    const double length_m = sim_track_length_m(track);
    const size_t steps = (size_t)ceil(length_m / ROW_STEP_M);
    fputs("km,lon,lat,ground_m,rail_m,structure\n", file);
    for (size_t i = 0; i <= steps; i++) {
        const double distance_m = length_m * (double)i / (double)steps;
        const sim_vec3 rail = sim_track_pose(track, distance_m).position;
        const sim_lon_lat at = locator.locate(locator.user, rail);
        fprintf(file, "%.6f,%.7f,%.7f,%.3f,%.3f,%s\n", distance_m / 1000, at.longitude, at.latitude,
                sim_track_ground_m(track, distance_m), rail.y,
                sim_structure_name(sim_track_structure(track, distance_m)));
    }
    return (fflush(file) == 0 && !ferror(file)) ||
           SIM_FAIL(error, "cannot write the track: %s", strerror(errno));
}
