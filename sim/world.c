#include "sim/world.h"

#include "sim/fit/railway.h"
#include "sim/fit/valley.h"
#include "sim/geo/names.h"
#include "sim/world_data.h"

bool sim_load_survey(geo_survey *survey, const char *path, sim_error *error) {
    if (path != NULL) {
        return geo_survey_read(survey, path, error);
    }
    *survey = sim_valley_survey();
    return true;
}

static bool open_railway(sim_world *world, const sim_world_desc *desc, sim_error *error) {
    geo_survey survey;
    const bool ok = sim_load_survey(&survey, desc->track_path, error) &&
                    sim_build_railway(world, &survey, desc, error);
    if (ok) {
        world->name = sim_copy_text(survey.name);
        world->info.bounds = sim_track_bounds(world->track);
    }
    geo_survey_free(&survey);
    return ok;
}

/* Rasters may lie far apart, so the flight is over the finest one and those around it. */
static bool open_terrain_alone(sim_world *world, const sim_world_desc *desc, sim_error *error) {
    if (desc->from != NULL || desc->to != NULL) {
        return SIM_FAIL(error, "--from and --to name stations of a line; add --track");
    }
    const geo_raster *finest = &world->terrain.rasters[0];
    world->name = geo_name_of_path(desc->terrain_paths[0]);
    world->frame = geo_frame_around(&finest->centre, 1);
    world->info.bounds = (sim_box){0};
    for (const geo_raster *r = finest; r < finest + world->terrain.count; r++) {
        const bool near =
            sim_distance(r->centre, finest->centre) < r->radius_m + 2 * finest->radius_m;
        for (int i = 0; near && i < 4; i++) {
            const sim_box corner = sim_box_around(geo_frame_project(&world->frame, r->corners[i]));
            world->info.bounds = sim_box_union(world->info.bounds, corner);
        }
    }
    return true;
}

static bool describe(sim_world *world, sim_error *error) {
    sim_world_info *info = &world->info;
    const geo_position origin = geo_frame_position(&world->frame, 0, 0);
    info->name = world->name;
    info->latitude_deg = origin.latitude;
    info->longitude_deg = origin.longitude;
    info->notices = (const char *const *)world->notices.lines;
    info->notice_count = world->notices.count;
    info->centre = (sim_vec3){(info->bounds.min_x + info->bounds.max_x) / 2, 0,
                              (info->bounds.min_z + info->bounds.max_z) / 2};
    sim_ground *ground = sim_ground_open(world);
    geo_ground under = {0};
    const bool ok = sim_ground_read_natural(ground, &info->centre, 1, &under, error);
    sim_ground_close(ground);
    info->centre.y = under.height_m;
    return ok;
}

sim_world *sim_world_open(const sim_world_desc *desc, sim_error *error) {
    const bool has_terrain = desc->terrain_count > 0;
    const bool has_track = desc->track_path != NULL;
    sim_world *world = SIM_NEW(sim_world, 1);
    world->generated = !has_terrain && !has_track;
    world->info.flat = !has_terrain && has_track;
    if (world->generated) {
        world->frame = sim_valley_frame();
    }
    const bool ok = geo_terrain_find(&world->terrain, desc->terrain_paths, desc->terrain_count,
                                     &world->notices, error) &&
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
    for (size_t i = 0; i < world->notices.count; i++) {
        free(world->notices.lines[i]);
    }
    free(world->notices.lines);
    sim_track_destroy(world->track);
    geo_terrain_free(&world->terrain);
    free(world->name);
    free(world);
}

const sim_world_info *sim_world_describe(const sim_world *world) {
    return &world->info;
}

const sim_track *sim_world_track(const sim_world *world) {
    return world->track;
}
