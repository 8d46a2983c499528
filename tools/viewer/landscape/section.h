/* A length of the line with all that is built along it, keyed by its number. */
#pragma once

#include "tools/viewer/models/props.h"

#include <headway/content.h>

#define SECTION_LENGTH_M 120.0
/** A sphere this large about a section's origin holds it, with any piers and buildings. */
#define SECTION_RADIUS_M 130.0

/** Everything is relative to `origin`, the middle of the section. */
typedef struct vw_section {
    sim_vec3 origin;
    hw_mesh mesh;            /* none where the journey only retraces its rails */
    uint32_t bed_indices;    /* first: ballast, viaducts, tunnels and stations */
    uint32_t solid_indices;  /* then, up to here, rails */
    uint32_t wire_indices;   /* then this many for lines */
    hw_mesh sleepers, masts; /* instances, or none */
} vw_section;

/** The `load` of land.sections. */
hw_result section_load(hw_load *load, const hw_load_request *request, void *user);
