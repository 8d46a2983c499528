/* Models a mapped building from its footprint. Windows are left to mapped.frag.glsl. */
#pragma once

#include "sim/map/map.h"
#include "tools/viewer/common/climate.h"
#include "tools/viewer/models/builder.h"

typedef struct vw_building {
    const sim_map *map;
    const map_feature *footprint;
    const vw_climate *climate;
    sim_vec3 origin;      /* of the mesh, at sea level */
    double low_m, high_m; /* of the ground along its walls */
} vw_building;

/** From afar, most are a box with a roof. */
void building_add(vw_builder *mesh, const vw_building *building, bool from_afar);

typedef double vw_top_fn(const void *user, sim_vec3 point);

/** A platform or a pier, whose top at each corner is as high as `top` says. */
void building_add_slab(vw_builder *mesh, const vw_building *slab, vw_top_fn *top, const void *user);

/** sRGB, as 0xRRGGBB. */
uint32_t building_roof_color(const map_feature *footprint, const vw_climate *climate);
