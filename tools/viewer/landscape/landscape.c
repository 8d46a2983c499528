#include "tools/viewer/landscape/landscape.h"

#include "sim/common/memory.h"
#include "tools/viewer/landscape/drawers.h"
#include "tools/viewer/landscape/ground_sampler.h"
#include "tools/viewer/landscape/map_cell.h"
#include "tools/viewer/landscape/probe.h"
#include "tools/viewer/landscape/scenery_cell.h"
#include "tools/viewer/landscape/section.h"
#include "tools/viewer/landscape/tile.h"
#include "tools/viewer/landscape/viewpoint.h"
#include "tools/viewer/shapes/consist.h"

static const double end_platform_m = 60; /* from an end of the line to the middle of its platform */
static const double min_platform_gap_m = 250;

typedef struct landscape {
    vw_land land; /* first, so that the world's `user` points to both */
    vw_world world;
    sim_world *source;
    vw_consist *consist;
    vw_library library;
    vw_terrain_drawer terrain;
    vw_scenery_drawer scenery;
    vw_map_drawer map;
    bool is_temperate; /* wherever it lies */
} landscape;

static bool is_mapped_near(const sim_map *map, map_layer layer, map_kind from, sim_vec3 point,
                           double reach_m) {
    const map_found near =
        map ? map_find(map, layer, sim_box_grow(sim_box_around(point), reach_m), 0)
            : (map_found){0};
    const bool found = near.count > 0 && near.items[near.count - 1]->kind >= from;
    free(near.items);
    return found;
}

static void add_platform(vw_land *land, double distance_m) {
    sim_leg leg = sim_track_leg_at(land->track, distance_m);
    /* Rails that two legs share are built once, as a part of the first. */
    while (leg.index > 0 && distance_m <= leg.start_m + leg.retraced_m) {
        distance_m = 2 * leg.start_m - distance_m;
        leg = sim_track_leg(land->track, leg.index - 1);
    }
    distance_m = fmin(fmax(distance_m, leg.start_m + end_platform_m),
                      fmax(leg.end_m - end_platform_m, (leg.start_m + leg.end_m) / 2));
    for (size_t i = 0; i < land->platform_count; i++) {
        if (fabs(land->platforms[i].distance_m - distance_m) < min_platform_gap_m) {
            return;
        }
    }
    if (sim_track_structure(land->track, distance_m) != SIM_TUNNEL) {
        const sim_vec3 at = sim_track_pose(land->track, distance_m).position;
        land->platforms[land->platform_count++] = (vw_platform){
            distance_m, at, is_mapped_near(land->map, MAP_TRACKS, MAP_PLATFORM, at, 150),
            is_mapped_near(land->map, MAP_BUILDINGS, MAP_BUILDING, at, 600)};
    }
}

static void find_platforms(vw_land *land) {
    size_t count;
    const sim_station *stations = sim_track_stations(land->track, &count);
    land->platforms = SIM_NEW(vw_platform, count + 2);
    for (size_t i = 0; i < count; i++) {
        add_platform(land, stations[i].distance_m);
    }
    add_platform(land, 0);
    add_platform(land, sim_track_length_m(land->track));
}

static bool add_content_types(vw_land *land, hw_engine *engine) {
    const struct {
        hw_content_type *type;
        hw_content_type_desc desc;
    } types[] = {
        {&land->tiles, {"terrain", sizeof(vw_tile), .load = tile_load, .user = land}},
        {&land->scenery_cells,
         {"forest", sizeof(vw_scenery_cell), .load = scenery_cell_load, .user = land}},
        {&land->sections, {"track", sizeof(vw_section), .load = section_load, .user = land}},
        {&land->viewpoints, {"viewpoint", sizeof(sim_vec3), .load = viewpoint_load, .user = land}},
    };
    for (size_t i = 0; i < LENGTH_OF(types); i++) {
        *types[i].type = hw_content_type_add(engine, &types[i].desc);
        if (!types[i].type->id) {
            return false;
        }
    }
    return true;
}

static bool list(const vw_options *options, FILE *file, sim_error *error) {
    sim_notices notices = {0};
    const bool listed = sim_list_stations(&options->world, file, &notices, error);
    for (size_t i = 0; i < notices.count; i++) {
        fprintf(stderr, "headway-viewer: %s\n", notices.lines[i]);
    }
    sim_notices_free(&notices);
    return listed;
}

static vw_world *open_landscape(vw_options *options, sim_error *error) {
    vw_consist *consist = options->consist ? consist_open(options->consist, NULL) : NULL;
    options->world.train_length_m = consist_length_m(consist);
    sim_world *source = sim_world_open(&options->world, error);
    if (!source) {
        consist_close(consist);
        return NULL;
    }
    landscape *self = SIM_NEW(landscape, 1);
    self->source = source;
    self->is_temperate = options->world.no_scenery;
    self->world = (vw_world){.info = sim_world_describe(source),
                             .track = sim_world_track(source),
                             .user = self,
                             .ground = probe_ground,
                             .viewpoint = viewpoint_want};
    self->consist = consist;
    consist_place(consist, &self->world);
    return &self->world;
}

static bool export_track(const vw_world *world, FILE *file, sim_error *error) {
    const landscape *self = world->user;
    return sim_world_export_track(self->source, file, error);
}

static bool start(vw_scene *scene) {
    const vw_world *world = scene->world;
    landscape *self = world->user;
    vw_land *land = &self->land;
    const sim_world_info *info = world->info;
    const vw_quality *quality = world->quality;
    *land = (vw_land){.track = world->track,
                      .quality = quality,
                      .map = info->map,
                      .has_imagery = info->has_imagery,
                      .color_scale = info->has_imagery ? quality->imagery_scale
                                                       : (info->map ? quality->map_scale : 1),
                      .climate =
                          (self->is_temperate ? climate_temperate : climate_at)(info->latitude_deg),
                      .sampler_count = hw_engine_get_info(scene->engine)->loaders};
    land->samplers = SIM_NEW(vw_ground_sampler *, land->sampler_count);
    for (size_t i = 0; i < land->sampler_count; i++) {
        land->samplers[i] = ground_sampler_create(self->source, land->climate.tree_line_m);
    }
    if (land->track) {
        find_platforms(land);
    }
    const uint64_t budget = quality->content_bytes * (land->color_scale + (land->map != NULL));
    return hw_content_set_budget(scene->engine, budget) == HW_OK &&
           add_content_types(land, scene->engine) &&
           (!land->map || map_add_drawer(&self->map, scene, land)) &&
           terrain_add_drawer(&self->terrain, scene, land) &&
           scenery_add_drawer(&self->scenery, scene, land) && train_add_drawer(scene) &&
           (!world->train || (library_start(&self->library, scene, NULL, MSTS_SUMMER) &&
                              consist_add_drawer(self->consist, &self->library)));
}

static void close_landscape(vw_world *world) {
    landscape *self = world->user;
    for (size_t i = 0; i < self->land.sampler_count; i++) {
        ground_sampler_destroy(self->land.samplers[i]);
    }
    free(self->land.samplers);
    free(self->land.platforms);
    consist_close(self->consist);
    sim_world_close(self->source);
    free(self);
}

const vw_world_kind landscape_kind = {list, open_landscape, export_track, start, close_landscape};
