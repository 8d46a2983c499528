/* What a driver decides, as pure functions of the train's state. A whole service is:
 *
 *     stop = sim_next_stop(spec, track, train, direction);
 *     until sim_has_arrived(train, stop.distance_m):
 *         each step, use sim_drive_to(spec, track, train, stop.distance_m)
 *     wait with the brake on, and then change legs if stop.reverses, or turn round if
 *     stop.terminus */
#pragma once

#include "sim/rail/train.h"

typedef struct sim_stop {
    double distance_m;          /* where the train's middle stops */
    const sim_station *station; /* NULL at an end of a leg that has none */
    bool terminus;              /* no stop lies beyond it */
    bool reverses;              /* the journey goes on by the next leg */
} sim_stop;

/** The next station in `direction`, not counting one where the train stands, or else the end of
 *  the leg. */
sim_stop sim_next_stop(const sim_train_spec *spec, const sim_track *track, sim_train train,
                       sim_direction direction);

/** The lowest speed limit under any part of the train. */
double sim_current_limit_mps(const sim_train_spec *spec, const sim_track *track, sim_train train);

/** Controls for the next step that keep to the limits, here and ahead, and bring the train to
 *  rest at `stop_m`, on whichever side that lies. Once there, they hold it with the brake. */
sim_controls sim_drive_to(const sim_train_spec *spec, const sim_track *track, sim_train train,
                          double stop_m);

/** The speed at which a driver who is running forward to `stop_m` would pass the train's place. */
double sim_line_speed_mps(const sim_train_spec *spec, const sim_track *track, sim_train train,
                          double stop_m);

/** True when the train is at rest within half a metre of `stop_m`. */
bool sim_has_arrived(sim_train train, double stop_m);
