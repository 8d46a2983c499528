/* Models the part of a mapped road or track that lies in one cell. */
#pragma once

#include "tools/viewer/landscape/ground_sampler.h"

typedef struct vw_way_site {
    const vw_land *land;
    const sim_grid *ground; /* the cell's, with a margin */
    sim_box box;
    sim_vec3 origin; /* of the meshes */
    bool from_afar;  /* only bridges are built */
    vw_builder *works;
    vw_builder *details;  /* that show only from close by */
    vw_builder *surfaces; /* of roads, for mapped.vert.glsl to keep above the ground */
} vw_way_site;

void way_add(const vw_way_site *site, const map_feature *way);

double way_ground_m(const vw_way_site *site, sim_vec3 point);

/** The top of the rails of a track at a point: level with the line if it is beside that. */
double way_rail_m(const vw_way_site *site, sim_vec3 point);

/** Whether the point is beside the line where that is in a tunnel. */
bool way_is_in_tunnel(const vw_way_site *site, sim_vec3 point);
