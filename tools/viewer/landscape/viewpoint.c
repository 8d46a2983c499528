#include "tools/viewer/landscape/viewpoint.h"

#include "tools/viewer/landscape/cover.h"

#include <stdlib.h>

enum { GRID_SIZE = 65, TARGETS = 11, SIGHT_STEPS = 16 };
static const double spot_spacing_m = 300; /* spot n looks at the track around n times this */
static const double grid_spacing_m = 8;
static const double min_stand_off_m = 11;

typedef struct surroundings {
    const sim_grid *grid;
    vw_region area;
    sim_vec3 targets[TARGETS]; /* the side of a passing train */
} surroundings;

static double treetops_m(const surroundings *self, sim_vec3 point) {
    const vw_site at = site_at_point(self->grid, point.x, point.z);
    const double houses = at.track_distance_m > 20 ? cover_village(&self->area, at.position) : 0;
    return at.position.y +
           fmax(COVER_TREE_HEIGHT_M * fmin(1, 3 * cover_forest(&self->area, &at) + 0.7 * houses),
                land_use_at(&self->area.uses, point)->top_m);
}

static bool sees(const surroundings *self, sim_vec3 eye, sim_vec3 target) {
    for (int i = 1; i <= SIGHT_STEPS; i++) {
        const sim_vec3 point = sim_mix(eye, target, (double)i / SIGHT_STEPS);
        if (point.y < treetops_m(self, point)) {
            return false;
        }
    }
    return true;
}

/* Seeing the track matters most; then standing well back from it, and not far above it. */
static double merit(const surroundings *self, sim_vec3 eye) {
    const sim_vec3 offset = sim_sub(eye, self->targets[TARGETS / 2]);
    double score = 0.025 * hypot(offset.x, offset.z) - 0.09 * fabs(offset.y);
    if (site_at_point(self->grid, eye.x, eye.z).track_distance_m < min_stand_off_m) {
        score -= TARGETS; /* on a curve, it would be among the masts */
    }
    for (size_t i = 0; i < TARGETS; i++) {
        score += sees(self, eye, self->targets[i]);
    }
    return score;
}

hw_result viewpoint_load(hw_load *load, const hw_load_request *request, void *user) {
    static const double sides_m[] = {-VIEWPOINT_FARTHEST_M, -40, -24, -14, 14, 24, 40,
                                     VIEWPOINT_FARTHEST_M};
    static const double heights_m[] = {3, 10, 24};
    const vw_land *land = user;
    const double distance_m = (double)request->key.x * spot_spacing_m;
    const sim_pose pose = sim_track_pose(land->track, distance_m);
    const vw_basis track = basis_upright(pose.position, pose.tangent);
    const double half_m = grid_spacing_m * (GRID_SIZE - 1) / 2;

    vw_ground_sampler *sampler = ground_sampler_begin(land, request);
    surroundings self = {.grid = ground_sampler_read(sampler, pose.position.x - half_m,
                                                     pose.position.z - half_m, grid_spacing_m,
                                                     GRID_SIZE)};
    self.area = cover_region(land, self.grid, land_use_find(land, sampler, self.grid));
    for (size_t i = 0; i < TARGETS; i++) {
        const double along_m = ((double)i / (TARGETS - 1) - 0.5) * spot_spacing_m;
        self.targets[i] = sim_track_pose(land->track, distance_m + along_m).position;
        self.targets[i].y += 2;
    }
    double best = -INFINITY;
    for (size_t i = 0; i < LENGTH_OF(sides_m) * LENGTH_OF(heights_m); i++) {
        sim_vec3 eye = basis_point(&track, VEC(sides_m[i / LENGTH_OF(heights_m)], 0, 0));
        eye.y = fmax(eye.y, treetops_m(&self, eye)) + heights_m[i % LENGTH_OF(heights_m)];
        const double score = merit(&self, eye);
        if (score > best) {
            best = score;
            *(sim_vec3 *)request->data = eye;
        }
    }
    free(self.area.uses.samples);
    return ground_sampler_end(sampler, load);
}

bool viewpoint_want(void *user, hw_frame *frame, double distance_m, sim_direction heading,
                    sim_vec3 *eye) {
    const vw_land *land = user;
    const double spot = round(distance_m / spot_spacing_m);
    hw_want(frame, land->viewpoints, HW_KEY(spot + (double)heading), 0);
    const hw_content nearest = hw_want(frame, land->viewpoints, HW_KEY(spot), 1);
    if (nearest.state == HW_CONTENT_READY) {
        *eye = *(const sim_vec3 *)nearest.data;
    }
    return nearest.state == HW_CONTENT_READY;
}
