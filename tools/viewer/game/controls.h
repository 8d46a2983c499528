/* What the keys and the mouse do. */
#pragma once

#include "tools/viewer/game/game.h"

typedef struct vw_control_help {
    const char *keys, *effect;
} vw_control_help;

enum { CONTROLS_HELP_COUNT = 14 };

extern const vw_control_help controls_help[CONTROLS_HELP_COUNT];

void controls_apply(vw_game *self, hw_frame *frame);
