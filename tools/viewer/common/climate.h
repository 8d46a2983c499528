/* What the latitude suggests, for all that has to be invented. */
#pragma once

#include "sim/common/vec.h"

typedef struct vw_climate {
    double tree_line_m, snow_line_m;
    /* These run from 0 to 1. */
    double warm;     /* low, tiled roofs and painted walls */
    double dry;      /* of the grass */
    double tropical; /* palms and flat roofs */
} vw_climate;

/** As in the Alps, but for the tree line: that is level in the tropics, at about 2,200 m in the
 *  Alps, and at sea level beyond the Arctic Circle. */
static inline vw_climate climate_temperate(double latitude_deg) {
    const double trees_m = sim_clamp(2200 + (46.5 - fabs(latitude_deg)) * 84, 60, 3900);
    return (vw_climate){.tree_line_m = trees_m, .snow_line_m = trees_m + 720};
}

static inline vw_climate climate_at(double latitude_deg) {
    const double degrees = fabs(latitude_deg);
    vw_climate climate = climate_temperate(latitude_deg);
    climate.warm = sim_smoothstep(45.8, 43.8, degrees);
    climate.dry = sim_smoothstep(45.8, 42, degrees) * sim_smoothstep(14, 24, degrees);
    climate.tropical = sim_smoothstep(36, 22, degrees);
    return climate;
}
