/* A square of ground, sampled evenly. */
#pragma once

#include <stdint.h>

/** Track farther away than this is reported as being this far. */
#define SIM_GROUND_TRACK_REACH_M 60.0

enum { SIM_GRID_MAX_SIZE = 1024 };

/** Element [row * size + column] of each array is the point
 *  (origin_x + column * spacing_m, origin_z + row * spacing_m). */
typedef struct sim_grid {
    double origin_x, origin_z;
    double spacing_m;
    uint32_t size; /* samples along a side, 1 to SIM_GRID_MAX_SIZE */

    float *height_m;
    float *water;            /* optional: 1 on a lake or the sea, 0 on land, 0.5 at the shore */
    float *track_distance_m; /* optional: on the map, to the nearest track outside a tunnel */
} sim_grid;

/** What a picture shows at a sample. */
typedef struct sim_color {
    float rgb[3];    /* sRGB, 0 to 1 */
    float cover;     /* 1 well inside the picture, fading to 0 at its edge */
    float sharpness; /* 1, falling to 0 as the picture's pixels grow far larger than the samples */
} sim_color;
