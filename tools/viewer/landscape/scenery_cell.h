/* The trees, boulders and houses of one square of the map, keyed by (column, row). */
#pragma once

#include "tools/viewer/models/props.h"

#include <headway/content.h>

#define SCENERY_CELL_SIZE_M 192.0

enum { SCENERY_CELL_KINDS = PROP_HOUSE + 1 };

/** Instances from the square's north-west corner, at sea level. They are in no order of place, so
 *  that the first so many are an even thinning. */
typedef struct vw_scenery_cell {
    double low_m, high_m; /* the wrong way round if nothing stands there */
    uint32_t counts[SCENERY_CELL_KINDS];
    hw_mesh instances[SCENERY_CELL_KINDS];
} vw_scenery_cell;

/** The `load` of land.scenery_cells. */
hw_result scenery_cell_load(hw_load *load, const hw_load_request *request, void *user);
