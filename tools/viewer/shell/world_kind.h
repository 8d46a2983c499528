/* What the shell asks of a kind of world, in the order in which it asks. */
#pragma once

#include "tools/viewer/draw/drawers.h"
#include "tools/viewer/shell/options.h"

typedef struct vw_world_kind {
    /** Prints the names that the options accept, for --list. */
    bool (*list)(const vw_options *options, FILE *file, sim_error *error);

    /** Reads what can be checked before a window opens, and fills in all of the world but its
     *  quality, and any options that the user left to it. NULL on failure. */
    vw_world *(*open)(vw_options *options, sim_error *error);

    bool (*export_track)(const vw_world *world, FILE *file, sim_error *error);

    /** Adds the world's content types, and the drawers of its terrain, scenery and train. */
    vw_add_drawers_fn *start;

    /** Frees the world, started or not, once the engine is destroyed. */
    void (*close)(vw_world *world);
} vw_world_kind;
