#include "tools/viewer/land/probe.h"

#include "tools/viewer/land/cover.h"
#include "tools/viewer/land/tile.h"

static vw_probe probe_point(const vw_tile_point *point) {
    return (vw_probe){point->height_m, point->forest * COVER_TREE_HEIGHT_M / UINT8_MAX,
                      point->daylight};
}

static vw_probe probe_mix(vw_probe from, vw_probe to, double t) {
    return (vw_probe){sim_lerp(from.height_m, to.height_m, t),
                      sim_lerp(from.canopy_m, to.canopy_m, t),
                      daylight_mix(from.daylight, to.daylight, t)};
}

/* `u` and `v` run from 0 to 1 across the tile. */
static vw_probe probe_tile(const vw_tile *tile, uint32_t cells, double u, double v) {
    const double column = fmin(floor(u * cells), cells - 1);
    const double row = fmin(floor(v * cells), cells - 1);
    const vw_tile_point *top = &tile->points[(size_t)(row * (cells + 1) + column)];
    const vw_tile_point *bottom = top + cells + 1;
    const double across = u * cells - column;
    return probe_mix(probe_mix(probe_point(top), probe_point(top + 1), across),
                     probe_mix(probe_point(bottom), probe_point(bottom + 1), across),
                     v * cells - row);
}

vw_probe probe_ground(hw_frame *frame, const vw_land *land, double x, double z) {
    for (int64_t level = 0; level <= TILE_ROOT_LEVEL; level++) {
        const double u = x / tile_size_m(level);
        const double v = z / tile_size_m(level);
        const hw_content found = hw_peek(frame, land->tiles, HW_KEY(floor(u), floor(v), level));
        if (found.state == HW_CONTENT_READY) {
            return probe_tile(found.data, land->quality->tile_cells, u - floor(u), v - floor(v));
        }
    }
    return (vw_probe){0};
}

bool probe_ray(hw_frame *frame, const vw_land *land, hw_ray ray, sim_vec3 *hit) {
    const sim_vec3 origin = {ray.origin[0], ray.origin[1], ray.origin[2]};
    const sim_vec3 direction = {ray.direction[0], ray.direction[1], ray.direction[2]};
    double along_m = 0;
    while (along_m < land->quality->horizon_m) {
        *hit = sim_add(origin, sim_scale(direction, along_m));
        const double above_m = hit->y - probe_ground(frame, land, hit->x, hit->z).height_m;
        if (above_m <= 0) {
            hit->y -= above_m;
            return true;
        }
        along_m += fmax(0.3 * above_m, 1 + 0.005 * along_m);
    }
    return false;
}
