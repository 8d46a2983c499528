/* The latest frames as a graph, a bar for each thread, and a table of figures. It draws through the
 * public API, as a host's drawer would. */
#pragma once

#include "engine/profile/summary.h"

void hw__overlay_draw(hw_frame *frame, const hw__summary *summary, float x, float y);
