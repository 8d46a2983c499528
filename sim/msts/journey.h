/* Chooses the way that the user asks for, or else the best that the route has. */
#pragma once

#include "sim/msts/network.h"

typedef struct msts_journey_desc {
    /* The first of these three that is given decides. */
    const char *path; /* the user's: a file or a name */
    sim_journey stations;
    const msts_activity *activity;
    bool reverse;
} msts_journey_desc;

typedef struct msts_journey {
    msts_way way;          /* free its steps */
    const msts_file *path; /* if the choice was left open, the one that was taken; or NULL */
    bool open_choice;
} msts_journey;

/** With nothing given, takes the longest path that has scenery, or else the longest
 *  run of track. */
bool msts_plan_journey(const msts_route *route, const msts_journey_desc *desc,
                       msts_journey *journey, sim_error *error);

/** Reads the activity that the user names, and its service. Free it in any case. */
bool msts_open_activity(const msts_route *route, const char *name, msts_activity *activity,
                        sim_error *error);
