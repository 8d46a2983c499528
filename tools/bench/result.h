/* Running a scenario's entrants in turn, and what that finds. */
#pragma once

#include "tools/bench/scenario.h"

enum { MAX_ROUNDS = 99, NO_ENTRANT = -1 };

typedef struct standing {
    uint32_t run_count;       /* zero where the scenario has no such entrant */
    double costs[MAX_ROUNDS]; /* in the order of running */
    double median, lowest, highest;
    double figures[FIGURE_COUNT]; /* means over the runs, so that no miss is hidden; or NaN */
    recording *record;            /* of the last run */
    uint8_t *picture;             /* of the last run, or NULL */
} standing;

struct result {
    const scenario *scenario;
    const char *skipped; /* the reason, or NULL if it ran */
    standing standings[MAX_ENTRANTS];
    double ratio; /* baseline / ours; NaN with no baseline, and infinite where ours is 0 */
    bool met;     /* the target ratio and the condition, where there are any */

    int our_best, strongest; /* each side's cheapest entrant; `strongest` may be NO_ENTRANT */
    double strongest_ratio;  /* strongest / our_best; NaN with no rival */
    bool strongest_met;      /* the strongest target and the condition, where there are any */
};

/** The whole of a benchmark. */
typedef struct session {
    settings settings;
    uint32_t rounds; /* Default: each scenario's own */
    result *results;
    size_t count;
} session;

/** Runs each result's `scenario` and fills in the rest, with a progress line on stderr. */
void session_run(session *all);
void session_free(session *all);

/** The baseline's cost over an entrant's. */
double ratio_to_baseline(const result *found, int index);

bool has_target(const scenario *of);

/** The share of pixels that plainly differ between ours and another; NaN with no pictures. */
double picture_difference_pct(const result *found, int other);
