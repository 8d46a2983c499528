#include "sim/world.h"

#include "sim/fit/heights.h"
#include "sim/fit/network.h"
#include "sim/fit/railway.h"
#include "sim/fit/valley.h"
#include "sim/geo/names.h"
#include "sim/ground.h"
#include "sim/rail/export.h"
#include "sim/rail/track_data.h"

#include <errno.h>
#include <string.h>

struct sim_world {
    sim_world_info info;
    char *name;
    sim_notices notices;
    sim_landscape landscape;
    sim_track *track;
};

struct sim_ground {
    const sim_track *track;
    sim_landscape_reader *reader;
};

/* Free the linework whether or not this succeeds. */
static bool load_linework(geo_linework *linework, const char *path, sim_error *error) {
    if (path != NULL) {
        return geo_linework_read(linework, path, error);
    }
    *linework = sim_valley_linework();
    return true;
}

static bool fit_heights(sim_world *world, const sim_world_desc *desc, const char *source,
                        sim_error *error) {
    const sim_heights_desc heights = {.source = source,
                                      .max_grade_percent = desc->max_grade_percent};
    return sim_fit_heights(world->track, &world->landscape, &heights, &world->notices, error);
}

static bool open_railway(sim_world *world, const sim_world_desc *desc, sim_error *error) {
    geo_linework linework;
    if (load_linework(&linework, desc->track_path, error)) {
        world->name = sim_copy_text(linework.name);
        world->track = sim_lay_out_railway(&world->landscape, &linework, desc->from, desc->to,
                                           &world->notices, error);
    }
    const bool ok = world->track != NULL && fit_heights(world, desc, linework.source, error);
    geo_linework_free(&linework);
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
    if (desc->from != NULL || desc->to != NULL) {
        return SIM_FAIL(error, "--from and --to name stations of a line; add --track");
    }
    sim_landscape *landscape = &world->landscape;
    const geo_raster *finest = &landscape->terrain.rasters[0];
    world->name = geo_name_of_path(desc->terrain_paths[0]);
    landscape->frame = geo_frame_around(&finest->centre, 1);
    for (const geo_raster *r = finest; r < finest + landscape->terrain.count; r++) {
        const bool near =
            sim_distance(r->centre, finest->centre) < r->radius_m + 2 * finest->radius_m;
        for (int i = 0; near && i < 4; i++) {
            const sim_vec3 corner = geo_frame_project(&landscape->frame, r->corners[i]);
            world->info.bounds = sim_box_union(world->info.bounds, sim_box_around(corner));
        }
    }
    return true;
}

static bool describe(sim_world *world, sim_error *error) {
    sim_world_info *info = &world->info;
    const sim_lon_lat origin = geo_frame_position(&world->landscape.frame, 0, 0);
    info->name = world->name;
    info->latitude_deg = origin.latitude;
    info->longitude_deg = origin.longitude;
    info->flat = sim_landscape_is_flat(&world->landscape);
    info->notices = (const char *const *)world->notices.lines;
    info->notice_count = world->notices.count;
    info->centre = (sim_vec3){(info->bounds.min_x + info->bounds.max_x) / 2, 0,
                              (info->bounds.min_z + info->bounds.max_z) / 2};
    sim_landscape_reader *reader = sim_landscape_open(&world->landscape);
    geo_ground under = {0};
    const bool ok = sim_landscape_read_natural(reader, &info->centre, 1, &under, error);
    sim_landscape_close(reader);
    info->centre.y = under.height_m;
    return ok;
}

sim_world *sim_world_open(const sim_world_desc *desc, sim_error *error) {
    const bool has_terrain = desc->terrain_count > 0;
    const bool has_track = desc->track_path != NULL;
    sim_world *world = SIM_NEW(sim_world, 1);
    if (!has_terrain && !has_track) {
        world->landscape = (sim_landscape){.frame = sim_valley_frame(), .generated = true};
    }
    const bool ok = geo_terrain_find(&world->landscape.terrain, desc->terrain_paths,
                                     desc->terrain_count, &world->notices, error) &&
                    (has_terrain && !has_track ? open_terrain_alone(world, desc, error)
                                               : open_railway(world, desc, error)) &&
                    describe(world, error);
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
    geo_terrain_free(&world->landscape.terrain);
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
    *ground = (sim_ground){world->track, sim_landscape_open(&world->landscape)};
    return ground;
}

void sim_ground_close(sim_ground *ground) {
    if (ground != NULL) {
        sim_landscape_close(ground->reader);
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

static int by_name(const void *a, const void *b) {
    return strcmp(((const geo_station *)a)->name, ((const geo_station *)b)->name);
}

static bool write_stations(geo_linework *linework, FILE *file, sim_error *error) {
    if (linework->station_count > 0) {
        qsort(linework->stations, linework->station_count, sizeof *linework->stations, by_name);
    }
    sim_network network = sim_network_build(linework);
    bool *served = sim_network_served_stations(&network);
    const char *last = NULL;
    for (size_t i = 0; i < linework->station_count; i++) {
        if (served[i] && (last == NULL || strcmp(last, linework->stations[i].name) != 0)) {
            last = linework->stations[i].name;
            fprintf(file, "%s\n", last);
        }
    }
    free(served);
    sim_network_free(&network);
    if (last == NULL) {
        return SIM_FAIL(error, "%s: it has no stations; add named points within %.0f m of the line",
                        linework->source, SIM_STATION_REACH_M);
    }
    return (fflush(file) == 0 && !ferror(file)) ||
           SIM_FAIL(error, "cannot write the stations: %s", strerror(errno));
}

bool sim_list_stations(const char *track_path, FILE *file, sim_error *error) {
    geo_linework linework;
    const bool ok =
        load_linework(&linework, track_path, error) && write_stations(&linework, file, error);
    geo_linework_free(&linework);
    return ok;
}
