#include "tools/viewer/landscape/cover.h"

#include "tools/viewer/common/noise.h"

enum { SEED_FOREST = 10, SEED_GRASS = 20, SEED_ROCK = 30, SEED_CANOPY = 40, SEED_FIELD };
static const double village_radius_m = 380;

static const sim_vec3 lush_grass = {0.31, 0.42, 0.18};
static const sim_vec3 mown_grass = {0.43, 0.49, 0.24};
static const sim_vec3 dry_grass = {0.55, 0.51, 0.32};
static const sim_vec3 alpine_grass = {0.46, 0.43, 0.27};
static const sim_vec3 heath = {0.27, 0.33, 0.19};
static const sim_vec3 canopy = {0.17, 0.26, 0.14};
static const sim_vec3 dark_rock = {0.31, 0.30, 0.28};
static const sim_vec3 pale_rock = {0.53, 0.51, 0.46};
static const sim_vec3 snow = {0.93, 0.95, 0.98};
static const sim_vec3 gravel = {0.50, 0.47, 0.40};

vw_region cover_region(const vw_land *land, const sim_grid *grid, vw_uses uses) {
    vw_region area = {.land = land, .uses = uses, .finest_m = 2 * grid->spacing_m};
    const double half_m = grid->spacing_m * grid->size / 2;
    const double reach_m = half_m + village_radius_m;
    for (size_t i = 0; i < land->platform_count && area.village_count < COVER_MAX_VILLAGES; i++) {
        const sim_vec3 centre = land->platforms[i].position;
        if (!land->platforms[i].has_buildings &&
            fabs(centre.x - grid->origin_x - half_m) < reach_m &&
            fabs(centre.z - grid->origin_z - half_m) < reach_m) {
            area.villages[area.village_count++] = centre;
        }
    }
    return area;
}

double cover_village(const vw_region *region, sim_vec3 position) {
    double nearest = 1;
    for (size_t i = 0; i < region->village_count; i++) {
        const sim_vec3 offset = sim_sub(position, region->villages[i]);
        const double squared = sim_dot(offset, offset) / (village_radius_m * village_radius_m);
        nearest = squared < nearest ? squared : nearest;
    }
    return 1 - sqrt(nearest);
}

static double steepness(double slope_x, double slope_z) {
    return sqrt(slope_x * slope_x + slope_z * slope_z);
}

static double invented_forest(const vw_region *region, const vw_site *site) {
    const sim_vec3 at = site->position;
    const double above_m = at.y - region->land->climate.tree_line_m;
    if (above_m > 200) {
        return 0;
    }
    /* Valley floors are cleared for farming, and cliffs hold no soil. */
    const double slope = steepness(site->slope_x, site->slope_z);
    const double suits = noise_patches(at.x, at.z, 900, region->finest_m, SEED_FOREST) - 0.32 +
                         0.72 * sim_smoothstep(0.08, 0.45, slope) -
                         1.2 * sim_smoothstep(0.85, 1.5, slope) -
                         1.7 * sim_smoothstep(-330, 200, above_m) - 1.6 * cover_village(region, at);
    return sim_smoothstep(-0.1, 0.14, suits) * sim_smoothstep(13, 30, site->track_distance_m);
}

double cover_forest(const vw_region *region, const vw_site *site) {
    const vw_use *use = land_use_at(&region->uses, site->position);
    if (site->water > 0.3) {
        return 0;
    }
    return use->forest * sim_smoothstep(7, 12, site->track_distance_m) +
           (use->known < 1 ? (1 - use->known) * invented_forest(region, site) : 0);
}

double cover_canopy_m(const vw_region *region, const vw_site *site) {
    return fmax(COVER_TREE_HEIGHT_M * cover_forest(region, site),
                land_use_at(&region->uses, site->position)->top_m);
}

static sim_vec3 grass_color(const vw_climate *climate, double above_trees_m, double patch,
                            double relief) {
    const sim_vec3 meadow =
        sim_mix(sim_mix(lush_grass, mown_grass, sim_smoothstep(-0.7, 0.9, patch)), dry_grass,
                climate->dry * (0.55 + 0.25 * sim_clamp(patch, -1, 1)));
    const sim_vec3 pasture =
        sim_mix(heath, alpine_grass, sim_smoothstep(-0.9, 0.6, patch + 0.4 * relief));
    return sim_mix(meadow, pasture, sim_smoothstep(-450, 300, above_trees_m + 150 * patch));
}

/* Gentle lowland is a patchwork of fields, each mown at its own time. */
static double field_patch(const vw_region *region, sim_vec3 at, double patch) {
    const double strip = floor((0.87 * at.x + 0.5 * at.z + 9 * patch) / 85);
    const double along =
        (0.87 * at.z - 0.5 * at.x) / 150 + noise_random((int64_t)strip, 0, SEED_FIELD);
    const double mown = noise_random((int64_t)strip, (int64_t)floor(along), SEED_FIELD);
    return 0.3 * patch + (2.2 * mown - 1.1) * sim_smoothstep(120, 40, region->finest_m);
}

vw_cover cover_at(const vw_region *region, const vw_site *site) {
    const sim_vec3 at = site->position;
    const double above_trees_m = at.y - region->land->climate.tree_line_m;
    const double barren = sim_smoothstep(-200, 650, above_trees_m);
    const vw_use *use = land_use_at(&region->uses, at);
    const double wild =
        sim_smoothstep(5, 30, site->track_distance_m) * (1 - use->opacity * (1 - use->rock));
    const double slope = steepness(site->slope_x, site->slope_z);
    const double depth = sim_smoothstep(0.1, 0.8, slope) * (0.2 + 0.3 * barren) * wild;
    const vw_gullies cut =
        noise_gullies(at.x, at.z, site->slope_x, site->slope_z, depth, 1.3 * region->finest_m);
    const double relief = cut.relief * sim_smoothstep(0, 0.3, depth);
    const double cut_slope = steepness(cut.slope_x, cut.slope_z);
    const double patch = noise_patches(at.x, at.z, 260, region->finest_m, SEED_GRASS);
    const double grain = noise_patches(at.x, at.z, 44, region->finest_m, SEED_ROCK);

    const double rock = fmax(use->rock, sim_smoothstep(0.98, 1.12,
                                                       cut_slope + 0.8 * barren + 0.12 * patch +
                                                           (0.14 + 0.2 * barren) * grain));
    const sim_vec3 stone =
        sim_mix(dark_rock, pale_rock,
                sim_smoothstep(-1.2, 1.2, 0.6 * patch + 0.5 * grain + 0.9 * (0.9 - cut_slope)));
    const double farmed = (1 - use->known) * sim_smoothstep(0.3, 0.15, slope) *
                          sim_smoothstep(-350, -600, above_trees_m);
    const double growth =
        farmed > 0 ? sim_lerp(patch, field_patch(region, at, patch), farmed) : patch;
    sim_vec3 color = sim_mix(grass_color(&region->land->climate, above_trees_m,
                                         growth + (0.55 - 0.3 * farmed) * grain, relief),
                             stone, rock);

    const double forest = cover_forest(region, site);
    if (forest > 0) {
        const double crowns = noise_smooth(at.x / region->finest_m * 1.3,
                                           at.z / region->finest_m * 1.3, 0, SEED_CANOPY);
        color = sim_mix(color, sim_scale(canopy, 1 + 0.3 * crowns + 0.15 * patch), forest);
    }

    /* Snow lasts in gullies, and slides off cliffs. */
    const double lying = sim_smoothstep(-25, 25,
                                        at.y - region->land->climate.snow_line_m + 130 * patch +
                                            40 * grain - 130 * relief) *
                         sim_smoothstep(1.05, 0.8, cut_slope + 0.1 * relief);
    color = sim_mix(color, snow, lying);

    const double verge = sim_smoothstep(4.6, 2.6, site->track_distance_m + grain);
    color = sim_mix(color, gravel, fmax(0.8 * verge, sim_smoothstep(0.3, 0.5, site->water)));
    return (vw_cover){.color = color,
                      .shade = 1 + 0.07 * grain + 0.04 * patch,
                      .normal = sim_normalize(VEC(-cut.slope_x, 1, -cut.slope_z)),
                      .rock = fmax(rock * (1 - forest), verge) * (1 - lying),
                      .openness = sim_clamp(0.85 + 0.2 * relief, 0, 1)};
}
