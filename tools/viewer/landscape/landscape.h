/* The kind of world that is generated, or made from GIS files: the heights and the line are given,
 * and all that covers and surrounds them is invented. */
#pragma once

#include "tools/viewer/shell/world_kind.h"

extern const vw_world_kind landscape_kind;
