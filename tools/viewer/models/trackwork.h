/* Models what carries a stretch of the line: ballast, rails, viaducts and tunnels. */
#pragma once

#include "sim/rail/track.h"
#include "tools/viewer/models/builder.h"

/** To the middle of a rail, at the standard gauge. */
#define TRACKWORK_HALF_GAUGE_M 0.75
/** A portal stands this far out from the hill, and its gallery runs this far into it. */
#define TRACKWORK_PORTAL_OUT_M 2.0
#define TRACKWORK_PORTAL_IN_M 16.0

/** The stretch being built, which lies within one leg. */
typedef struct vw_trackwork {
    vw_builder *builder;
    const sim_track *track;
    sim_vec3 origin; /* of the mesh, in the world */
    double start_m, end_m;
    vw_daylight daylight[2]; /* at those two ends */
} vw_trackwork;

/** The span that holds a distance. */
const sim_span *trackwork_span_at(const sim_track *track, double distance_m);

/** How much of the sky's light reaches the track: from 1 in the open to 0 deep in a tunnel. */
double trackwork_openness(const sim_track *track, double distance_m);

/** How far apart the rails are there, as a share of the standard. */
double trackwork_gauge_scale(const sim_track *track, double distance_m);

/** The part of a leg that has rails of its own. It is empty if the leg only retraces another. */
sim_stretch trackwork_own_rails(const sim_track *track, size_t leg);

/** Lights what is built next as the track is lit at a distance. Returns the track's place there,
 *  upright and relative to the origin. */
vw_basis trackwork_move_to(vw_trackwork *self, double distance_m);

/** Sweeps a profile along the track, in steps that suit its curves. */
void trackwork_sweep(vw_trackwork *self, double from_m, double to_m,
                     const vw_profile_point *profile, size_t count, vw_paint paint);

/** Builds the ballast, with viaducts, tunnels and buffer stops where the stretch has them. */
void trackwork_build_bed(vw_trackwork *self);

void trackwork_build_rails(vw_trackwork *self);
