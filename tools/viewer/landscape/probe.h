/* What the updater can know of the ground without reading a file: what resident tiles say. */
#pragma once

#include "tools/viewer/game/world.h"

/** For vw_world.ground: the ground at a point, by the finest tile there is. */
vw_ground probe_ground(void *user, hw_frame *frame, double x, double z);
