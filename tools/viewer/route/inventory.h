/* What a route holds. */
#pragma once

#include "tools/viewer/shell/options.h"

/** Prints its paths, consists, activities and stations. */
bool route_list(const vw_options *options, FILE *file, sim_error *error);
