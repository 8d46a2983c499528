#include "sim/world.h"

#include "sim/fit/heights.h"
#include "sim/fit/railway.h"
#include "sim/fit/scenery.h"
#include "sim/fit/tidy.h"
#include "sim/fit/valley.h"
#include "sim/geo/imagery.h"
#include "sim/geo/map_files.h"
#include "sim/geo/names.h"
#include "sim/geo/terrain.h"
#include "sim/geo/track_files.h"
#include "sim/ground.h"
#include "sim/rail/export.h"
#include "sim/rail/track_data.h"
#include "sim/rail/waypoints.h"

#define SIGHT_M 20000.0

struct sim_world {
    sim_world_info info;
    char *name, *name_en;
    sim_notices notices;
    sim_landscape landscape;
    geo_catalog imagery;
    sim_track *track;
};

struct sim_ground {
    const sim_track *track;
    sim_landscape_reader *reader;
    geo_imagery *imagery; /* or NULL */
};

static bool check_line(const sim_world_desc *desc, sim_error *error) {
    return desc->line == NULL || desc->track_count > 0 ||
           SIM_FAIL(error, "--line names a line in a track file; add --track");
}

/* Free the linework whether or not this succeeds. */
static bool load_linework(sim_linework *linework, const sim_world_desc *desc, sim_notices *notices,
                          sim_error *error) {
    if (desc->track_count == 0) {
        *linework = sim_valley_linework();
        return true;
    }
    const geo_track_files files = {desc->track_paths, desc->track_count, desc->line,
                                   desc->progress};
    const bool ok = geo_read_track_files(linework, &files, notices, error);
    if (ok) {
        sim_tidy_linework(linework, notices);
    }
    return ok;
}

static void lay_out(sim_world *world, const sim_linework *linework, const sim_world_desc *desc,
                    sim_error *error) {
    const sim_journey journey = {desc->from, desc->to, desc->vias, desc->via_count,
                                 desc->train_length_m};
    sim_graph graph = sim_graph_build(linework);
    if (desc->line == NULL) {
        sim_note_unserved_sites(&graph, &world->notices);
    }
    world->track = sim_lay_out_railway(&world->landscape, &graph, &journey, &world->notices, error);
    world->name = sim_copy_text(linework->name);
    world->name_en = linework->name_en != NULL ? sim_copy_text(linework->name_en) : NULL;
    sim_graph_free(&graph);
}

static bool fit_heights(sim_world *world, const sim_world_desc *desc, const char *source,
                        sim_error *error) {
    const sim_heights_desc heights = {.source = source,
                                      .max_grade_percent = desc->max_grade_percent};
    return sim_fit_heights(world->track, &world->landscape, &heights, &world->notices, error);
}

static bool open_railway(sim_world *world, const sim_world_desc *desc, sim_error *error) {
    sim_linework linework;
    if (load_linework(&linework, desc, &world->notices, error)) {
        lay_out(world, &linework, desc, error);
    }
    const bool ok = world->track != NULL && fit_heights(world, desc, linework.source, error);
    sim_linework_free(&linework);
    if (!ok) {
        return false;
    }
    /* Turning the finished track round, not the route, gives the very same railway both ways. */
    if (desc->reverse) {
        sim_track *forward = world->track;
        world->track = sim_track_turned_round(forward);
        sim_track_destroy(forward);
    }
    world->info.bounds = sim_track_bounds(world->track);
    return true;
}

/* Rasters may lie far apart, so the flight is over the finest one and those around it. */
static bool open_terrain_alone(sim_world *world, const sim_world_desc *desc, sim_error *error) {
    if (desc->from != NULL || desc->to != NULL || desc->via_count > 0) {
        return SIM_FAIL(error, "--from, --to and --via name stations of a line; add --track");
    }
    sim_landscape *landscape = &world->landscape;
    const geo_raster *finest = &landscape->terrain.rasters[0];
    world->name = geo_name_of_path(desc->terrain_paths[0]);
    landscape->frame = geo_frame_around(&finest->centre, 1);
    for (const geo_raster *r = finest; r != SIM_END(finest, landscape->terrain.count); r++) {
        const bool near =
            sim_distance(r->centre, finest->centre) < r->radius_m + 2 * finest->radius_m;
        for (int i = 0; near && i < 4; i++) {
            const sim_vec3 corner = geo_frame_project(&landscape->frame, r->corners[i]);
            world->info.bounds = sim_box_union(world->info.bounds, sim_box_around(corner));
        }
    }
    return true;
}

static bool find_terrain(sim_world *world, const sim_world_desc *desc, sim_error *error) {
    if (desc->terrain_count == 0 && desc->height_unit_m != 0) {
        return SIM_FAIL(error, "--height-unit is that of an elevation raster; add --terrain");
    }
    world->landscape.water.given = desc->water;
    const geo_terrain_files files = {desc->terrain_paths, desc->terrain_count, desc->height_unit_m,
                                     .zero_is_real = desc->water.rule == SIM_WATER_LEVEL ||
                                                     desc->water.rule == SIM_WATER_FLAT};
    return geo_terrain_find(&world->landscape.terrain, &files, &world->notices, error);
}

static bool find_imagery(sim_world *world, const sim_world_desc *desc, sim_error *error) {
    if (world->landscape.generated && desc->imagery_count + desc->scenery_count > 0) {
        return SIM_FAIL(error,
                        "--scenery and --imagery show a real place; add --track or --terrain");
    }
    return desc->imagery_count == 0 ||
           geo_imagery_find(&world->imagery, desc->imagery_paths, desc->imagery_count,
                            &world->notices, error);
}

static void note_distant_imagery(sim_world *world) {
    const geo_catalog *imagery = &world->imagery;
    for (const geo_raster *r = imagery->rasters; r != SIM_END(imagery->rasters, imagery->count);
         r++) {
        const sim_box around =
            sim_box_around(geo_frame_project(&world->landscape.frame, r->centre));
        if (sim_boxes_meet(sim_box_grow(around, r->radius_m + SIGHT_M), world->info.bounds)) {
            return;
        }
    }
    if (imagery->count > 0) {
        SIM_NOTE(&world->notices,
                 "%s: the imagery lies too far away to be seen; check its place and its CRS",
                 imagery->rasters->path);
    }
}

static bool add_scenery(sim_world *world, const sim_world_desc *desc, sim_error *error) {
    if (desc->no_scenery || desc->scenery_count + desc->track_count == 0) {
        return true;
    }
    sim_landscape *landscape = &world->landscape;
    const geo_map_files files = {.paths = desc->scenery_paths,
                                 .count = desc->scenery_count,
                                 .track_paths = desc->track_paths,
                                 .track_count = desc->track_count,
                                 .progress = desc->progress,
                                 .frame = &landscape->frame,
                                 .track = world->track,
                                 .bounds = world->info.bounds,
                                 .without_water = desc->water.rule == SIM_WATER_NONE};
    return geo_read_map(&landscape->map, &files, &world->notices, error) &&
           sim_fit_scenery(landscape, world->track, error);
}

static bool describe(sim_world *world, sim_error *error) {
    sim_note_low_ground(&world->landscape.water, &world->landscape.terrain, world->track,
                        &world->notices);
    note_distant_imagery(world);
    sim_world_info *info = &world->info;
    const sim_lon_lat origin = geo_frame_position(&world->landscape.frame, 0, 0);
    info->name = world->name;
    info->name_en = world->name_en;
    info->latitude_deg = origin.latitude;
    info->longitude_deg = origin.longitude;
    info->flat = sim_landscape_is_flat(&world->landscape);
    info->map = world->landscape.map.feature_count > 0 ? &world->landscape.map : NULL;
    info->has_imagery = world->imagery.count > 0;
    info->notices = (const char *const *)world->notices.lines;
    info->notice_count = world->notices.count;
    info->centre = sim_box_middle(info->bounds);
    sim_landscape_reader *reader = sim_landscape_open(&world->landscape);
    geo_ground under = {0};
    const bool ok = sim_landscape_read_natural(reader, &info->centre, 1, &under, error);
    sim_landscape_close(reader);
    info->centre.y = under.height_m;
    return ok;
}

sim_world *sim_world_open(const sim_world_desc *desc, sim_error *error) {
    if (!check_line(desc, error)) {
        return NULL;
    }
    const bool has_terrain = desc->terrain_count > 0;
    const bool has_track = desc->track_count > 0;
    sim_world *world = SIM_NEW(sim_world, 1);
    if (!has_terrain && !has_track) {
        world->landscape = (sim_landscape){.frame = sim_valley_frame(), .generated = true};
    }
    const bool ok = find_terrain(world, desc, error) && find_imagery(world, desc, error) &&
                    (has_terrain && !has_track ? open_terrain_alone(world, desc, error)
                                               : open_railway(world, desc, error)) &&
                    add_scenery(world, desc, error) && describe(world, error);
    if (!ok) {
        sim_world_close(world);
        return NULL;
    }
    return world;
}

void sim_world_close(sim_world *world) {
    if (world == NULL) {
        return;
    }
    sim_notices_free(&world->notices);
    sim_track_destroy(world->track);
    geo_catalog_free(&world->landscape.terrain);
    geo_catalog_free(&world->imagery);
    map_free(&world->landscape.map);
    free(world->landscape.water.plains);
    free(world->name_en);
    free(world->name);
    free(world);
}

const sim_world_info *sim_world_describe(const sim_world *world) {
    return &world->info;
}

const sim_track *sim_world_track(const sim_world *world) {
    return world->track;
}

static sim_lon_lat locate_in_frame(const void *frame, sim_vec3 point) {
    return geo_frame_position(frame, point.x, point.z);
}

bool sim_world_export_track(const sim_world *world, FILE *file, sim_error *error) {
    if (world->track == NULL) {
        return SIM_FAIL(error, "there is no track to export; add --track");
    }
    const sim_locator locator = {locate_in_frame, &world->landscape.frame};
    return sim_track_export(world->track, locator, file, error);
}

sim_ground *sim_ground_open(const sim_world *world) {
    sim_ground *ground = SIM_NEW(sim_ground, 1);
    *ground = (sim_ground){world->track, sim_landscape_open(&world->landscape),
                           world->imagery.count > 0
                               ? geo_imagery_open(&world->imagery, &world->landscape.frame)
                               : NULL};
    return ground;
}

void sim_ground_close(sim_ground *ground) {
    if (ground != NULL) {
        sim_landscape_close(ground->reader);
        geo_imagery_close(ground->imagery);
        free(ground);
    }
}

bool sim_ground_read(sim_ground *ground, const sim_grid *grid, sim_error *error) {
    if (grid->size < 1 || grid->size > SIM_GRID_MAX_SIZE || !(grid->spacing_m > 0) ||
        !isfinite(grid->origin_x + grid->origin_z + grid->spacing_m)) {
        return SIM_FAIL(error,
                        "a grid needs a size from 1 to %d, a positive spacing and a finite "
                        "origin",
                        SIM_GRID_MAX_SIZE);
    }
    return sim_landscape_read_grid(ground->reader, ground->track, grid, error);
}

bool sim_ground_read_colors(sim_ground *ground, const sim_grid *grid, sim_color *colors,
                            sim_error *error) {
    return geo_imagery_read(ground->imagery, grid, colors, error);
}

bool sim_list_stations(const sim_world_desc *desc, FILE *file, sim_notices *notices,
                       sim_error *error) {
    sim_linework linework = {0};
    bool ok = check_line(desc, error) && load_linework(&linework, desc, notices, error);
    if (ok) {
        sim_graph graph = sim_graph_build(&linework);
        if (desc->line == NULL) {
            sim_note_unserved_sites(&graph, notices);
        }
        ok = sim_write_station_names(&graph, file, error);
        sim_graph_free(&graph);
    }
    sim_linework_free(&linework);
    return ok;
}
