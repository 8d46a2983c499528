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

double world_lift_needed_m(const vw_world *self, hw_frame *frame, sim_vec3 eye, sim_vec3 focus,
                           double clearance_m) {
    enum { SAMPLES = 10 };
    double lift_m = 0;
    for (int i = 2; i <= SAMPLES; i++) {
        const double t = (double)i / SAMPLES;
        const sim_vec3 point = sim_mix(focus, eye, t);
        const vw_ground ground = world_ground(self, frame, point.x, point.z);
        const double top_m = ground.height_m + (1.25 * ground.canopy_m + clearance_m) * t;
        lift_m = fmax(lift_m, (top_m - point.y) / t);
    }
    return lift_m;
}
