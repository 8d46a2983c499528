#include "tools/viewer/land/land.h"

#include "sim/common/memory.h"
#include "tools/viewer/land/grove.h"
#include "tools/viewer/land/section.h"
#include "tools/viewer/land/surveyor.h"
#include "tools/viewer/land/tile.h"
#include "tools/viewer/land/viewpoint.h"

static const double end_halt_m = 60; /* from an end of the line to the middle of its platform */
static const double min_halt_gap_m = 250;

/* Level in the tropics, about 2,200 m in the Alps, and at sea level beyond the Arctic Circle. */
static double tree_line_m(double latitude_deg) {
    return sim_clamp(2200 + (46.5 - fabs(latitude_deg)) * 84, 60, 3900);
}

static void add_halt(vw_land *land, double distance_m) {
    const double length_m = sim_track_length_m(land->track);
    distance_m = fmin(fmax(distance_m, end_halt_m), fmax(length_m - end_halt_m, length_m / 2));
    for (size_t i = 0; i < land->halt_count; i++) {
        if (fabs(land->halts[i].distance_m - distance_m) < min_halt_gap_m) {
            return;
        }
    }
    if (sim_track_structure(land->track, distance_m) != SIM_TUNNEL) {
        land->halts[land->halt_count++] =
            (vw_halt){distance_m, sim_track_pose(land->track, distance_m).position};
    }
}

static void find_halts(vw_land *land) {
    size_t count;
    const sim_station *stations = sim_track_stations(land->track, &count);
    land->halts = SIM_NEW(vw_halt, count + 2);
    for (size_t i = 0; i < count; i++) {
        add_halt(land, stations[i].distance_m);
    }
    add_halt(land, 0);
    add_halt(land, sim_track_length_m(land->track));
}

bool land_open(vw_land *land, hw_engine *engine, const sim_world *world,
               const vw_quality *quality) {
    const double trees_m = tree_line_m(sim_world_describe(world)->latitude_deg);
    *land = (vw_land){.world = world,
                      .track = sim_world_track(world),
                      .quality = quality,
                      .tree_line_m = trees_m,
                      .snow_line_m = trees_m + 720};
    for (size_t i = 0; i < LAND_LOADERS; i++) {
        land->surveyors[i] = surveyor_create(world, trees_m);
    }
    if (land->track) {
        find_halts(land);
    }
    const struct {
        hw_content_type *type;
        hw_content_type_desc desc;
    } types[] = {
        {&land->tiles, {"terrain", sizeof(vw_tile), .load = tile_load, .user = land}},
        {&land->groves, {"forest", sizeof(vw_grove), .load = grove_load, .user = land}},
        {&land->sections, {"track", sizeof(vw_section), .load = section_load, .user = land}},
        {&land->viewpoints, {"viewpoint", sizeof(sim_vec3), .load = viewpoint_load, .user = land}},
    };
    for (size_t i = 0; i < LENGTH_OF(types); i++) {
        *types[i].type = hw_content_type_add(engine, &types[i].desc);
        if (!types[i].type->id) {
            return false;
        }
    }
    return hw_content_set_budget(engine, quality->content_bytes) == HW_OK;
}

void land_close(vw_land *land) {
    for (size_t i = 0; i < LAND_LOADERS; i++) {
        surveyor_destroy(land->surveyors[i]);
    }
    free(land->halts);
}
