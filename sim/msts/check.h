/* Reads every file of a route, for the warnings that come of it. */
#pragma once

#include "sim/msts/route.h"

typedef void msts_progress_fn(void *user, size_t done, size_t total);

/** Reads the terrain, the world files, the paths and the activities; all that they name, in every
 *  season; and the shapes and textures that nothing names. Returns how many files that was. */
size_t msts_check_route(const msts_route *route, msts_progress_fn *progress, void *user);
