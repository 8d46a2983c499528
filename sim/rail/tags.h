/* What the input says about a piece of line. Zero means that it says nothing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum sim_tag {
    SIM_TAG_TUNNEL = 1,
    SIM_TAG_BRIDGE = 2,
    SIM_TAG_NO_TUNNEL = 4,
    SIM_TAG_NO_BRIDGE = 8,
    SIM_TAG_RACK = 16, /* or a funicular's cable */
    SIM_TAG_NO_WIRES = 32,
    SIM_TAG_SIDING = 64,
    SIM_TAG_GAP = 128,      /* nothing was drawn here: it joins two ends that face each other */
    SIM_TAG_AUTHORED = 256, /* its limit is `maxspeed_kmh`, whatever its curves */
} sim_tag;

/** The kind of railway. A station of one kind is no stop for the trains of another. */
typedef enum sim_mode {
    SIM_MODE_UNKNOWN,
    SIM_MODE_RAIL,
    SIM_MODE_LIGHT_RAIL,
    SIM_MODE_SUBWAY,
    SIM_MODE_TRAM,
    SIM_MODE_MONORAIL,
    SIM_MODE_FUNICULAR,
    SIM_MODE_MINIATURE,
} sim_mode;

typedef struct sim_tags {
    uint16_t flags;            /* sim_tag bits */
    uint16_t incline_permille; /* the steepest grade, up or down */
    uint16_t maxspeed_kmh;
    uint16_t gauge_mm;
    uint16_t mode; /* a sim_mode */
} sim_tags;

static inline bool sim_modes_agree(sim_mode a, sim_mode b) {
    return a == b || a == SIM_MODE_UNKNOWN || b == SIM_MODE_UNKNOWN;
}

/** Gauges within a few millimetres of each other, such as 1,520 and 1,524, take the same trains. */
static inline bool sim_gauges_agree(uint16_t a_mm, uint16_t b_mm) {
    return a_mm == 0 || b_mm == 0 || (a_mm < b_mm + 15 && b_mm < a_mm + 15);
}

/** A siding, or a tramway or the like: routes keep off it where they can. */
static inline bool sim_is_minor(sim_tags tags) {
    return (tags.flags & SIM_TAG_SIDING) != 0 || tags.mode > SIM_MODE_RAIL;
}
