/* The track database as a graph, to find ways between its stations. */
#pragma once

#include "sim/msts/formats/way.h"
#include "sim/msts/route.h"
#include "sim/rail/route.h"

/** For points in the world's frame. */
extern const sim_locator MSTS_LOCATOR;

/** The way from the middle of one platform to that of another, or with no stations named the
 *  longest run of track. It reverses right at a switch: see msts_make_room_to_reverse. */
bool msts_find_way(const msts_route *route, const sim_journey *journey, msts_way *way,
                   sim_error *error);
