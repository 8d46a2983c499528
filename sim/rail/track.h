/* The track of one journey: where it runs, what carries it, how fast it may be driven.
 *
 * Reversals divide it into legs. Distances run on through a reversal, so the rails that lead to one
 * come twice, once in each leg.
 *
 * A place on the line is its distance from the start, in metres on the map. Distances beyond either
 * end are taken as that end. Every call is pure, allocates nothing and suits any thread. */
#pragma once

#include "sim/common/vec.h"
#include "sim/rail/tags.h"

#include <stdbool.h>
#include <stddef.h>

/** The ground under open track is level for this far on either side of the centre line... */
#define SIM_TRACK_BED_HALF_WIDTH_M 4.0
/** ...and this far below the top of the rails, which leaves room for ballast and sleepers. */
#define SIM_TRACK_BED_DEPTH_M 0.7

typedef struct sim_track sim_track;

typedef enum sim_structure { SIM_ON_GROUND, SIM_TUNNEL, SIM_VIADUCT } sim_structure;

typedef struct sim_pose {
    sim_vec3 position;      /* midway between the rails, level with their tops */
    sim_vec3 tangent;       /* unit, towards greater distances */
    double grade;           /* rise over run, towards greater distances: 0.07 is 7% */
    double curvature_per_m; /* 1 / radius, positive where the line turns left */
} sim_pose;

typedef struct sim_stretch {
    double start_m, end_m;
} sim_stretch;

/** A whole tunnel, viaduct, or run of track on the ground. A tunnel's ends are its portals. */
typedef struct sim_span {
    double start_m, end_m;
    sim_structure structure;
} sim_span;

/** From the start or a reversal to the next reversal or the end. */
typedef struct sim_leg {
    size_t index;
    double start_m, end_m;
    double retraced_m; /* for this far from its start, it runs on the rails of the leg before */
} sim_leg;

typedef struct sim_station {
    const char *name; /* printable UTF-8 */
    double distance_m;
    double height_m;     /* as the input gives it, or else NAN */
    const char *name_en; /* or NULL */
} sim_station;

typedef struct sim_nearest {
    double distance_m; /* along the line */
    double offset_m;   /* from the line, on the map */
} sim_nearest;

double sim_track_length_m(const sim_track *track);

/** One more than the number of reversals. */
size_t sim_track_leg_count(const sim_track *track);

sim_leg sim_track_leg(const sim_track *track, size_t index);

/** A reversal belongs to the leg that it starts. */
sim_leg sim_track_leg_at(const sim_track *track, double distance_m);

sim_tags sim_track_tags(const sim_track *track, double distance_m);

/** Position, tangent and curvature are all continuous along a leg. */
sim_pose sim_track_pose(const sim_track *track, double distance_m);

/** The height of the ground on the centre line before it was cut or filled. */
double sim_track_ground_m(const sim_track *track, double distance_m);

/** How far out the other tracks and platforms that share the bed reach, on the left (a negative
 *  `side`) or on the right. Zero if there are none. */
double sim_track_beside_m(const sim_track *track, double distance_m, double side);

sim_structure sim_track_structure(const sim_track *track, double distance_m);

/** "ground", "tunnel" or "viaduct". */
const char *sim_structure_name(sim_structure structure);

/** The lowest speed limit between two distances, given in either order. They may be equal. */
double sim_track_limit_mps(const sim_track *track, double from_m, double to_m);

/** The spans in order; together they cover the line. They live as long as the track. */
const sim_span *sim_track_spans(const sim_track *track, size_t *count);

/** The stations in order of distance; there may be none. They live as long as the track. */
const sim_station *sim_track_stations(const sim_track *track, size_t *count);

/** Finds the first stretch at or beyond `from_m` that lies in `box`. It may stick out by a few
 *  metres at each end. To visit them all:
 *
 *      for (sim_stretch s = {0}; sim_track_next_in_box(track, box, s.end_m, &s);) { ... } */
bool sim_track_next_in_box(const sim_track *track, sim_box box, double from_m,
                           sim_stretch *stretch);

/** Finds the point of the line nearest on the map to (x, z), if one is within `radius_m`, which
 *  may be INFINITY. */
bool sim_track_nearest(const sim_track *track, double x, double z, double radius_m,
                       sim_nearest *nearest);
