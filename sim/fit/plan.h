/* Turns a line drawn with straight segments into a smooth one on the map. */
#pragma once

#include "sim/rail/path.h"

/** A level, indexed track along a path whose heights are zero, or NULL if the path never gets 50 m
 *  from its start. It reverses where the path says so or turns back, and there both legs run on
 *  the same rails for more than `train_m`. */
sim_track *sim_plan_track(const sim_path *path, double train_m);
