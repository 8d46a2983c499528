/* The trees, boulders and houses of one square of the map, keyed by (column, row). */
#pragma once

#include "tools/viewer/models/props.h"

#include <headway/content.h>

#define GROVE_SIZE_M 192.0

enum { GROVE_KINDS = PROP_HOUSE + 1 };

/** Instances from the square's north-west corner, at sea level. They are in no order of place, so
 *  that the first so many are an even thinning. */
typedef struct vw_grove {
    hw_mesh instances[GROVE_KINDS];
    uint32_t counts[GROVE_KINDS];
    double low_m, high_m; /* the wrong way round if nothing stands there */
} vw_grove;

/** The `load` of land.groves. */
hw_result grove_load(hw_load *load, const hw_load_request *request, void *user);
