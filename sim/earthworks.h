/* Cuts and fills the ground to meet a track. */
#pragma once

#include "sim/ground.h"

/** Reshapes a grid whose three arrays are all present. The samples on its rim lack the neighbours
 *  that the work needs, so pass a grid one sample wider all round than the one that is wanted. */
void sim_apply_earthworks(const sim_track *track, const sim_grid *grid);
