/* Chooses a journey's path over the graph. */
#pragma once

#include "sim/common/notices.h"
#include "sim/rail/path.h"
#include "sim/rail/search.h"

enum { SIM_MAX_VIAS = 32 };

/** A journey, by the names of stations. An end that is NULL is as far away as the track goes. */
typedef struct sim_journey {
    const char *from, *to;
    const char *const *vias;
    size_t via_count;
    double train_length_m; /* which must clear a switch to reverse; 0 for 100 m */
} sim_journey;

static inline double sim_journey_train_m(const sim_journey *journey) {
    return journey->train_length_m > 0 ? journey->train_length_m : 100;
}

static inline bool sim_journey_names_stations(const sim_journey *journey) {
    return journey->from != NULL || journey->to != NULL || journey->via_count > 0;
}

/** The arcs that a journey takes, with no room yet to reverse. Free them in any case. */
bool sim_find_run(const sim_graph *graph, const sim_journey *journey, sim_run *run,
                  sim_error *error);

/** The path's vertices lie among the linework's points. It is empty if this fails. */
bool sim_find_route(const sim_graph *graph, const sim_journey *journey, sim_path *path,
                    sim_notices *notices, sim_error *error);
