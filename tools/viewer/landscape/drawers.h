/* The landscape's two drawers. Each struct is its drawer's, and must outlive the engine's run. */
#pragma once

#include "tools/viewer/draw/scene.h"
#include "tools/viewer/landscape/land.h"
#include "tools/viewer/models/props.h"

typedef struct vw_terrain_drawer {
    const vw_scene *scene;
    const vw_land *land;
    hw_material whole, with_mouths; /* the second cuts the ground away at tunnels */
} vw_terrain_drawer;

typedef struct vw_scenery_drawer {
    const vw_scene *scene;
    const vw_land *land;
    hw_mesh props[PROP_KIND_COUNT][PROP_DETAIL_COUNT];
} vw_scenery_drawer;

/* False, with the cause logged, on failure. */
bool terrain_add_drawer(vw_terrain_drawer *self, const vw_scene *scene, const vw_land *land);
bool scenery_add_drawer(vw_scenery_drawer *self, const vw_scene *scene, const vw_land *land);
