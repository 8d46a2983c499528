#include "sim/fit/heights.h"

#include "sim/fit/coverage.h"
#include "sim/fit/earthworks.h"
#include "sim/fit/legs.h"
#include "sim/fit/structures.h"

#define BURIED_M 20.0

static bool read_ground(sim_landscape_reader *reader, sim_track *track, geo_ground *under,
                        sim_error *error) {
    for (size_t first = 0; first < track->count; first += GEO_BATCH) {
        const size_t count = track->count - first < GEO_BATCH ? track->count - first : GEO_BATCH;
        sim_vec3 points[GEO_BATCH];
        for (size_t i = 0; i < count; i++) {
            points[i] = sim_track_map_point(track, first + i);
        }
        if (!sim_landscape_read_natural(reader, points, count, &under[first], error)) {
            return false;
        }
        for (size_t i = first; i < first + count; i++) {
            track->ground_m[i] = under[i].height_m;
        }
    }
    return true;
}

static bool set_heights(sim_track *track, sim_landscape *landscape, const char *source,
                        double max_grade, sim_notices *notices, sim_error *error) {
    if (sim_landscape_is_flat(landscape)) {
        for (size_t i = 0; i < track->count; i++) {
            track->y[i] = SIM_TRACK_BED_DEPTH_M;
        }
        return true;
    }
    sim_landscape_reader *reader = sim_landscape_open(landscape);
    geo_ground *under = SIM_NEW(geo_ground, track->count);
    const bool ok = read_ground(reader, track, under, error) &&
                    sim_check_coverage(track, landscape, under, source, notices, error);
    sim_landscape_close(reader);
    if (ok) {
        sim_find_plains(&landscape->water, track, under, notices);
        sim_fit_legs(track, under, max_grade);
        for (size_t i = 0; i < track->count; i++) {
            track->ground_m[i] =
                sim_yield_to_track(track, sim_track_map_point(track, i), under[i]).height_m;
        }
    }
    free(under);
    return ok;
}

static void note_if_mostly_buried(const sim_track *track, double percent, sim_notices *notices) {
    size_t buried = 0;
    double steepest = 0;
    for (size_t i = 1; i < track->count; i++) {
        steepest = fmax(steepest, fabs(track->y[i] - track->y[i - 1]) / track->step_m);
        buried +=
            track->ground_m[i] - track->y[i] > BURIED_M && !(track->tags[i].flags & SIM_TAG_TUNNEL);
    }
    if (percent > 0 && steepest > 0.95 * percent / 100 && 2 * buried > track->count) {
        SIM_NOTE(notices,
                 "most of the line is in tunnels, as the ground along it is steeper than %g%%; if "
                 "the railway is too, raise --max-grade",
                 percent);
    }
}

static void note_missed_heights(const sim_track *track, sim_notices *notices) {
    const sim_station *first = NULL;
    size_t count = 0;
    for (const sim_station *s = track->stations;
         s != SIM_END(track->stations, track->station_count); s++) {
        if (fabs(s->height_m - sim_track_pose(track, s->distance_m).position.y) > BURIED_M) {
            first = count++ == 0 ? s : first;
        }
    }
    if (first != NULL) {
        SIM_NOTE(
            notices,
            "the line cannot reach the `ele` of %zu station%s: %s has %.0f m, where the ground "
            "is at %.0f m; check that tag, --height-unit and --max-grade",
            count, count > 1 ? "s" : "", first->name, first->height_m,
            sim_track_ground_m(track, first->distance_m));
    }
}

bool sim_fit_heights(sim_track *track, sim_landscape *landscape, const sim_heights_desc *desc,
                     sim_notices *notices, sim_error *error) {
    const double percent = desc->max_grade_percent;
    if (percent != 0 && !(percent >= 0.1 && percent <= 100)) {
        return SIM_FAIL(error, "--max-grade %g: give a percentage from 0.1 to 100", percent);
    }
    if (!set_heights(track, landscape, desc->source, percent / 100, notices, error)) {
        return false;
    }
    sim_choose_structures(track);
    note_if_mostly_buried(track, percent, notices);
    if (!sim_landscape_is_flat(landscape)) {
        note_missed_heights(track, notices);
    }
    return true;
}
