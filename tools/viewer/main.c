/* headway-viewer: ride a railway. All that can be checked is checked before a window opens. */
#include "sim/rail/account.h"
#include "tools/common/progress.h"
#include "tools/viewer/landscape/landscape.h"
#include "tools/viewer/route/route.h"
#include "tools/viewer/shell/exhaustion.h"
#include "tools/viewer/shell/interrupts.h"
#include "tools/viewer/shell/ride.h"
#include "tools/viewer/shell/span.h"

#include <stdlib.h>

enum { EXIT_USAGE = 2 };

static void tell(const char *message) {
    fprintf(stderr, "headway-viewer: %s\n", message);
}

/* A country takes minutes to read, and nothing has been drawn that would be worth keeping. */
static void show_reading(void *user, const char *job, double fraction) {
    progress_bar *bar = user;
    if (bar->shown_s > 0 && interrupts_have_come()) {
        progress_end(bar);
        exhaustion_give_up("headway-viewer: interrupted\n");
    }
    progress_show(bar, job, fraction);
}

static bool replaces_input(const vw_options *options, const vw_output *output) {
    bool clash =
        output_replaces(output, options->route) || output_replaces(output, options->path) ||
        output_replaces(output, options->activity) || output_replaces(output, options->consist);
    const struct {
        const char *const *paths;
        size_t count;
    } inputs[] = {{options->track_paths, options->world.track_count},
                  {options->terrain_paths, options->world.terrain_count},
                  {options->scenery_paths, options->world.scenery_count},
                  {options->imagery_paths, options->world.imagery_count},
                  {options->fonts, options->font_count}};
    for (size_t k = 0; k < LENGTH_OF(inputs); k++) {
        for (size_t i = 0; i < inputs[k].count; i++) {
            clash = clash || output_replaces(output, inputs[k].paths[i]);
        }
    }
    return clash;
}

static bool open_outputs(const vw_options *options, vw_output outputs[OUTPUT_COUNT],
                         sim_error *error) {
    for (size_t kind = 0; kind < OUTPUT_COUNT; kind++) {
        const char *path = options->outputs[kind];
        if (path && !output_open(&outputs[kind], path, error)) {
            return false;
        }
        if (replaces_input(options, &outputs[kind])) {
            return SIM_FAIL(error, "%s is an input; give the output another name", path);
        }
    }
    return true;
}

/* One output that fails does not cost the user the others. */
static bool finish_outputs(vw_output outputs[OUTPUT_COUNT]) {
    bool finished = true;
    for (size_t kind = 0; kind < OUTPUT_COUNT; kind++) {
        sim_error error;
        if (outputs[kind].file.stream && !output_finish(&outputs[kind], &error)) {
            tell(error.message);
            finished = false;
        }
    }
    return finished;
}

static void tell_account(const sim_track *track) {
    sim_notices account = {0};
    sim_track_give_account(track, &account);
    for (size_t i = 0; i < account.count; i++) {
        tell(account.lines[i]);
    }
    sim_notices_free(&account);
}

/* False with no message in `error` if the failure has been told already. */
static bool use_world(vw_options *options, const vw_world_kind *kind, vw_world *world,
                      vw_output outputs[OUTPUT_COUNT], vw_milestones milestones, sim_error *error) {
    if (!span_settle(options, world->track, error)) {
        return false;
    }
    if (world->track) {
        tell_account(world->track);
    }
    const sim_world_info *info = world->info;
    for (size_t i = 0; i < info->notice_count; i++) {
        tell(info->notices[i]);
    }
    if (outputs[OUTPUT_TRACK].file.stream) {
        return kind->export_track(world, outputs[OUTPUT_TRACK].file.stream, error) &&
               finish_outputs(outputs);
    }
    const bool complete = ride(options, kind, world, outputs, milestones, &options->dropped, error);
    return finish_outputs(outputs) && complete;
}

static bool open_and_use_world(vw_options *options, const vw_world_kind *kind, sim_error *error) {
    const vw_milestones milestones = milestones_begin();
    vw_output outputs[OUTPUT_COUNT] = {0};
    interrupts_install();
    exhaustion_watch(outputs, OUTPUT_COUNT);
    vw_world *world = open_outputs(options, outputs, error) ? kind->open(options, error) : NULL;
    const bool done = world && use_world(options, kind, world, outputs, milestones, error);
    if (world) {
        kind->close(world);
    }
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        output_discard(&outputs[i]);
    }
    exhaustion_watch(NULL, 0);
    return done;
}

static bool act(vw_options *options, sim_error *error) {
    const vw_world_kind *kind = options->route ? &route_kind : &landscape_kind;
    switch (options->action) {
    case ACTION_RIDE:
        return open_and_use_world(options, kind, error);
    case ACTION_LIST:
        return kind->list(options, stdout, error);
    case ACTION_CHECK:
        return route_check(options, stdout, error);
    case ACTION_HELP:
        options_print_help(stdout);
        break;
    case ACTION_VERSION:
        printf("headway-viewer %s\n", hw_version());
        break;
    }
    return fflush(stdout) == 0 || SIM_FAIL(error, "cannot write to standard output");
}

int main(int argc, char **argv) {
    system_start();
    exhaustion_install();
    vw_options options;
    sim_error error = {""};
    int status = EXIT_USAGE;
    if (options_parse(&options, argc, argv, &error)) {
        progress_bar reading = {.quiet_s = 2};
        options.world.progress = (sim_progress){show_reading, &reading};
        do {
            status = act(&options, &error) ? EXIT_SUCCESS : EXIT_FAILURE;
        } while (status == EXIT_SUCCESS && options_take_drop(&options));
    }
    if (status != EXIT_SUCCESS && error.message[0]) {
        tell(error.message);
    }
    options_free(&options);
    return status;
}
