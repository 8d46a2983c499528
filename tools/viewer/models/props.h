/* The small models that are drawn many times over, and the instances that place them. */
#pragma once

#include "tools/viewer/common/climate.h"
#include "tools/viewer/models/builder.h"

#define PROP_VINES_M 6.0
#define PROP_WIRE_HEIGHT_M 5.3 /* of the contact wire, above the rails */

typedef enum vw_prop_kind {
    PROP_CONIFER,
    PROP_BROADLEAF,
    PROP_PALM,
    PROP_VINES, /* a length of one row */
    PROP_BOULDER,
    PROP_HOUSE,
    PROP_SLEEPER,
    PROP_MAST,
    PROP_KIND_COUNT
} vw_prop_kind;

typedef enum vw_prop_detail { PROP_FAR, PROP_MIDDLE, PROP_NEAR, PROP_DETAIL_COUNT } vw_prop_detail;

typedef struct vw_prop_instance {
    float position[3];
    float yaw_rad, scale;
    float rank;      /* 0 to 1: as a forest is thinned with distance, the highest go first */
    uint8_t tint[4]; /* multiplies the model's colour */
    vw_exposure light;
} vw_prop_instance;

/** Zero on failure. Thread: updater. */
hw_mesh props_create(hw_engine *engine, vw_prop_kind kind, vw_prop_detail detail,
                     const vw_climate *climate);

/** The mesh for hw_draw_desc's `instances`, or none if `count` is zero. Thread: loader. */
hw_mesh props_load_instances(hw_load *load, const vw_prop_instance *instances, uint32_t count);
