/* Finds where the pieces of a linework meet, or were meant to. */
#pragma once

#include "sim/rail/graph.h"

/** Sets `node_of` and `joined`, and adds an edge between points for each segment and each gap that
 *  is spanned. `edges` has room for one for each point. */
void sim_join_pieces(sim_graph *graph);
