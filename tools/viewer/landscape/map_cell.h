/* What the map has standing in one square, as a batch, keyed by (column, row, detail). */
#pragma once

#include "tools/viewer/draw/scene.h"
#include "tools/viewer/landscape/land.h"

#define MAP_CELL_SIZE_M 256.0

/** From afar, a cell has only its bridges and simple forms of its buildings. */
typedef enum vw_cell_detail { CELL_FAR, CELL_NEAR } vw_cell_detail;

typedef struct vw_map_cell {
    hw_batch batch; /* from the square's north-west corner, at sea level; or none */
    double ground_m;
} vw_map_cell;

enum { MAP_DISTRICT_CELLS = 8 };

/** Which of a square of cells have anything in them, keyed by (column, row) among such squares. */
typedef struct vw_map_district {
    bool is_filled[MAP_DISTRICT_CELLS][MAP_DISTRICT_CELLS]; /* by row, then column */
} vw_map_district;

/** The `user` of both loads. Fixed once started, and read by every thread. */
typedef struct vw_map_drawer {
    const vw_scene *scene;
    const vw_land *land;
    hw_content_type cells, districts;
    hw_material buildings, roads;
} vw_map_drawer;

hw_result map_cell_load(hw_load *load, const hw_load_request *request, void *user);
hw_result map_district_load(hw_load *load, const hw_load_request *request, void *user);

/** False, with the cause logged, on failure. */
bool map_add_drawer(vw_map_drawer *self, const vw_scene *scene, const vw_land *land);
