/* The command line. */
#pragma once

#include "tools/bench/result.h"

typedef struct output_paths {
    const char *json, *report; /* NULL if not asked for */
} output_paths;

/** The session that the arguments ask for, not yet run. Ends the program after --help, and on a
 *  mistake. */
session parse_options(int count, char **arguments, output_paths *paths);
