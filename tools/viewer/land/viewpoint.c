#include "tools/viewer/land/viewpoint.h"

#include "tools/viewer/land/cover.h"

enum { SURVEY_SIZE = 65, TARGETS = 11, SIGHT_STEPS = 16 };
static const double survey_spacing_m = 8;
static const double min_stand_off_m = 11;

typedef struct scout {
    const sim_grid *grid;
    vw_region area;
    sim_vec3 targets[TARGETS]; /* the side of a passing train */
} scout;

static double treetops_m(const scout *self, sim_vec3 point) {
    const vw_site at = survey_point(self->grid, point.x, point.z);
    const double houses = at.track_distance_m > 20 ? cover_village(&self->area, at.position) : 0;
    return at.position.y +
           COVER_TREE_HEIGHT_M * fmin(1, 3 * cover_forest(&self->area, &at) + 0.7 * houses);
}

static bool sees(const scout *self, sim_vec3 eye, sim_vec3 target) {
    for (int i = 1; i <= SIGHT_STEPS; i++) {
        const sim_vec3 point = sim_mix(eye, target, (double)i / SIGHT_STEPS);
        if (point.y < treetops_m(self, point)) {
            return false;
        }
    }
    return true;
}

/* Seeing the track matters most; then standing well back from it, and not far above it. */
static double merit(const scout *self, sim_vec3 eye) {
    const sim_vec3 offset = sim_sub(eye, self->targets[TARGETS / 2]);
    double score = 0.025 * hypot(offset.x, offset.z) - 0.09 * fabs(offset.y);
    if (survey_point(self->grid, eye.x, eye.z).track_distance_m < min_stand_off_m) {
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
    const double distance_m = (double)request->key.x * VIEWPOINT_SPACING_M;
    const sim_pose pose = sim_track_pose(land->track, distance_m);
    const vw_basis track = basis_upright(pose.position, pose.tangent);
    const double half_m = survey_spacing_m * (SURVEY_SIZE - 1) / 2;

    vw_surveyor *surveyor = surveyor_begin(land, request);
    scout self = {.grid = survey(surveyor, pose.position.x - half_m, pose.position.z - half_m,
                                 survey_spacing_m, SURVEY_SIZE)};
    self.area = cover_region(land, self.grid);
    for (size_t i = 0; i < TARGETS; i++) {
        const double along_m = ((double)i / (TARGETS - 1) - 0.5) * VIEWPOINT_SPACING_M;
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
    return surveyor_end(surveyor, load);
}
