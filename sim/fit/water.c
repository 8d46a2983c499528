#include "sim/fit/water.h"

#include "sim/rail/track_data.h"

/* Whole metres make terraces of a plain. Flat stretches this close, in distance and in height, are
 * one crossing; and the plain is taken to reach as far again above and below them. */
#define TERRACE_GAP_M 2000.0
#define TERRACE_STEP_M 2.5
#define LONGEST_CAUSEWAY_M 3000.0 /* over a lake; over the sea there is no limit */
#define DEEPEST_POLDER_M (-12.0)
#define SHORTEST_PLAIN_M 200.0
#define MOST_OF_THE_LINE 0.8

#define BELOW_SEA_M (-3.0) /* a shore's errors reach about this far */
#define SEA_BED_M (-15.0)

static bool is_sea_level(double height_m) {
    return fabs(height_m) < 0.25;
}

geo_ground sim_apply_water(const sim_water *water, geo_ground ground) {
    for (size_t i = 0; ground.water > 0 && i < water->plain_count; i++) {
        const sim_plain plain = water->plains[i];
        const bool sea = is_sea_level(ground.height_m) && (plain.low_m > 0 || plain.high_m < 0);
        if (!sea && ground.height_m > plain.low_m - TERRACE_STEP_M &&
            ground.height_m < plain.high_m + TERRACE_STEP_M) {
            ground.water = 0;
        }
    }
    if (water->given.rule == SIM_WATER_NONE) {
        ground.water = 0;
    } else if (water->given.rule == SIM_WATER_LEVEL) {
        const float level_m = (float)water->given.level_m;
        ground.water =
            fmaxf(ground.water, (float)sim_smoothstep(0.5, 0, ground.height_m - level_m));
        ground.height_m = fmaxf(ground.height_m, level_m);
    }
    return ground;
}

typedef struct crossing {
    sim_plain levels;
    double length_m;
    size_t last; /* sample */
} crossing;

static bool is_plain(const sim_water *water, const sim_track *track, const crossing *c) {
    const sim_plain levels = c->levels;
    if (c->length_m < SHORTEST_PLAIN_M ||
        (water->given.rule == SIM_WATER_LEVEL && levels.low_m < water->given.level_m + 0.25)) {
        return false;
    }
    const bool sea = is_sea_level(levels.low_m) && is_sea_level(levels.high_m);
    const bool polder = levels.low_m > DEEPEST_POLDER_M && levels.low_m < -0.5;
    const bool terraced = levels.high_m - levels.low_m > 0.75 && c->length_m > TERRACE_GAP_M / 2;
    return c->length_m > MOST_OF_THE_LINE * sim_track_length_m(track) ||
           (!sea && (polder || terraced || c->length_m > LONGEST_CAUSEWAY_M));
}

static bool is_afloat(const sim_track *track, const geo_ground *under, size_t sample) {
    return under[sample].water > 0.99 && under[sample].outside_m == 0 &&
           !(track->tags[sample].flags & (SIM_TAG_BRIDGE | SIM_TAG_TUNNEL));
}

static crossing follow_crossing(const sim_track *track, const geo_ground *under, size_t first) {
    crossing c = {{under[first].height_m, under[first].height_m}, .last = first};
    for (size_t i = first; i < track->count && (double)(i - c.last) * track->step_m < TERRACE_GAP_M;
         i++) {
        if (is_afloat(track, under, i)) {
            if (fabsf(under[i].height_m - under[c.last].height_m) > TERRACE_STEP_M) {
                break;
            }
            c = (crossing){
                {fmin(c.levels.low_m, under[i].height_m), fmax(c.levels.high_m, under[i].height_m)},
                c.length_m + track->step_m,
                i};
        }
    }
    return c;
}

static void add_plain(sim_water *water, sim_plain levels) {
    for (sim_plain *p = water->plains; p != SIM_END(water->plains, water->plain_count); p++) {
        if (levels.low_m < p->high_m + TERRACE_STEP_M &&
            levels.high_m > p->low_m - TERRACE_STEP_M) {
            *p = (sim_plain){fmin(p->low_m, levels.low_m), fmax(p->high_m, levels.high_m)};
            return;
        }
    }
    SIM_APPEND(water->plains, water->plain_count, levels);
}

void sim_find_plains(sim_water *water, const sim_track *track, geo_ground *under,
                     sim_notices *notices) {
    double total_m = 0;
    size_t first = 0;
    for (size_t i = 0; water->given.rule != SIM_WATER_FLAT && i < track->count; i++) {
        if (is_afloat(track, under, i)) {
            const crossing c = follow_crossing(track, under, i);
            if (is_plain(water, track, &c)) {
                add_plain(water, c.levels);
                first = total_m == 0 ? i : first;
                total_m += c.length_m;
            }
            i = c.last;
        }
    }
    if (total_m == 0) {
        return;
    }
    SIM_NOTE(notices,
             "%.1f km of the line, from km %.1f at %ld m, lie on ground as flat as water, which is "
             "taken for dry land; if it is water, add --water flat",
             total_m / 1000, (double)first * track->step_m / 1000, lroundf(under[first].height_m));
    for (size_t i = 0; i < track->count; i++) {
        under[i] = sim_apply_water(water, under[i]);
    }
}

void sim_note_low_ground(const sim_water *water, const geo_catalog *terrain, const sim_track *track,
                         sim_notices *notices) {
    static const char CURE[] = "if that is the bed of the sea, --water 0 puts the sea there";
    if (water->given.rule != SIM_WATER_AUTO) {
        return;
    }
    double below_m = 0;
    size_t lowest = 0;
    for (size_t i = 0; track != NULL && i < track->count; i++) {
        below_m += track->ground_m[i] < BELOW_SEA_M ? track->step_m : 0;
        lowest = track->ground_m[i] < track->ground_m[lowest] ? i : lowest;
    }
    if (track != NULL && below_m >= SHORTEST_PLAIN_M) {
        SIM_NOTE(notices,
                 "for %.1f km the ground under the line is below sea level, down to %.0f m at km "
                 "%.1f; %s",
                 below_m / 1000, track->ground_m[lowest], (double)lowest * track->step_m / 1000,
                 CURE);
        return;
    }
    for (const geo_raster *r = terrain->rasters; r != SIM_END(terrain->rasters, terrain->count);
         r++) {
        if (r->heights.lowest_m < SEA_BED_M) {
            SIM_NOTE(notices, "%s has ground %.0f m below sea level; %s", r->path,
                     -r->heights.lowest_m, CURE);
            return;
        }
    }
}
