/* A route of Open Rails as a kind of world. It is drawn as its author made it. */
#pragma once

#include "tools/viewer/shell/world_kind.h"

extern const vw_world_kind route_kind;

/** Reads all of a route, and prints what is missing or damaged. False if anything is. */
bool route_check(const vw_options *options, FILE *file, sim_error *error);
