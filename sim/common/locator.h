/* Says where a point lies on the globe, for code that does not know the world's projection. */
#pragma once

#include "sim/common/vec.h"

#include <stdio.h>

typedef struct sim_locator {
    sim_lon_lat (*locate)(const void *user, sim_vec3 point);
    const void *user;
} sim_locator;

typedef struct sim_place_text {
    char text[32];
} sim_place_text;

/** Such as "46.50000 N 9.50000 E", which a map's search box takes. */
static inline sim_place_text sim_describe_place(sim_locator locator, sim_vec3 point) {
    const sim_lon_lat at = locator.locate(locator.user, point);
    sim_place_text place;
    snprintf(place.text, sizeof place.text, "%.5f %c %.5f %c", fabs(at.latitude),
             at.latitude < 0 ? 'S' : 'N', fabs(at.longitude), at.longitude < 0 ? 'W' : 'E');
    return place;
}
