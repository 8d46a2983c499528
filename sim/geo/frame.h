/* The map projection between the globe and a world's frame. */
#pragma once

#include "sim/common/locator.h"

#include <stddef.h>

/** An oblique Mercator projection whose line of true scale follows the railway, so that distances
 *  hold however long the line is and wherever it runs. Being plain arithmetic, unlike a PROJ
 *  transform, it can be shared between threads. */
typedef struct geo_frame {
    sim_vec3 centre, along, across; /* unit vectors of the globe */
    double radius_m;
    double along_east, along_north; /* the direction of `along` at the centre */
} geo_frame;

/** A point on a sphere the size of the Earth, in metres from its centre. Distances between such
 *  points are within 0.6% of the true ones, at the poles and the antimeridian too. */
sim_vec3 geo_globe_point(sim_lon_lat position);

sim_lon_lat geo_globe_position(sim_vec3 point);

/** Locates points of the globe. */
sim_locator geo_globe_locator(void);

/** The distance over the surface between two points of the globe. */
double geo_globe_arc_m(sim_vec3 a, sim_vec3 b);

/** The frame centred on these points of the globe. There must be at least one. */
geo_frame geo_frame_around(const sim_vec3 *points, size_t count);

/** The height of the result is zero. */
sim_vec3 geo_frame_project(const geo_frame *frame, sim_vec3 globe_point);

sim_lon_lat geo_frame_position(const geo_frame *frame, double x, double z);
