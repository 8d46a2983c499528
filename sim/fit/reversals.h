/* Finds where a drawn line turns back, and puts its two legs on the same rails there. */
#pragma once

#include "sim/rail/path.h"

/** Sets `reverses` where the path turns back, and clears it where a leg would be too short for the
 *  train. */
void sim_mark_reversals(sim_path *path, double train_m);

/** Appends a leg, whose vertices are a few metres apart, to a journey that ends where it starts.
 *  The leg retraces the one before for as far as it runs beside it, and for more than `train_m`. */
void sim_append_leg(sim_path *journey, const sim_path *leg, double train_m);
