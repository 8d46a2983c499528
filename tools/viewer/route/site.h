/* A tile whose scenery is being built, in cells. */
#pragma once

#include "tools/viewer/route/cell.h"
#include "tools/viewer/route/stream.h"

enum { SITE_CELLS = 8 };

typedef struct vw_site_builder {
    const vw_stream *stream;
    msts_tile tile;
    const msts_ground *grounds[3][3]; /* as in msts_ground_desc; only those that are needed */
    vw_cell_builder cells[SITE_CELLS * SITE_CELLS];
    float *track_heights_m; /* a map, made for the first forest; free it */
} vw_site_builder;

/** The cell that a point is in, or is nearest to. */
vw_cell_builder *site_cell_at(vw_site_builder *site, sim_vec3 point);

/** How far away something of this radius is drawn at all. */
float site_range_m(const vw_site_builder *site, double radius_m);

/** How many indices each cell has. */
typedef struct vw_site_marks {
    size_t firsts[SITE_CELLS * SITE_CELLS];
} vw_site_marks;

vw_site_marks site_mark(const vw_site_builder *site);

/** cell_paint for what each cell has gained since the marks were made. */
void site_paint(vw_site_builder *site, const vw_site_marks *marks, const vw_coats *coats,
                vw_range range);
