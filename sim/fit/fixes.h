/* Mends a line of GPS fixes: its stray ones, the scatter at its stops, and its noise. */
#pragma once

#include "sim/rail/linework.h"

/** Points on the globe. Each function may replace them, and frees the old ones if it does. */
typedef struct sim_fixes {
    sim_vec3 *points;
    size_t count;
} sim_fixes;

/** Points that were dropped, or steps that were doubted. */
typedef struct sim_oddities {
    size_t count;
    double worst_m;
    sim_vec3 worst_at;
} sim_oddities;

void sim_add_oddity(sim_oddities *oddities, double size_m, sim_vec3 at);

/** A cleanly drawn line is left as it is. A mapped one loses only points that are kilometres out.
 */
void sim_mend_fixes(sim_fixes *fixes, sim_piece_kind kind, sim_oddities *strays);
