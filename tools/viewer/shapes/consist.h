/* A train of Open Rails, on any kind of line. Every call but the last allows NULL for it. */
#pragma once

#include "tools/viewer/shapes/library.h"

typedef struct vw_consist vw_consist;

/** `name` is the user's: a file, or one in the CONSISTS of `route`, which may be NULL. Returns
 * NULL, with a warning, if no vehicle of it can be read. */
vw_consist *consist_open(const char *name, const msts_route *route);

/** The same for a name in one of the route's files. */
vw_consist *consist_open_stem(const char *stem, const msts_route *route);

/** Once the engine is destroyed. */
void consist_close(vw_consist *self);

/** Each of these is zero if it is unknown. */
double consist_length_m(const vw_consist *self);
double consist_max_speed_mps(const vw_consist *self);

/** Makes it the train of a world that has its track. */
void consist_place(vw_consist *self, vw_world *world);

bool consist_add_drawer(vw_consist *self, const vw_library *library);
