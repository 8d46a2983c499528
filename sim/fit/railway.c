#include "sim/fit/railway.h"

#include "sim/fit/coverage.h"
#include "sim/fit/earthworks.h"
#include "sim/fit/network.h"
#include "sim/fit/profile.h"
#include "sim/fit/route.h"
#include "sim/fit/structures.h"

#include <string.h>

/* Points of one name this close together, such as a station's platforms, make one stop. */
#define SAME_STATION_M 1000.0
#define BURIED_M 20.0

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

static void place_stations(sim_track *track, const geo_survey *survey, const geo_frame *frame) {
    sim_station *found = SIM_NEW(sim_station, survey->station_count);
    size_t count = 0;
    for (size_t i = 0; i < survey->station_count; i++) {
        const sim_vec3 at = geo_frame_project(frame, survey->stations[i].point);
        sim_nearest nearest;
        if (sim_track_nearest(track, at.x, at.z, SIM_STATION_REACH_M, &nearest)) {
            found[count++] = (sim_station){survey->stations[i].name, nearest.distance_m};
        }
    }
    qsort(found, count, sizeof *found, compare_stations);
    for (size_t i = 0; i < count; i++) {
        if (!repeats_a_station(track, found[i])) {
            const sim_station station = {sim_copy_text(found[i].name), found[i].distance_m};
            SIM_APPEND(track->stations, track->station_count, station);
        }
    }
    free(found);
}

static bool read_ground(sim_ground *ground, sim_track *track, geo_ground *under, sim_error *error) {
    for (size_t first = 0; first < track->count; first += GEO_BATCH) {
        const size_t count = track->count - first < GEO_BATCH ? track->count - first : GEO_BATCH;
        sim_vec3 points[GEO_BATCH];
        for (size_t i = 0; i < count; i++) {
            points[i] = sim_track_map_point(track, first + i);
        }
        if (!sim_ground_read_natural(ground, points, count, &under[first], error)) {
            return false;
        }
        for (size_t i = first; i < first + count; i++) {
            track->ground_m[i] = under[i].height_m;
        }
    }
    return true;
}

static bool set_heights(sim_world *world, const char *source, double max_grade, sim_error *error) {
    sim_track *track = world->track;
    if (world->info.flat) {
        for (size_t i = 0; i < track->count; i++) {
            track->y[i] = SIM_TRACK_BED_DEPTH_M;
        }
        return true;
    }
    sim_ground *ground = sim_ground_open(world);
    geo_ground *under = SIM_NEW(geo_ground, track->count);
    const bool ok = read_ground(ground, track, under, error) &&
                    sim_check_coverage(world, ground, under, source, error);
    sim_ground_close(ground);
    if (ok) {
        sim_fit_profile(track, under, max_grade);
        for (size_t i = 0; i < track->count; i++) {
            track->ground_m[i] =
                sim_yield_to_track(track, sim_track_map_point(track, i), under[i]).height_m;
        }
    }
    free(under);
    return ok;
}

/* Turning the finished track round, not the route, gives the very same railway both ways. */
static sim_track *reversed(const sim_track *track) {
    const double length_m = sim_track_length_m(track);
    sim_track *turned = sim_track_create(track->count, track->step_m);
    for (size_t i = 0, from = track->count - 1; i < track->count; i++, from--) {
        turned->x[i] = track->x[from];
        turned->y[i] = track->y[from];
        turned->z[i] = track->z[from];
        turned->ground_m[i] = track->ground_m[from];
    }
    for (size_t i = track->span_count; i-- > 0;) {
        const sim_span *span = &track->spans[i];
        const sim_span mirror = {length_m - span->end_m, length_m - span->start_m, span->structure};
        SIM_APPEND(turned->spans, turned->span_count, mirror);
    }
    for (size_t i = track->station_count; i-- > 0;) {
        const sim_station mirror = {sim_copy_text(track->stations[i].name),
                                    length_m - track->stations[i].distance_m};
        SIM_APPEND(turned->stations, turned->station_count, mirror);
    }
    sim_track_index(turned);
    return turned;
}

static void note_if_mostly_buried(sim_world *world, double percent) {
    const sim_track *track = world->track;
    size_t buried = 0;
    for (size_t i = 0; i < track->count; i++) {
        buried += track->ground_m[i] - track->y[i] > BURIED_M && !(track->tags[i] & SIM_TAG_TUNNEL);
    }
    if (2 * buried > track->count) {
        SIM_NOTE(&world->notices,
                 "most of the line is in tunnels, as the ground along it is steeper than %g%%; if "
                 "the railway is too, raise --max-grade",
                 percent);
    }
}

static bool lay_out(sim_world *world, const geo_survey *survey, const sim_world_desc *desc,
                    sim_error *error) {
    sim_path path;
    const bool ok = sim_choose_route(survey, desc->from, desc->to, &path, &world->notices, error);
    if (ok) {
        world->frame = world->generated ? world->frame : frame_around(&path);
        for (size_t i = 0; i < path.count; i++) {
            path.vertices[i].position = geo_frame_project(&world->frame, path.vertices[i].position);
        }
        world->track = sim_plan_track(&path);
        place_stations(world->track, survey, &world->frame);
    }
    free(path.vertices);
    return ok;
}

bool sim_build_railway(sim_world *world, const geo_survey *survey, const sim_world_desc *desc,
                       sim_error *error) {
    const double percent =
        desc->max_grade_percent != 0 ? desc->max_grade_percent : SIM_DEFAULT_MAX_GRADE_PERCENT;
    if (!(percent >= 0.1 && percent <= 100)) {
        return SIM_FAIL(error, "--max-grade %g: give a percentage from 0.1 to 100", percent);
    }
    if (!lay_out(world, survey, desc, error) ||
        !set_heights(world, survey->source, percent / 100, error)) {
        return false;
    }
    sim_choose_structures(world->track);
    note_if_mostly_buried(world, percent);
    if (desc->reverse) {
        sim_track *forward = world->track;
        world->track = reversed(forward);
        sim_track_destroy(forward);
    }
    return true;
}
