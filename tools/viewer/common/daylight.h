/* The hours in which the sun reaches a place, past the mountains around it. */
#pragma once

#include "sim/common/vec.h"

#include <stdint.h>

/** When the sun reaches a place and when it leaves, each from midnight (0) to noon (255). Baking
 *  these, not the shadow itself, lets the time of day change without a reload. Zero is a place that
 *  nothing shades. */
typedef struct vw_daylight {
    uint8_t morning, evening;
} vw_daylight;

static inline vw_daylight daylight_mix(vw_daylight from, vw_daylight to, double t) {
    return (vw_daylight){(uint8_t)(sim_lerp(from.morning, to.morning, t) + 0.5),
                         (uint8_t)(sim_lerp(from.evening, to.evening, t) + 0.5)};
}
