/* What OpenStreetMap's tags say that a feature is. */
#pragma once

#include "sim/geo/attributes.h"
#include "sim/map/map.h"

/** MAP_NOTHING if it has no tag that we draw. `dimension` is that of its geometry: 0, 1 or 2. */
map_kind geo_map_kind_of(OGRFeatureH feature, int dimension);

/** Whether it lies in a tunnel, indoors or under the ground. */
bool geo_is_out_of_sight(OGRFeatureH feature, map_kind kind);

/** All but its geometry. Values that cannot be right are left out, and counted. */
map_feature geo_map_feature_of(OGRFeatureH feature, map_kind kind, geo_misreads *misreads);
