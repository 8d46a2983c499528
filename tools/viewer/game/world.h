/* All that the game and the shared drawers know of the place. Each kind of world fills one in. */
#pragma once

#include "sim/rail/train.h"
#include "sim/world.h"
#include "tools/viewer/common/daylight.h"
#include "tools/viewer/common/quality.h"

#include <headway/camera.h>
#include <headway/content.h>

typedef struct vw_ground {
    double height_m;
    double canopy_m; /* the height of trees and buildings above that */
    vw_daylight daylight;
} vw_ground;

/** Fixed once the engine runs, so any thread may read it. */
typedef struct vw_world {
    const sim_world_info *info;
    const sim_track *track; /* NULL for terrain alone */
    const vw_quality *quality;
    uint64_t cache_bytes;        /* as in hw_limits */
    const sim_train_spec *train; /* NULL for the viewer's own */
    const bool *modelled_cars;   /* with `train`: for each car, whether the world draws it */

    /* These run on the updater, so they answer from the content that is there, and read no file. */
    void *user;
    /** The ground at a point. Where none is loaded, it is bare and at sea level. */
    vw_ground (*ground)(void *user, hw_frame *frame, double x, double z);
    /** Where to stand and watch a train that is passing `distance_m`. False if none is known. */
    bool (*viewpoint)(void *user, hw_frame *frame, double distance_m, sim_direction heading,
                      sim_vec3 *eye);
} vw_world;

static inline vw_ground world_ground(const vw_world *self, hw_frame *frame, double x, double z) {
    return self->ground(self->user, frame, x, z);
}

/** Finds where a ray first meets the ground, if it does before the horizon. */
bool world_pick(const vw_world *self, hw_frame *frame, hw_ray ray, sim_vec3 *hit);

/** How far an eye must rise to see `focus` over the ground and the canopy between. Near the eye the
 *  line of sight must pass `clearance_m` above them. */
double world_lift_needed_m(const vw_world *self, hw_frame *frame, sim_vec3 eye, sim_vec3 focus,
                           double clearance_m);
