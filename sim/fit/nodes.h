/* A stretch of line as the fit sees it: evenly spaced nodes, and all that is known at each. */
#pragma once

#include "sim/geo/mosaic.h"
#include "sim/rail/track_data.h"

typedef struct sim_node {
    float surface_m; /* the rail's height, if it lay on the ground or just over the water */
    float given_m;   /* a station's own height, or else NAN */
    float winding;   /* from 0 on a straight line to 1 on a mountain railway's curves */
    float incline;   /* rise over run as tagged, or else 0 */
    uint16_t flags;  /* sim_tag bits */
    bool outside;    /* of the terrain, so that the ground says nothing */
    bool water, platform;
} sim_node;

/** Where a stretch meets track that already has its heights. */
typedef struct sim_joint {
    double height_m; /* NAN if it meets none */
    double grade;    /* towards greater distances; NAN if it may differ on the two sides */
} sim_joint;

typedef struct sim_nodes {
    sim_node *at;
    size_t count; /* two or more */
    double start_m, step_m;
    sim_joint ends[2];
} sim_nodes;

/** The nodes from one sample to a later one, with no joints. `under` is the ground at each sample
 * of the track. Free `at`. */
sim_nodes sim_nodes_between(const sim_track *track, const geo_ground *under, size_t first,
                            size_t last);

/** Whether the rail may be expected near the surface here. */
static inline bool sim_node_is_open(const sim_node *node) {
    return !node->outside && !(node->flags & (SIM_TAG_TUNNEL | SIM_TAG_BRIDGE));
}
