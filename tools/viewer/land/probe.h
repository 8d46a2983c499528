/* What the updater can know of the ground without reading a file: what resident tiles say. */
#pragma once

#include "tools/viewer/land/land.h"
#include "tools/viewer/models/builder.h"

#include <headway/camera.h>

typedef struct vw_probe {
    double height_m;
    double canopy_m; /* the height of the trees above that */
    vw_daylight daylight;
} vw_probe;

/** The ground at a point, by the finest tile there is. With none, it is bare and at sea level. */
vw_probe probe_ground(hw_frame *frame, const vw_land *land, double x, double z);

/** Finds where a ray first meets the ground, if it does before the horizon. */
bool probe_ray(hw_frame *frame, const vw_land *land, hw_ray ray, sim_vec3 *hit);
