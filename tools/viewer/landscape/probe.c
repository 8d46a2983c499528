#include "tools/viewer/landscape/probe.h"

#include "tools/viewer/landscape/tile.h"

static vw_ground probe_point(const vw_tile_point *point) {
    return (vw_ground){point->height_m, point->canopy_dm / 10.0, point->daylight};
}

static vw_ground probe_mix(vw_ground from, vw_ground to, double t) {
    return (vw_ground){sim_lerp(from.height_m, to.height_m, t),
                       sim_lerp(from.canopy_m, to.canopy_m, t),
                       daylight_mix(from.daylight, to.daylight, t)};
}

/* `u` and `v` run from 0 to 1 across the tile. */
static vw_ground probe_tile(const vw_tile *tile, uint32_t cells, double u, double v) {
    const double column = fmin(floor(u * cells), cells - 1);
    const double row = fmin(floor(v * cells), cells - 1);
    const vw_tile_point *top = &tile->points[(size_t)(row * (cells + 1) + column)];
    const vw_tile_point *bottom = top + cells + 1;
    const double across = u * cells - column;
    return probe_mix(probe_mix(probe_point(top), probe_point(top + 1), across),
                     probe_mix(probe_point(bottom), probe_point(bottom + 1), across),
                     v * cells - row);
}

vw_ground probe_ground(void *user, hw_frame *frame, double x, double z) {
    const vw_land *land = user;
    for (int64_t level = 0; level <= TILE_ROOT_LEVEL; level++) {
        const double u = x / tile_size_m(level);
        const double v = z / tile_size_m(level);
        const hw_content found = hw_peek(frame, land->tiles, HW_KEY(floor(u), floor(v), level));
        if (found.state == HW_CONTENT_READY) {
            return probe_tile(found.data, land->quality->tile_cells, u - floor(u), v - floor(v));
        }
    }
    return (vw_ground){0};
}
