/* The weather, which changes gradually on simulation time, and the place of the sun. */
#pragma once

#include "sim/common/vec.h"

#include <stdbool.h>

typedef enum sim_weather_kind {
    SIM_WEATHER_CLEAR,
    SIM_WEATHER_RAIN,
    SIM_WEATHER_SNOW,
    SIM_WEATHER_FOG,
    SIM_WEATHER_KIND_COUNT
} sim_weather_kind;

typedef struct sim_weather {
    sim_weather_kind kind; /* what the amounts are moving towards; set it at any time */

    /* Amounts, from 0 to 1. */
    double cloud;      /* of the sky covered; a clear day has some */
    double fog;        /* 1 is thick fog; rain and snow bring a little */
    double rain, snow; /* falling */
    double snow_cover; /* lying on the ground, which builds up and melts more slowly */
} sim_weather;

/** Weather that has been `kind` for a long time. */
sim_weather sim_weather_settled(sim_weather_kind kind);

/** Moves the amounts towards those of `weather->kind`. The sky takes about ten seconds. */
void sim_weather_step(sim_weather *weather, double step_s);

/** "clear", "rain", "snow" or "fog". */
const char *sim_weather_name(sim_weather_kind kind);

/** The unit vector towards the sun at a local solar time (12 is noon), on a day in the late summer
 *  of that hemisphere. Its y is negative at night. */
sim_vec3 sim_sun_direction(double hour, double latitude_deg);
