/* Makes the lines of track files fit to be joined, and says what was odd about them. */
#pragma once

#include "sim/common/notices.h"
#include "sim/rail/linework.h"

/** Joins a log's pieces in their order, mends its fixes, and divides long steps so that they follow
 *  the globe. */
void sim_tidy_linework(sim_linework *linework, sim_notices *notices);
