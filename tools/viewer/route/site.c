#include "tools/viewer/route/site.h"

vw_cell_builder *site_cell_at(vw_site_builder *site, sim_vec3 point) {
    const sim_vec3 at = sim_scale(sim_sub(point, msts_tile_centre(site->tile)), 1 / MSTS_TILE_M);
    return &site->cells[(int)sim_clamp((at.z + 0.5) * SITE_CELLS, 0, SITE_CELLS - 1) * SITE_CELLS +
                        (int)sim_clamp((at.x + 0.5) * SITE_CELLS, 0, SITE_CELLS - 1)];
}

/* In steps, so that a cell has few ranges. */
float site_range_m(const vw_site_builder *site, double radius_m) {
    const double step_m = 100;
    return (float)fmin(step_m * ceil(radius_m * site->stream->px_per_rad / 2 / step_m + 0.01),
                       site->stream->range_m);
}

vw_site_marks site_mark(const vw_site_builder *site) {
    vw_site_marks marks;
    for (size_t i = 0; i < LENGTH_OF(site->cells); i++) {
        marks.firsts[i] = site->cells[i].index_count;
    }
    return marks;
}

void site_paint(vw_site_builder *site, const vw_site_marks *marks, const vw_coats *coats,
                vw_range range) {
    for (size_t i = 0; i < LENGTH_OF(site->cells); i++) {
        cell_paint(&site->cells[i], marks->firsts[i], coats, range);
    }
}
