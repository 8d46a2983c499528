/* Makes the outlines of buildings fit to build. Geometries are in the world's frame, as x and z.
 * Each function takes over the one that it is given, and returns what is left of it, or NULL. */
#pragma once

#include "sim/rail/track.h"

#include <ogr_api.h>

/** Untangles a polygon that crosses itself, and then sets `mended`. */
OGRGeometryH geo_untangle(OGRGeometryH polygon, bool *mended);

/** Cuts away all within `clearance_m` of the track, where that is not in a tunnel. */
OGRGeometryH geo_clear_track(OGRGeometryH area, const sim_track *track, double clearance_m);
