/* Track that no shape shows, swept from a cross-section; and the overhead wire. */
#pragma once

#include "tools/viewer/route/site.h"

/** A length of track to be built. */
typedef struct vw_sweep {
    msts_transform start;
    msts_arc arc;
    double from_m, to_m;
    float gauge_m; /* 0 if unknown */
    uint32_t lane; /* any number that differs from that of track which it overlaps */
} vw_sweep;

/** The route's own cross-section, or else ours. */
const msts_profile *sweep_profile(const msts_route *route);

/** `images` has one for each strip of that profile, or NULL. */
void sweep_track(vw_site_builder *site, const vw_sweep *sweeps, size_t count,
                 const vw_image *const *images);

/** Over all the database's track in the tile, if the route has a wire. */
void sweep_wire(vw_site_builder *site);

/** Sleepers in ballast, for our profile. Thread: updater. */
vw_image sweep_create_ballast(const vw_library *library);
