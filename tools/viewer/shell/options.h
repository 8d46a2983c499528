/* The command line. */
#pragma once

#include "sim/msts/formats/activity.h"
#include "tools/viewer/game/game.h"

#include <headway/engine.h>

/** Each file that a run can write. */
typedef enum vw_output_kind {
    OUTPUT_SCREENSHOT,
    OUTPUT_STATS,
    OUTPUT_CSV,
    OUTPUT_TRACE,
    OUTPUT_RECORD,
    OUTPUT_TRACK,
    OUTPUT_COUNT
} vw_output_kind;

typedef enum vw_action {
    ACTION_RIDE,
    ACTION_LIST,
    ACTION_CHECK,
    ACTION_HELP,
    ACTION_VERSION
} vw_action;

enum { OPTIONS_RECORD_FPS = 30 };

/** Its text points into `argv`. */
typedef struct vw_options {
    vw_action action;
    sim_world_desc world;
    vw_game_desc game;
    /* These arrays are owned, and `world` points to them. */
    const char **terrain_paths, **track_paths, **scenery_paths, **imagery_paths, **vias;
    const char **fonts; /* owned */
    size_t font_count;
    const char *end; /* a km or a station */
    const char *outputs[OUTPUT_COUNT];

    const char *route, *path, *activity, *consist; /* of Open Rails */
    char *dropped, *taken; /* owned: a route dropped on the window, and the last that was */
    msts_season season;
    struct {
        bool start, time, weather, season;
    } given; /* a route or its activity may choose the others */

    int32_t width, height;
    vw_quality_level quality;
    hw_threading threading;
    bool headless, deterministic;
    uint64_t frames; /* zero: until the user quits */
} vw_options;

extern const char *const threading_names[3];

/** Parses the arguments, and fills in defaults and what one option implies of another. */
bool options_parse(vw_options *options, int argc, char **argv, sim_error *error);

/** If a route was dropped on the window, makes that the one to ride, in the same window and
 * weather. */
bool options_take_drop(vw_options *self);

/** Call it whether or not parsing succeeded. */
void options_free(vw_options *self);

void options_print_help(FILE *file);
