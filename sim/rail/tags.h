/* What the input says about a piece of line. Zero means that it says nothing. */
#pragma once

#include <stdint.h>

typedef enum sim_tag {
    SIM_TAG_TUNNEL = 1,
    SIM_TAG_BRIDGE = 2,
    SIM_TAG_NO_TUNNEL = 4,
    SIM_TAG_NO_BRIDGE = 8,
    SIM_TAG_RACK = 16, /* or a funicular's cable */
    SIM_TAG_NO_WIRES = 32,
} sim_tag;

typedef struct sim_tags {
    uint16_t flags;            /* sim_tag bits */
    uint16_t incline_permille; /* the steepest grade, up or down */
    uint16_t maxspeed_kmh;
    uint16_t gauge_mm;
} sim_tags;
