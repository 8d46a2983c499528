/* A scenario: one piece of work, done by Headway and by those that it is compared with. */
#pragma once

#include <headway/time.h>
#include <headway/window.h>

#include "tools/bench/recording.h"

enum { MAX_ENTRANTS = 65, PICTURE_WIDTH = 320, PICTURE_HEIGHT = 240 };

/** The user's own work, for the scenario "custom". */
typedef struct custom_work {
    hw_ns update_ns, draw_ns, load_ns, duration_ns;
    double refresh_hz;
    hw_pacing pacing;
} custom_work;

typedef struct settings {
    bool brief; /* long enough to check that everything works, and too short to measure it */
    custom_work custom;
} settings;

/** What a run may find besides its cost. */
typedef enum figure { MISSED_PCT, LATENCY_MS, TILES_LOADED, FIGURE_COUNT } figure;

/** One run of one entrant. The runner owns the memory. */
typedef struct trial {
    const settings *settings;
    hw_driver driver;  /* the scenario's */
    uint32_t workers;  /* the entrant's */
    recording *record; /* empty at first */
    uint8_t *picture;  /* optional; from allocate(): RGBA rows from the top, of the size above */
    double cost;       /* in the scenario's unit; lower is better */
    double figures[FIGURE_COUNT]; /* NaN unless they are set */
} trial;

/** The leading ratio is the cost of the cheapest rival over that of Headway's cheapest entrant. */
typedef enum entrant_side {
    SIDE_NONE,    /* shown for scale; but the first entrant is always on Headway's side */
    SIDE_HEADWAY, /* another way to do the same work with Headway */
    SIDE_RIVAL,   /* the same work without Headway, or without the part that is measured */
} entrant_side;

typedef struct entrant {
    const char *key; /* in the JSON; the first two are "ours" and "baseline" */
    const char *label;
    void (*run)(trial *run); /* dies if the work was not done correctly */
    entrant_side side;
    bool once; /* runs in the first round only */
    /* Beyond one, it runs only where there is a core for each, and one more. Its ratio to the
     * baseline is reported. */
    uint32_t workers;
} entrant;

typedef struct result result;

typedef struct scenario {
    const char *name;
    const char *work;    /* what is done */
    const char *measure; /* what the cost is */
    const char *unit;
    bool simulated;   /* the display and the GPU are */
    hw_driver driver; /* that is simulated */
    uint32_t rounds;  /* odd, so that a median is a figure that was measured */
    entrant entrants[MAX_ENTRANTS];

    double target_ratio;     /* the least that baseline / ours should be. Default: none */
    double strongest_target; /* the least that the leading ratio should be. Default: none */
    const char *condition;   /* what must hold besides either, which `holds` tests. Optional */
    bool (*holds)(const result *found);
    /* Why it cannot run here and what to do about that, or NULL if it can. Optional. */
    const char *(*obstacle)(void);
} scenario;

enum { OURS, BASELINE }; /* among a scenario's entrants */

extern const scenario static_scenario, parallel_scenario;
extern const scenario overlap_scenario, one_core_scenario, handoff_scenario, primitives_scenario,
    latency_scenario, latency_tuned_scenario, streaming_scenario, streaming_tuned_scenario,
    smoothness_scenario, tasks_scenario, events_scenario, peer_scenario, idle_scenario,
    scale_primitives_scenario, scale_tasks_scenario, scale_wants_scenario, custom_scenario;
extern const scenario scale_cache_scenario, slow_storage_scenario;

/* Those of the other drivers: one whose swap waits for the frame before, Mesa's, and a real one. */
extern const scenario latency_queued_scenario, latency_mesa_scenario, streaming_queued_scenario,
    streaming_mesa_scenario, wayland_scenario;

#define ON_QUEUED_DRIVER ", on a driver whose swap waits for the frame before."
#define ON_MESA_DRIVER                                                                             \
    ", on a driver whose swap returns at once and whose next draw waits, as Mesa's."

/** A cost at full size may be 1.5 times that at a tenth of the size. */
#define SCALING_TARGET_RATIO (1 / 1.5)

/** How many times to repeat something: `count`, or only twice in a brief run. */
static inline uint32_t repeats(const trial *run, uint32_t count) {
    return run->settings->brief ? 2 : count;
}
