#include "sim/fit/railway.h"

#include "sim/fit/network.h"
#include "sim/fit/route.h"

#include <string.h>

/* Points of one name this close together, such as a station's platforms, make one stop. */
#define SAME_STATION_M 1000.0

static geo_frame frame_around(const sim_path *path) {
    sim_vec3 *points = SIM_NEW(sim_vec3, path->count);
    for (size_t i = 0; i < path->count; i++) {
        points[i] = path->vertices[i].position;
    }
    const geo_frame frame = geo_frame_around(points, path->count);
    free(points);
    return frame;
}

static int compare_stations(const void *left, const void *right) {
    const sim_station *a = left;
    const sim_station *b = right;
    if (a->distance_m != b->distance_m) {
        return a->distance_m < b->distance_m ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

static bool repeats_a_station(const sim_track *track, sim_station station) {
    for (size_t i = track->station_count;
         i-- > 0 && station.distance_m - track->stations[i].distance_m < SAME_STATION_M;) {
        if (strcmp(track->stations[i].name, station.name) == 0) {
            return true;
        }
    }
    return false;
}

static void place_stations(sim_track *track, const geo_linework *linework, const geo_frame *frame) {
    sim_station *found = SIM_NEW(sim_station, linework->station_count);
    size_t count = 0;
    for (size_t i = 0; i < linework->station_count; i++) {
        const sim_vec3 at = geo_frame_project(frame, linework->stations[i].point);
        sim_nearest nearest;
        if (sim_track_nearest(track, at.x, at.z, SIM_STATION_REACH_M, &nearest)) {
            found[count++] = (sim_station){linework->stations[i].name, nearest.distance_m, NAN};
        }
    }
    qsort(found, count, sizeof *found, compare_stations);
    for (size_t i = 0; i < count; i++) {
        if (!repeats_a_station(track, found[i])) {
            const sim_station station = {sim_copy_text(found[i].name), found[i].distance_m,
                                         found[i].height_m};
            SIM_APPEND(track->stations, track->station_count, station);
        }
    }
    free(found);
}

sim_track *sim_lay_out_railway(sim_landscape *landscape, const geo_linework *linework,
                               const char *from, const char *to, sim_notices *notices,
                               sim_error *error) {
    sim_path path;
    sim_track *track = NULL;
    if (sim_choose_route(linework, from, to, &path, notices, error)) {
        landscape->frame = landscape->generated ? landscape->frame : frame_around(&path);
        for (size_t i = 0; i < path.count; i++) {
            path.vertices[i].position =
                geo_frame_project(&landscape->frame, path.vertices[i].position);
        }
        track = sim_plan_track(&path);
        place_stations(track, linework, &landscape->frame);
    }
    free(path.vertices);
    return track;
}
