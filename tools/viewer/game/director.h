/* Works the director's camera: holds each view for some seconds, and cuts to the next that is
 * clear. */
#pragma once

#include "tools/viewer/game/rig.h"

/** Starts as all zeros. */
typedef struct vw_director {
    size_t view; /* in its list */
    double held_s;
    sim_vec3 stand; /* of a trackside view */
} vw_director;

/** Once a frame, before rig_update. It does nothing while another camera is in use. */
void director_update(vw_director *self, vw_rig *rig, hw_frame *frame);
