#include "sim/fit/coverage.h"

#include <stdio.h>
#include <string.h>

#define RECIPE "see \"Getting elevation\" in docs/railway.md"

enum { MAX_NAMED_TILES = 40, SWAP_PROBES = 32 };

typedef struct tile_list {
    char text[MAX_NAMED_TILES * sizeof ", N00E000" + sizeof " and more"];
    int count;
} tile_list;

static sim_lon_lat position_of(const sim_track *track, const geo_frame *frame, size_t sample) {
    return geo_frame_position(frame, track->x[sample], track->z[sample]);
}

/* An SRTM tile is named after its south-west corner. */
static void add_tile(tile_list *list, sim_lon_lat position) {
    const int south = (int)floor(position.latitude);
    const int west = (int)floor(position.longitude);
    char name[32];
    snprintf(name, sizeof name, "%c%02d%c%03d", south < 0 ? 'S' : 'N', abs(south),
             west < 0 ? 'W' : 'E', abs(west));
    if (list->count > MAX_NAMED_TILES || strstr(list->text, name) != NULL) {
        return;
    }
    const size_t used = strlen(list->text);
    const bool full = ++list->count > MAX_NAMED_TILES;
    snprintf(list->text + used, sizeof list->text - used, "%s%s",
             full ? " and " : (used > 0 ? ", " : ""), full ? "more" : name);
}

static bool fits_when_swapped(const sim_track *track, const sim_landscape *landscape) {
    sim_landscape_reader *reader = sim_landscape_open(landscape);
    bool fits = false;
    for (size_t i = 0; !fits && i < SWAP_PROBES; i++) {
        const sim_lon_lat at =
            position_of(track, &landscape->frame, i * track->count / SWAP_PROBES);
        const sim_lon_lat swapped = {.longitude = at.latitude, .latitude = at.longitude};
        const sim_vec3 point = geo_frame_project(&landscape->frame, geo_globe_point(swapped));
        geo_ground found;
        sim_error ignored;
        fits =
            sim_landscape_read_natural(reader, &point, 1, &found, &ignored) && found.outside_m == 0;
    }
    sim_landscape_close(reader);
    return fits;
}

bool sim_check_coverage(const sim_track *track, const sim_landscape *landscape,
                        const geo_ground *under, const char *source, sim_notices *notices,
                        sim_error *error) {
    tile_list tiles = {0};
    size_t missed = 0;
    for (size_t i = 0; i < track->count; i++) {
        if (under[i].outside_m > 0) {
            add_tile(&tiles, position_of(track, &landscape->frame, i));
            missed++;
        }
    }
    const char *plural = tiles.count > 1 ? "s" : "";
    if (missed == track->count && fits_when_swapped(track, landscape)) {
        return SIM_FAIL(error,
                        "%s: the line lies wholly outside the terrain because its latitude "
                        "and longitude are swapped; put the longitude first",
                        source);
    }
    if (missed == track->count) {
        return SIM_FAIL(error,
                        "%s: the line lies wholly outside the terrain; add SRTM tile%s %s, "
                        "or leave out --terrain to ride on flat ground (" RECIPE ")",
                        source, plural, tiles.text);
    }
    if ((double)missed * track->step_m >= 50) { /* less would print as 0.0 km */
        SIM_NOTE(notices,
                 "%.1f km of the line's %.1f km (%.0f%%) lie outside the terrain, "
                 "on invented ground; SRTM tile%s %s would cover that (" RECIPE ")",
                 (double)missed * track->step_m / 1000, sim_track_length_m(track) / 1000,
                 100.0 * (double)missed / (double)track->count, plural, tiles.text);
    }
    return true;
}
