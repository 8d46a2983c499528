#include "tools/viewer/shell/span.h"

#include "sim/common/names.h"

#include <stdlib.h>

/* The length as it is shown, rounded, is allowed. */
static bool check_km(const char *option, double km, const sim_track *track, sim_error *error) {
    const double length_km = sim_track_length_m(track) / 1000;
    return km <= length_km + 0.05 ||
           SIM_FAIL(error, "--%s %g: the line is only %.1f km long", option, km, length_km);
}

/* A journey may call at a station twice. This finds the first time after the start, or else the
 * last. */
static const sim_station *find_station(const sim_track *track, sim_name_search *search,
                                       double start_m) {
    size_t count;
    const sim_station *stations = sim_track_stations(track, &count), *found = NULL;
    for (size_t i = 0; i < count && !(found && found->distance_m > start_m); i++) {
        if (sim_name_matches(search, stations[i].name) ||
            sim_name_matches(search, stations[i].name_en)) {
            found = &stations[i];
        }
    }
    return found;
}

static bool find_end(vw_options *options, const sim_track *track, sim_error *error) {
    const double start_m = 1000 * options->game.start_km;
    char *rest;
    const double km = strtod(options->end, &rest);
    vw_goal *end = &options->game.end;
    if (!*rest && isfinite(km)) {
        end->distance_m = 1000 * km;
        if (!check_km("end", km, track, error)) {
            return false;
        }
    } else {
        sim_name_search *search = sim_name_search_begin(options->end);
        end->station = find_station(track, search, start_m + 300);
        if (!end->station) {
            sim_error_set(error, "--end '%s': expected a km, or a station on this ride%s",
                          options->end, sim_name_suggestion(search));
        }
        sim_name_search_end(search);
        if (!end->station) {
            return false;
        }
        end->distance_m = end->station->distance_m;
    }
    return end->distance_m > start_m ||
           SIM_FAIL(error, "--end '%s' is at km %.1f, which is not beyond the start", options->end,
                    end->distance_m / 1000);
}

bool span_settle(vw_options *options, const sim_track *track, sim_error *error) {
    const double start_km = options->game.start_km;
    if (!track) {
        const char *given = options->end ? "end" : (options->game.rolling ? "rolling" : NULL);
        return (start_km == 0 && !given) ||
               SIM_FAIL(error, "--%s needs a line; add --track", given ? given : "start");
    }
    return check_km("start", start_km, track, error) &&
           (!options->end || find_end(options, track, error));
}
