#include "tools/bench/options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* All but the last run by default. */
static const scenario *const scenarios[] = {
    /* clang-format off */
    &overlap_scenario,
    &one_core_scenario,
    &handoff_scenario,
    &primitives_scenario,
    &static_scenario,
    &parallel_scenario,
    &latency_scenario,
    &latency_tuned_scenario,
    &latency_queued_scenario,
    &latency_mesa_scenario,
    &wayland_scenario,
    &streaming_scenario,
    &streaming_tuned_scenario,
    &streaming_queued_scenario,
    &streaming_mesa_scenario,
    &smoothness_scenario,
    &tasks_scenario,
    &events_scenario,
    &peer_scenario,
    &idle_scenario,
    &scale_primitives_scenario,
    &scale_tasks_scenario,
    &scale_wants_scenario,
    &scale_cache_scenario,
    &slow_storage_scenario,
    &custom_scenario,
    /* clang-format on */
};

static const char usage[] =
    "Usage: headway-bench [SCENARIO...] [OPTION...]\n"
    "Measures Headway beside its rivals, in turn, and prints a table. With no scenario, it runs\n"
    "all but custom, in a few minutes. Keep the machine quiet meanwhile.\n"
    "\n"
    "  --json FILE      write the figures as JSON\n"
    "  --report FILE    write a self-contained HTML page with plots\n"
    "  --rounds N       runs of each entrant, 1 to 99 (default: 3 to 7, by scenario)\n"
    "  --brief          only check that each scenario works; the figures mean nothing\n"
    "  --help\n"
    "\n"
    "For the scenario custom, which any of these selects:\n"
    "  --update-ms MS   the cost of updating a frame (default: 4)\n"
    "  --draw-ms MS     the cost of drawing a frame (default: 4)\n"
    "  --load-ms MS     the cost of loading a tile, one after another; 0 for none (default: 20)\n"
    "  --refresh-hz HZ  the display's rate (default: 60)\n"
    "  --mode MODE      vsync, low-latency, fixed or unlimited (default: vsync)\n"
    "  --seconds S      the length of each run (default: 3)\n"
    "\n"
    "Scenarios:\n";

/* Those from UPDATE_MS on belong to the scenario custom. */
enum { JSON = 1, REPORT, ROUNDS, BRIEF, HELP, UPDATE_MS, DRAW_MS, LOAD_MS, REFRESH, MODE, SECONDS };

static const struct option options[] = {
    {"json", required_argument, NULL, JSON},
    {"report", required_argument, NULL, REPORT},
    {"rounds", required_argument, NULL, ROUNDS},
    {"brief", no_argument, NULL, BRIEF},
    {"help", no_argument, NULL, HELP},
    {"update-ms", required_argument, NULL, UPDATE_MS},
    {"draw-ms", required_argument, NULL, DRAW_MS},
    {"load-ms", required_argument, NULL, LOAD_MS},
    {"refresh-hz", required_argument, NULL, REFRESH},
    {"mode", required_argument, NULL, MODE},
    {"seconds", required_argument, NULL, SECONDS},
    {0},
};

static void print_help(void) {
    fputs(usage, stdout);
    for (size_t i = 0; i < COUNT(scenarios); i++) {
        printf("  %-16s %s\n", scenarios[i]->name, scenarios[i]->measure);
    }
}

static double number_for(int option, double least, double most) {
    char *end;
    const double number = strtod(optarg, &end);
    const bool whole = option == ROUNDS;
    if (end == optarg || *end || !(number >= least && number <= most) ||
        (whole && number != floor(number))) {
        die("--%s needs a %snumber from %g to %g, not \"%s\"", options[option - JSON].name,
            whole ? "whole " : "", least, most, optarg);
    }
    return number;
}

static hw_pacing pacing_named(const char *name) {
    static const struct {
        const char *name;
        hw_pacing pacing;
    } modes[] = {{"vsync", {.mode = HW_PACING_VSYNC}},
                 {"low-latency", {.mode = HW_PACING_VSYNC, .low_latency = true}},
                 {"fixed", {.mode = HW_PACING_FIXED}},
                 {"unlimited", {.mode = HW_PACING_UNLIMITED}}};
    for (size_t i = 0; i < COUNT(modes); i++) {
        if (strcmp(modes[i].name, name) == 0) {
            return modes[i].pacing;
        }
    }
    die("--mode needs vsync, low-latency, fixed or unlimited, not \"%s\"", name);
}

static void apply(int option, session *all, output_paths *paths) {
    custom_work *custom = &all->settings.custom;
    switch (option) {
    case JSON:
        paths->json = optarg;
        break;
    case REPORT:
        paths->report = optarg;
        break;
    case ROUNDS:
        all->rounds = (uint32_t)number_for(option, 1, MAX_ROUNDS);
        break;
    case BRIEF:
        all->settings.brief = true;
        break;
    case HELP:
        print_help();
        exit(EXIT_SUCCESS);
    case UPDATE_MS:
        custom->update_ns = HW_MS(number_for(option, 0, 1000));
        break;
    case DRAW_MS:
        custom->draw_ns = HW_MS(number_for(option, 0, 1000));
        break;
    case LOAD_MS:
        custom->load_ns = HW_MS(number_for(option, 0, 5000));
        break;
    case REFRESH:
        custom->refresh_hz = number_for(option, 1, 1000);
        break;
    case MODE:
        custom->pacing = pacing_named(optarg);
        break;
    case SECONDS:
        custom->duration_ns = HW_SECONDS(number_for(option, 0.1, 120));
        break;
    default: /* getopt_long has said what is wrong */
        exit(EXIT_FAILURE);
    }
}

static void select_scenario(session *all, const scenario *chosen) {
    for (size_t i = 0; i < all->count; i++) {
        if (all->results[i].scenario == chosen) {
            return;
        }
    }
    all->results[all->count++].scenario = chosen;
}

static const scenario *scenario_named(const char *name) {
    for (size_t i = 0; i < COUNT(scenarios); i++) {
        if (strcmp(scenarios[i]->name, name) == 0) {
            return scenarios[i];
        }
    }
    die("there is no scenario \"%s\"; --help lists them", name);
}

session parse_options(int count, char **arguments, output_paths *paths) {
    static result results[COUNT(scenarios)];
    session all = {.results = results,
                   .settings.custom = {.update_ns = HW_MS(4),
                                       .draw_ns = HW_MS(4),
                                       .load_ns = HW_MS(20),
                                       .duration_ns = HW_SECONDS(3),
                                       .refresh_hz = 60}};
    bool customised = false;
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        apply(option, &all, paths);
        customised |= option >= UPDATE_MS;
    }
    all.settings.custom.pacing.rate_hz = all.settings.custom.refresh_hz;
    for (int i = optind; i < count; i++) {
        select_scenario(&all, scenario_named(arguments[i]));
    }
    if (customised) {
        select_scenario(&all, &custom_scenario);
    }
    if (all.count == 0) {
        for (size_t i = 0; i + 1 < COUNT(scenarios); i++) {
            select_scenario(&all, scenarios[i]);
        }
    }
    return all;
}
