/* Writes a track as CSV. */
#pragma once

#include "sim/common/error.h"
#include "sim/common/locator.h"
#include "sim/rail/track.h"

#include <stdio.h>

/** Writes `km,lon,lat,ground_m,rail_m,structure`, in rows at most 20 m apart, and flushes. */
bool sim_track_export(const sim_track *track, sim_locator locator, FILE *file, sim_error *error);
