#include "tools/viewer/draw/drawers.h"

bool drawers_add(vw_scene *scene, vw_add_drawers_fn *add_world) {
    return camera_add_drawer(scene) && sky_add_drawer(scene) && add_world(scene) &&
           precipitation_add_drawer(scene) && info_add_drawer(scene);
}
