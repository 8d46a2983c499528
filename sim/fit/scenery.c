#include "sim/fit/scenery.h"

#include "sim/fit/bridges.h"
#include "sim/fit/earthworks.h"
#include "sim/fit/yards.h"

typedef struct probe {
    sim_landscape_reader *reader;
    const sim_track *track;
    sim_error *error;
    bool ok;
} probe;

static double natural_m(void *user, sim_vec3 point) {
    probe *p = user;
    geo_ground ground = {0};
    p->ok = p->ok && sim_landscape_read_natural(p->reader, &point, 1, &ground, p->error);
    return p->track != NULL ? sim_yield_to_track(p->track, point, ground).height_m
                            : ground.height_m;
}

static double finished_m(void *user, sim_vec3 point) {
    probe *p = user;
    float height_m = 0;
    const sim_grid grid = {point.x, point.z, 1, 1, .height_m = &height_m};
    p->ok = p->ok && sim_landscape_read_grid(p->reader, p->track, &grid, p->error);
    return height_m;
}

bool sim_fit_scenery(sim_landscape *landscape, sim_track *track, sim_error *error) {
    probe ground = {sim_landscape_open(landscape), track, error, true};
    sim_level_waters(&landscape->map, natural_m, &ground);
    if (track != NULL && landscape->map.counts[MAP_TRACKS] > 0) {
        sim_widen_bed(track, &landscape->map);
    }
    sim_raise_bridges(&landscape->map, track, finished_m, &ground);
    sim_landscape_close(ground.reader);
    return ground.ok;
}
