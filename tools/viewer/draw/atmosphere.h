/* The light and the air for a time of day and a weather, as the shaders take them. */
#pragma once

#include "sim/common/weather.h"
#include "tools/viewer/common/basis.h"
#include "tools/viewer/common/daylight.h"

/** The start of the block in shaders/common.glsl, which describes the fields. */
typedef struct vw_atmosphere {
    float light_direction[3], day_phase;
    float light_color[3], evening;
    float sun_direction[3], night;
    float ambient[3], lamps;
    float zenith[3], cloud;
    float horizon[3], haze_per_m;
    float glow[3], horizon_m;
} vw_atmosphere;

/** The haze hides everything beyond `horizon_m`. */
vw_atmosphere atmosphere_at(double hour, double latitude_deg, const sim_weather *weather,
                            double horizon_m);

/** How much of the light gets past the mountains, 0 to 1. It matches the shaders' own test. */
double atmosphere_clears_skyline(const vw_atmosphere *air, vw_daylight daylight);
