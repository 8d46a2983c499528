/* Draws one vehicle on the track, with its loads, swivelling its bogies and turning its wheels. */
#pragma once

#include "sim/msts/formats/consist.h"
#include "tools/viewer/shapes/library.h"

typedef struct vw_vehicle_place {
    double distance_m; /* of its middle */
    double facing;     /* 1 if its front is towards greater distances, or else -1 */
    double rolled_m;   /* towards its front */
    bool hidden;       /* its shapes are still wanted */
} vw_vehicle_place;

void vehicle_draw(const vw_library *library, hw_frame *frame, const msts_vehicle *vehicle,
                  vw_vehicle_place place);
