/* The text that a world can write: its track as CSV, and the names of its stations. */
#include "sim/fit/network.h"
#include "sim/world_data.h"

#include <errno.h>
#include <string.h>

#define ROW_STEP_M 20.0

static bool flush(FILE *file, const char *what, sim_error *error) {
    return (fflush(file) == 0 && !ferror(file)) ||
           SIM_FAIL(error, "cannot write %s: %s", what, strerror(errno));
}

bool sim_world_export_track(const sim_world *world, FILE *file, sim_error *error) {
    const sim_track *track = world->track;
    if (track == NULL) {
        return SIM_FAIL(error, "there is no track to export; add --track");
    }
    const double length_m = sim_track_length_m(track);
    const size_t steps = (size_t)ceil(length_m / ROW_STEP_M);
    fputs("km,lon,lat,ground_m,rail_m,structure\n", file);
    for (size_t i = 0; i <= steps; i++) {
        const double distance_m = length_m * (double)i / (double)steps;
        const sim_vec3 rail = sim_track_pose(track, distance_m).position;
        const geo_position at = geo_frame_position(&world->frame, rail.x, rail.z);
        fprintf(file, "%.6f,%.7f,%.7f,%.3f,%.3f,%s\n", distance_m / 1000, at.longitude, at.latitude,
                sim_track_ground_m(track, distance_m), rail.y,
                sim_structure_name(sim_track_structure(track, distance_m)));
    }
    return flush(file, "the track", error);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const geo_station *)a)->name, ((const geo_station *)b)->name);
}

static bool write_stations(geo_survey *survey, FILE *file, sim_error *error) {
    if (survey->station_count > 0) {
        qsort(survey->stations, survey->station_count, sizeof *survey->stations, by_name);
    }
    sim_network network = sim_network_build(survey);
    bool *served = sim_network_served_stations(&network);
    const char *last = NULL;
    for (size_t i = 0; i < survey->station_count; i++) {
        if (served[i] && (last == NULL || strcmp(last, survey->stations[i].name) != 0)) {
            last = survey->stations[i].name;
            fprintf(file, "%s\n", last);
        }
    }
    free(served);
    sim_network_free(&network);
    if (last == NULL) {
        return SIM_FAIL(error, "%s: it has no stations; add named points within %.0f m of the line",
                        survey->source, SIM_STATION_REACH_M);
    }
    return flush(file, "the stations", error);
}

bool sim_list_stations(const char *track_path, FILE *file, sim_error *error) {
    geo_survey survey;
    const bool ok =
        sim_load_survey(&survey, track_path, error) && write_stations(&survey, file, error);
    geo_survey_free(&survey);
    return ok;
}
