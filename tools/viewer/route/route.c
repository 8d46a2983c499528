#include "tools/viewer/route/route.h"

#include "sim/common/memory.h"
#include "sim/msts/journey.h"
#include "sim/msts/way_track.h"
#include "sim/rail/export.h"
#include "sim/rail/track_data.h"
#include "tools/viewer/route/drawer.h"
#include "tools/viewer/route/heights.h"
#include "tools/viewer/route/inventory.h"
#include "tools/viewer/shapes/consist.h"

/* A ride seldom goes back, so memory follows what is in view and not the length of the route. */
static const uint64_t cache_bytes = UINT64_C(48) << 20;
static const double own_train_m = 110;
static const double shortest_ride_m = 300;
static const double spot_spacing_m = 300;

static const struct reach {
    double range_m, px_per_rad, horizon_m, distant_horizon_m;
    uint64_t content_bytes;
} reaches[] = {[QUALITY_LOW] = {1500, 400, 6000, 12000, UINT64_C(1) << 30},
               [QUALITY_HIGH] = {2500, 1500, 10000, 24000, UINT64_C(2) << 30}};

typedef struct route_world {
    vw_world world;
    sim_world_info info;
    vw_quality quality;
    vw_stream stream;
    msts_season season;

    msts_warnings *warnings;
    msts_route *route;
    msts_activity activity;
    vw_consist *consist;
    sim_track *track;
    msts_terrain first_terrain; /* which the stream's usual cover points into */
} route_world;

/* Until a tile is loaded, the track is the best guess. */
static vw_ground ground_at(void *user, hw_frame *frame, double x, double z) {
    const route_world *self = user;
    vw_ground ground = {0};
    sim_nearest nearest;
    if (!(self->stream.heights.id && heights_at(&self->stream, frame, x, z, &ground.height_m)) &&
        sim_track_nearest(self->track, x, z, INFINITY, &nearest)) {
        ground.height_m = sim_track_ground_m(self->track, nearest.distance_m);
    }
    return ground;
}

/* Authors keep the lineside clear, and what stands farther off may hide the train. */
static bool viewpoint(void *user, hw_frame *frame, double distance_m, sim_direction heading,
                      sim_vec3 *eye) {
    (void)heading;
    const route_world *self = user;
    const double spot_m = round(distance_m / spot_spacing_m) * spot_spacing_m;
    const sim_pose pose = sim_track_pose(self->track, spot_m);
    const vw_basis track = basis_upright(pose.position, pose.tangent);
    *eye = basis_point(&track, VEC(pose.curvature_per_m < 0 ? -6 : 6, 4, 0));
    return sim_track_structure(self->track, spot_m) != SIM_TUNNEL &&
           ground_at(user, frame, eye->x, eye->z).height_m < eye->y + 4;
}

static void close_route(vw_world *world) {
    route_world *self = world->user;
    msts_terrain_free(&self->first_terrain);
    free(self->stream.track.items);
    sim_track_destroy(self->track);
    consist_close(self->consist);
    msts_activity_free(&self->activity);
    msts_route_close(self->route);
    msts_warnings_destroy(self->warnings);
    free(self);
}

static void follow_activity(route_world *self, vw_options *options) {
    static const sim_weather_kind weathers[] = {[MSTS_CLEAR] = SIM_WEATHER_CLEAR,
                                                [MSTS_SNOW] = SIM_WEATHER_SNOW,
                                                [MSTS_RAIN] = SIM_WEATHER_RAIN};
    const msts_activity *activity = &self->activity;
    options->game.hour = options->given.time ? options->game.hour : activity->start_s / 3600;
    options->game.weather =
        options->given.weather ? options->game.weather : weathers[activity->weather];
    self->season = options->given.season ? self->season : activity->season;
    if (!options->consist && activity->consist[0]) {
        self->consist = consist_open_stem(activity->consist, self->route);
    }
}

/* A path says nothing of the train that is to use it, and some only mark a start. */
static void make_room(const route_world *self, msts_way *way) {
    const msts_database *db = &self->route->database;
    const double train_m = self->consist ? consist_length_m(self->consist) : own_train_m;
    const double asked_m = msts_way_length_m(way);
    msts_make_room_to_reverse(db, way, train_m + 10);
    double leg_m = 0;
    for (size_t i = 0; i < way->count; i++) {
        leg_m = msts_step_length_m(way->steps[i]) +
                (i > 0 && msts_reverses(db, way->steps[i - 1], way->steps[i]) ? 0 : leg_m);
    }
    const bool stub = asked_m < train_m + shortest_ride_m;
    msts_extend_way(db, way, stub ? 1000.0 * MSTS_MAX_PATH_KM - asked_m : train_m + 10 - leg_m);
    if (msts_way_length_m(way) > asked_m + 1) {
        msts_warn(self->warnings, MSTS_NOTICE, NULL,
                  "the way is %.2f km longer than was asked for, %s",
                  (msts_way_length_m(way) - asked_m) / 1000,
                  stub ? "since it was too short to ride" : "to give the train room to reverse");
    }
}

/* The database often runs on far beyond the scenery. */
static void find_scenery(const route_world *self, const msts_journey *journey,
                         vw_options *options) {
    const double step_m = 100, length_m = sim_track_length_m(self->track);
    double first_m = 0;
    while (first_m < length_m &&
           !msts_has_scenery(self->route, sim_track_pose(self->track, first_m).position)) {
        first_m += step_m;
    }
    if (journey->path) {
        msts_warn(self->warnings, MSTS_NOTICE, NULL,
                  "riding %s, the longest path that has scenery; --list prints the others",
                  journey->path->label);
    }
    if (first_m >= length_m) {
        msts_warn(self->warnings, MSTS_NOTICE, NULL,
                  "the route has no terrain or objects along this way");
    } else if (first_m > 0 && !options->given.start) {
        const double start_km = fmin(first_m + 5 * step_m, length_m) / 1000;
        options->game.start_km = journey->open_choice ? start_km : 0;
        msts_warn(self->warnings, MSTS_NOTICE, NULL, "the scenery begins at km %.1f; %s",
                  first_m / 1000,
                  journey->open_choice ? "the train starts there, unless --start says otherwise"
                                       : "--start can put the train there");
    }
}

static bool plan_ride(route_world *self, vw_options *options, sim_error *error) {
    const sim_world_desc *asked = &options->world;
    const msts_journey_desc desc = {
        options->path,
        {asked->from, asked->to, asked->vias, asked->via_count, consist_length_m(self->consist)},
        options->activity ? &self->activity : NULL,
        asked->reverse};
    msts_journey journey;
    if (!msts_plan_journey(self->route, &desc, &journey, error)) {
        return false;
    }
    const bool rides = !options->outputs[OUTPUT_TRACK];
    if (rides) {
        make_room(self, &journey.way);
    }
    const bool timetabled = !desc.path && !sim_journey_names_stations(&desc.stations);
    self->track =
        msts_track_along(self->route, &(msts_track_desc){&journey.way, self->activity.stops,
                                                         timetabled ? self->activity.stop_count : 0,
                                                         consist_max_speed_mps(self->consist)});
    free(journey.way.steps);
    if (rides) {
        find_scenery(self, &journey, options);
    } else {
        msts_measure_ground(self->route, self->track);
    }
    return true;
}

static vw_world *open_route(vw_options *options, sim_error *error) {
    route_world *self = SIM_NEW(route_world, 1);
    self->world = (vw_world){.info = &self->info,
                             .cache_bytes = cache_bytes,
                             .user = self,
                             .ground = ground_at,
                             .viewpoint = viewpoint};
    self->season = options->season;
    self->warnings = library_warnings();
    self->route = msts_route_open(options->route, self->warnings, error);
    bool ok =
        self->route && (!options->activity ||
                        msts_open_activity(self->route, options->activity, &self->activity, error));
    if (ok && options->activity) {
        follow_activity(self, options);
    }
    if (ok && options->consist) {
        self->consist = consist_open(options->consist, self->route);
    }
    if (!ok || !plan_ride(self, options, error)) {
        close_route(&self->world);
        return NULL;
    }
    const sim_vec3 start = sim_track_pose(self->track, 0).position;
    self->info = (sim_world_info){
        .name = self->route->name, .bounds = sim_track_bounds(self->track), .centre = start};
    msts_locate(start, &self->info.longitude_deg, &self->info.latitude_deg);
    self->world.track = self->track;
    consist_place(self->consist, &self->world);
    return &self->world;
}

static bool export_track(const vw_world *world, FILE *file, sim_error *error) {
    return sim_track_export(world->track, MSTS_LOCATOR, file, error);
}

/* That of the most patches in the terrain nearest to the start. */
static msts_ground_cover find_usual_cover(route_world *self) {
    const msts_tile_files *files = &self->route->terrain_files;
    const msts_file *nearest = NULL;
    double nearest_m = INFINITY;
    for (size_t i = 0; i < files->count; i++) {
        const double away_m =
            sim_distance(msts_tile_centre(files->items[i].tile), self->info.centre);
        nearest = away_m < nearest_m ? files->items[i].file : nearest;
        nearest_m = fmin(nearest_m, away_m);
    }
    const msts_terrain *terrain = &self->first_terrain;
    if (!nearest || !msts_read_terrain(nearest, &self->first_terrain, &(sim_error){""})) {
        return (msts_ground_cover){"", "", 1};
    }
    uint32_t *uses = SIM_NEW(uint32_t, terrain->cover_count), best = 0;
    for (uint32_t i = 0; i < terrain->patch_side * terrain->patch_side; i++) {
        const uint32_t cover = terrain->patches[i].cover;
        best = ++uses[cover] > uses[best] ? cover : best;
    }
    free(uses);
    return terrain->covers[best];
}

static bool start(vw_scene *scene) {
    route_world *self = scene->world->user;
    const struct reach *reach = &reaches[self->world.quality->level];
    self->quality = *self->world.quality;
    self->quality.horizon_m =
        self->route->distant_files.count > 0 ? reach->distant_horizon_m : reach->horizon_m;
    self->world.quality = &self->quality;
    self->stream = (vw_stream){self->route, msts_cut_track(self->route), find_usual_cover(self),
                               .range_m = reach->range_m, .px_per_rad = reach->px_per_rad};
    return hw_content_set_budget(scene->engine, reach->content_bytes) == HW_OK &&
           stream_start(&self->stream, scene, self->season) && train_add_drawer(scene) &&
           (!self->consist || consist_add_drawer(self->consist, &self->stream.library));
}

const vw_world_kind route_kind = {route_list, open_route, export_track, start, close_route};
