/* Flies the free camera to places that the user clicks. Each flight is an event. */
#pragma once

#include "tools/viewer/game/rig.h"

enum { FLIGHT_MAX_EVENTS = 32 };

typedef struct vw_flight {
    vw_rig *rig;
    hw_event_type type; /* its data is the sim_vec3 to fly to */
} vw_flight;

bool flight_start(vw_flight *flight, hw_engine *engine, vw_rig *rig);

/** Flies to look at a point on the ground: after the flights before it if `queued`, and otherwise
 *  instead of them. */
void flight_request(const vw_flight *self, hw_frame *frame, sim_vec3 target, bool queued);

/** Slows the current flight to a stop, and forgets those that wait. */
void flight_cancel(const vw_flight *self, hw_engine *engine);

/** Lists the targets still to be reached, in order, and returns how many there are. */
size_t flight_waypoints(const vw_flight *self, hw_engine *engine,
                        sim_vec3 waypoints[FLIGHT_MAX_EVENTS]);
