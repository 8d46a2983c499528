#include "tools/viewer/game/world.h"

bool world_pick(const vw_world *self, hw_frame *frame, hw_ray ray, sim_vec3 *hit) {
    const sim_vec3 origin = {ray.origin[0], ray.origin[1], ray.origin[2]};
    const sim_vec3 direction = {ray.direction[0], ray.direction[1], ray.direction[2]};
    double along_m = 0;
    while (along_m < self->quality->horizon_m) {
        *hit = sim_add(origin, sim_scale(direction, along_m));
        const double above_m = hit->y - world_ground(self, frame, hit->x, hit->z).height_m;
        if (above_m <= 0) {
            hit->y -= above_m;
            return true;
        }
        along_m += fmax(0.3 * above_m, 1 + 0.005 * along_m);
    }
    return false;
}
