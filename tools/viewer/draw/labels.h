/* The names of the line and its stations, as the fonts can show them. */
#pragma once

#include "tools/viewer/game/world.h"

/** What stands for a name that cannot be drawn. */
typedef struct vw_label {
    const char *name; /* the world's */
    char *shown;
} vw_label;

/** All zero is ready for use. */
typedef struct vw_labels {
    bool chosen;
    vw_label *stand_ins;
    size_t count;
} vw_labels;

/** Adds a font for the characters that the built-in one lacks. */
bool labels_add_font(hw_engine *engine, const char *path, sim_error *error);

/** The first time, gives each name that cannot be drawn its English form or else a romanised one,
 *  and says so on standard error if it had to romanise any. */
void labels_choose(vw_labels *self, hw_frame *frame, const vw_world *world);

/** `name` is the world's or one of its stations'. */
const char *labels_shown(const vw_labels *self, const char *name);

void labels_free(vw_labels *self);
