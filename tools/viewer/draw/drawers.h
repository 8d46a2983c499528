/* The drawers that all worlds share. Each has a file of its name. */
#pragma once

#include "tools/viewer/draw/scene.h"

/** Creates what some drawers need, and adds them. False, with the cause logged, on failure. */
typedef bool vw_add_drawers_fn(vw_scene *scene);

/** Adds every drawer in order: the camera, the sky, the world's, precipitation and the display. */
bool drawers_add(vw_scene *scene, vw_add_drawers_fn *add_world);

bool camera_add_drawer(vw_scene *scene);
bool sky_add_drawer(vw_scene *scene);
bool precipitation_add_drawer(vw_scene *scene);
bool info_add_drawer(vw_scene *scene);

/** The cab, and every car that the world has no model of. A world adds it. */
bool train_add_drawer(vw_scene *scene);
