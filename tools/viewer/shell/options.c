#include "tools/viewer/shell/options.h"

#include "sim/common/memory.h"

#include <getopt.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *const threading_names[3] = {"auto", "threaded", "inline"};

enum { MAX_SIDE_PX = 8192, HEADLESS_FRAMES = 600, FIRST_CODE = 256 };

/* The outputs come first, in the order of vw_output_kind. */
typedef enum option_id {
    OPTION_TERRAIN = OUTPUT_COUNT,
    OPTION_HEIGHT_UNIT,
    OPTION_WATER,
    OPTION_TRACK,
    OPTION_LINE,
    OPTION_FROM,
    OPTION_TO,
    OPTION_VIA,
    OPTION_REVERSE,
    OPTION_MAX_GRADE,
    OPTION_SCENERY,
    OPTION_IMAGERY,
    OPTION_LIST,
    OPTION_ROUTE,
    OPTION_PATH,
    OPTION_ACTIVITY,
    OPTION_CONSIST,
    OPTION_SEASON,
    OPTION_CHECK,
    OPTION_START,
    OPTION_ROLLING,
    OPTION_END,
    OPTION_CAMERA,
    OPTION_TIME,
    OPTION_WEATHER,
    OPTION_SPEED,
    OPTION_SIZE,
    OPTION_FULLSCREEN,
    OPTION_QUALITY,
    OPTION_NO_HUD,
    OPTION_FONT,
    OPTION_THREADING,
    OPTION_HEADLESS,
    OPTION_DETERMINISTIC,
    OPTION_FRAMES,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} option_id;

static const struct {
    const char *name, *value, *help;
    const char *heading; /* of the group that it begins */
} table[OPTION_COUNT] = {
    {"screenshot", "FILE.png", "save the last frame", "Output"},
    {"stats", "FILE.json", "save the run's figures", NULL},
    {"csv", "FILE", "save a row of timings for each frame", NULL},
    {"trace", "FILE", "save a trace that Perfetto opens", NULL},
    {"record", "FILE.mp4", "film the run through ffmpeg, headless and deterministic", NULL},
    {"export-track", "FILE.csv", "save the fitted line, and exit", NULL},
    {"terrain", "PATH", "an elevation raster, or a folder of them; may be repeated", "The railway"},
    {"height-unit", "UNIT", "m, ft, dm or cm, for rasters that do not state theirs", NULL},
    {"water", "RULE", "auto (default), flat, none, or the level of the sea in metres", NULL},
    {"track", "PATH", "GeoJSON, GPX, KML, Shapefile, OSM, GTFS...; may be repeated", NULL},
    {"line", "NAME", "use only the line or route of this name", NULL},
    {"from", "STATION", "where the route starts", NULL},
    {"to", "STATION", "where the route ends (default: the longest route)", NULL},
    {"via", "STATION", "a station on the way; may be repeated", NULL},
    {"reverse", NULL, "ride from the other end", NULL},
    {"max-grade", "PERCENT", "the steepest that the line may be (default: as the ground shows)",
     NULL},
    {"scenery", "FILE", "a map of buildings, roads, land and water, or none; may be repeated",
     NULL},
    {"imagery", "PATH", "aerial or satellite pictures, or a folder of them; may be repeated", NULL},
    {"list", NULL, "print the stations, and a route's paths and trains, and exit", NULL},
    {"route", "PATH", "ride a route: its folder, or its .trk", "Open Rails"},
    {"path", "NAME", "its way (default: the longest path that has scenery)", NULL},
    {"activity", "NAME", "take the path, train, stops, time and weather from it", NULL},
    {"consist", "NAME", "the train; as a file, it runs on any line", NULL},
    {"season", "NAME", "spring, summer (default), autumn or winter", NULL},
    {"check", NULL, "list what is missing or damaged in the route, and exit", NULL},
    {"start", "KM", "where the train starts (default 0)", "The ride"},
    {"rolling", NULL, "start at line speed", NULL},
    {"end", "KM|STATION", "end the run, or the film, when the train gets there", NULL},
    {"camera", "NAME", "cab, chase (default), trackside, overview, free or director", NULL},
    {"time", "HH:MM", "local solar time (default 15:30)", NULL},
    {"weather", "KIND", "clear (default), rain, snow or fog", NULL},
    {"speed", "N", "how fast time runs, 0.01 to 1000 (default 1)", NULL},
    {"size", "WxH", "in pixels (default 1280x720)", "The picture"},
    {"fullscreen", NULL, "fill the screen", NULL},
    {"quality", "LEVEL", "low, high or auto (default: low on a software renderer)", NULL},
    {"no-hud", NULL, "hide the info display", NULL},
    {"font", "FILE", "a font for names in other scripts; may be repeated", NULL},
    {"threading", "MODE", "auto (default), threaded or inline", "The run"},
    {"headless", NULL, "draw with no window and no display", NULL},
    {"deterministic", NULL, "make every run give the same frames", NULL},
    {"frames", "N", "stop after N frames (headless: 600, or 1 for a screenshot alone)", NULL},
    {"help", NULL, "print this, and exit", NULL},
    {"version", NULL, "print the version, and exit", NULL},
};

static void print_option(FILE *file, size_t id) {
    if (table[id].heading) {
        fprintf(file, "\n%s:\n", table[id].heading);
    }
    fprintf(file, "  --%s %-*s %s\n", table[id].name, 21 - (int)strlen(table[id].name),
            table[id].value ? table[id].value : "", table[id].help);
}

void options_print_help(FILE *file) {
    fputs("Usage: headway-viewer [OPTION]... [ROUTE]\n"
          "Ride a railway over real terrain, an Open Rails route, or with no options a\n"
          "generated line. "
          "Press H in the window for the keys.\n",
          file);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        print_option(file, (i + OUTPUT_COUNT) % OPTION_COUNT);
    }
}

/* One option as it was given. */
typedef struct argument {
    const char *name, *text;
    sim_error *error;
} argument;

static bool refuse(argument given, const char *expected) {
    return SIM_FAIL(given.error, "--%s '%s': expected %s", given.name, given.text, expected);
}

static bool parse_number(argument given, double low, double high, double *value) {
    char *end;
    *value = strtod(given.text, &end);
    char expected[64];
    snprintf(expected, sizeof expected, "a number from %g to %g", low, high);
    return (end != given.text && !*end && *value >= low && *value <= high) ||
           refuse(given, expected);
}

/* Returns the index of the name, or -1. */
static int parse_choice(argument given, const char *const *names, int count) {
    char expected[128] = "";
    for (int i = 0; i < count; i++) {
        if (strcmp(given.text, names[i]) == 0) {
            return i;
        }
        const size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s%s",
                 i == 0 ? "" : (i + 1 == count ? " or " : ", "), names[i]);
    }
    refuse(given, expected);
    return -1;
}

static bool parse_size(argument given, vw_options *self) {
    char *end;
    const long width = strtol(given.text, &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > MAX_SIDE_PX || height > MAX_SIDE_PX) {
        return refuse(given, "a width and a height from 1 to 8192, such as 1280x720");
    }
    self->width = (int32_t)width;
    self->height = (int32_t)height;
    return true;
}

static bool parse_time(argument given, double *hour) {
    unsigned hours = 0, minutes = 0;
    int length = 0;
    sscanf(given.text, "%2u:%2u%n", &hours, &minutes, &length);
    *hour = hours + minutes / 60.0;
    return (length > 0 && !given.text[length] && hours < 24 && minutes < 60) ||
           refuse(given, "a time from 00:00 to 23:59");
}

static bool parse_frames(argument given, uint64_t *frames) {
    char *end;
    const long long count = strtoll(given.text, &end, 10);
    *frames = (uint64_t)count;
    return (!*end && count > 0 && count < INT64_MAX) || refuse(given, "a whole number from 1 up");
}

static bool parse_height_unit(argument given, double *unit_m) {
    static const char *const names[] = {"m", "ft", "dm", "cm"};
    static const double metres[] = {1, 0.3048, 0.1, 0.01};
    const int choice = parse_choice(given, names, LENGTH_OF(names));
    *unit_m = choice >= 0 ? metres[choice] : 0;
    return choice >= 0;
}

static bool parse_water(argument given, sim_water_desc *water) {
    static const char *const rules[SIM_WATER_LEVEL] = {"auto", "flat", "none"};
    const int choice = parse_choice(given, rules, SIM_WATER_LEVEL);
    water->rule = choice >= 0 ? (sim_water_rule)choice : SIM_WATER_LEVEL;
    const bool valid = choice >= 0 || parse_number(given, -9000, 9000, &water->level_m);
    *given.error = (sim_error){""};
    return valid || refuse(given, "auto, flat, none, or a level from -9000 to 9000 m");
}

static bool apply_choice(vw_options *self, option_id id, argument given) {
    int choice;
    if (id == OPTION_CAMERA) {
        choice = parse_choice(given, camera_names, CAMERA_COUNT);
        self->game.camera = (vw_camera_kind)choice;
    } else if (id == OPTION_QUALITY) {
        choice = parse_choice(given, quality_names, QUALITY_COUNT);
        self->quality = (vw_quality_level)choice;
    } else if (id == OPTION_SEASON) {
        static const char *const seasons[] = {"spring", "summer", "autumn", "winter"};
        choice = parse_choice(given, seasons, LENGTH_OF(seasons));
        self->season = (msts_season)choice;
    } else if (id == OPTION_THREADING) {
        choice = parse_choice(given, threading_names, LENGTH_OF(threading_names));
        self->threading = (hw_threading)choice;
    } else {
        const char *names[SIM_WEATHER_KIND_COUNT];
        for (sim_weather_kind kind = 0; kind < SIM_WEATHER_KIND_COUNT; kind++) {
            names[kind] = sim_weather_name(kind);
        }
        choice = parse_choice(given, names, SIM_WEATHER_KIND_COUNT);
        self->game.weather = (sim_weather_kind)choice;
    }
    return choice >= 0;
}

static void apply_flag(vw_options *self, option_id id) {
    self->world.reverse |= id == OPTION_REVERSE;
    self->game.rolling |= id == OPTION_ROLLING;
    self->game.fullscreen |= id == OPTION_FULLSCREEN;
    self->game.hud &= id != OPTION_NO_HUD;
    self->headless |= id == OPTION_HEADLESS;
    self->deterministic |= id == OPTION_DETERMINISTIC;
    if (id == OPTION_HELP || id == OPTION_VERSION) {
        self->action = id == OPTION_HELP ? ACTION_HELP : ACTION_VERSION;
    } else if ((id == OPTION_LIST || id == OPTION_CHECK) && self->action == ACTION_RIDE) {
        self->action = id == OPTION_LIST ? ACTION_LIST : ACTION_CHECK;
    }
}

static bool apply_value(vw_options *self, option_id id, argument given) {
    if (!*given.text) {
        return refuse(given, table[id].value);
    }
    switch (id) {
    case OPTION_TERRAIN:
        SIM_APPEND(self->terrain_paths, self->world.terrain_count, given.text);
        return true;
    case OPTION_HEIGHT_UNIT:
        return parse_height_unit(given, &self->world.height_unit_m);
    case OPTION_WATER:
        return parse_water(given, &self->world.water);
    case OPTION_TRACK:
        SIM_APPEND(self->track_paths, self->world.track_count, given.text);
        return true;
    case OPTION_SCENERY:
        if (strcmp(given.text, "none") == 0) {
            self->world.no_scenery = true;
        } else {
            SIM_APPEND(self->scenery_paths, self->world.scenery_count, given.text);
        }
        return !self->world.no_scenery || self->world.scenery_count == 0 ||
               SIM_FAIL(given.error,
                        "--scenery none and --scenery FILE disagree; give one of them");
    case OPTION_IMAGERY:
        SIM_APPEND(self->imagery_paths, self->world.imagery_count, given.text);
        return true;
    case OPTION_END:
        self->end = given.text;
        return true;
    case OPTION_FONT:
        SIM_APPEND(self->fonts, self->font_count, given.text);
        return true;
    case OPTION_LINE:
        self->world.line = given.text;
        return true;
    case OPTION_VIA:
        SIM_APPEND(self->vias, self->world.via_count, given.text);
        return true;
    case OPTION_FROM:
        self->world.from = given.text;
        return true;
    case OPTION_TO:
        self->world.to = given.text;
        return true;
    case OPTION_ROUTE:
        self->route = given.text;
        return true;
    case OPTION_PATH:
        self->path = given.text;
        return true;
    case OPTION_ACTIVITY:
        self->activity = given.text;
        return true;
    case OPTION_CONSIST:
        self->consist = given.text;
        return true;
    case OPTION_MAX_GRADE:
        return parse_number(given, 0.1, 100, &self->world.max_grade_percent);
    case OPTION_START:
        return parse_number(given, 0, 100000, &self->game.start_km);
    case OPTION_SPEED:
        return parse_number(given, GAME_MIN_SPEED, GAME_MAX_SPEED, &self->game.speed);
    case OPTION_TIME:
        return parse_time(given, &self->game.hour);
    case OPTION_SIZE:
        return parse_size(given, self);
    case OPTION_FRAMES:
        return parse_frames(given, &self->frames);
    case OPTION_CAMERA:
    case OPTION_WEATHER:
    case OPTION_SEASON:
    case OPTION_QUALITY:
    case OPTION_THREADING:
        return apply_choice(self, id, given);
    default:
        self->outputs[id] = given.text;
        return true;
    }
}

/* Whether two options go together. The first comes before the second in the table. */
static bool check_pair(int first, int second, sim_error *error) {
    const char *one = table[first].name, *other = table[second].name;
    const bool exits = second == OUTPUT_TRACK || second == OPTION_LIST || second == OPTION_CHECK;
    const bool station = first == OPTION_FROM || first == OPTION_TO || first == OPTION_VIA;
    if (exits && first < OUTPUT_TRACK) {
        return SIM_FAIL(error, "--%s needs a ride, but --%s exits before one; run them apart", one,
                        other);
    }
    if (exits && (first == OUTPUT_TRACK || first == OPTION_LIST)) {
        return SIM_FAIL(error, "--%s and --%s each exit when done; run them apart", other, one);
    }
    if (second == OPTION_PATH && station) {
        return SIM_FAIL(error, "--%s and --path each choose the way; give one of them", one);
    }
    const bool gis =
        first >= OPTION_TERRAIN && first < OPTION_LIST && !station && first != OPTION_REVERSE;
    return second != OPTION_ROUTE || !gis ||
           SIM_FAIL(error, "--%s is for a line from GIS files; a --route is ridden as it was made",
                    one);
}

static bool check_together(const bool given[OPTION_COUNT], sim_error *error) {
    for (int second = 0; second < OPTION_COUNT; second++) {
        for (int first = 0; given[second] && first < second; first++) {
            if (given[first] && !check_pair(first, second, error)) {
                return false;
            }
        }
        if (given[second] && !given[OPTION_ROUTE] && second > OPTION_ROUTE &&
            second <= OPTION_CHECK && second != OPTION_CONSIST) {
            return SIM_FAIL(error, "--%s needs a route; add --route", table[second].name);
        }
    }
    return true;
}

static bool settle(vw_options *self, const bool given[OPTION_COUNT], sim_error *error) {
    if (self->action < ACTION_HELP && !check_together(given, error)) {
        return false;
    }
    self->world.terrain_paths = self->terrain_paths;
    self->world.track_paths = self->track_paths;
    self->world.scenery_paths = self->scenery_paths;
    self->world.imagery_paths = self->imagery_paths;
    self->world.no_scenery |=
        given[OUTPUT_TRACK] && self->world.scenery_count == 0; /* it changes no figure */
    self->world.vias = self->vias;
    self->given.start = given[OPTION_START];
    self->given.time = given[OPTION_TIME];
    self->given.weather = given[OPTION_WEATHER];
    self->given.season = given[OPTION_SEASON];
    size_t run_outputs = 0;
    for (vw_output_kind kind = 0; kind < OUTPUT_TRACK; kind++) {
        run_outputs += given[kind];
    }
    if (self->outputs[OUTPUT_RECORD]) {
        self->headless = self->deterministic = true;
    }
    if (self->headless && self->frames == 0 && !self->end) {
        self->frames = self->outputs[OUTPUT_SCREENSHOT] && run_outputs == 1 ? 1 : HEADLESS_FRAMES;
    }
    return true;
}

static bool refuse_option(int code, char **argv, sim_error *error) {
    if (optopt >= FIRST_CODE) {
        const int id = optopt - FIRST_CODE;
        return code == ':' ? SIM_FAIL(error, "--%s needs a value: --%s %s", table[id].name,
                                      table[id].name, table[id].value)
                           : SIM_FAIL(error, "--%s takes no value", table[id].name);
    }
    return optopt ? SIM_FAIL(error, "unknown option '-%c'; --help lists the options", optopt)
                  : SIM_FAIL(error, "unknown or ambiguous option '%s'; --help lists the options",
                             argv[optind - 1]);
}

/* What is dropped on the program comes as its only argument. */
static bool may_be_route(const char *path) {
    struct stat status;
    const char *ending = strrchr(path, '.');
    return (ending && strcasecmp(ending, ".trk") == 0) ||
           (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

bool options_parse(vw_options *self, int argc, char **argv, sim_error *error) {
    *self = (vw_options){.game = {.camera = CAMERA_CHASE, .hour = 15.5, .speed = 1, .hud = true},
                         .season = MSTS_SUMMER,
                         .width = 1280,
                         .height = 720,
                         .quality = QUALITY_AUTO};
    bool given[OPTION_COUNT] = {false};
    struct option known[OPTION_COUNT + 1] = {{0}};
    for (int id = 0; id < OPTION_COUNT; id++) {
        known[id] =
            (struct option){table[id].name, table[id].value ? required_argument : no_argument, NULL,
                            FIRST_CODE + id};
    }
    for (int code; (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (code == ':' || code == '?') {
            return refuse_option(code, argv, error);
        }
        const option_id id = code == 'h' ? OPTION_HELP : (option_id)(code - FIRST_CODE);
        given[id] = true;
        if (!table[id].value) {
            apply_flag(self, id);
        } else if (!apply_value(self, id, (argument){table[id].name, optarg, error})) {
            return false;
        }
    }
    if (optind + 1 == argc && !self->route && may_be_route(argv[optind])) {
        self->route = argv[optind++];
        given[OPTION_ROUTE] = true;
    }
    if (optind < argc) {
        return SIM_FAIL(error, "unexpected '%s'; name files with --terrain, --track or --route",
                        argv[optind]);
    }
    return settle(self, given, error);
}

bool options_take_drop(vw_options *self) {
    if (!self->dropped) {
        return false;
    }
    free(self->taken);
    self->route = self->taken = self->dropped;
    self->dropped = NULL;
    self->path = self->activity = self->consist = self->end = NULL;
    self->world = (sim_world_desc){0};
    self->game.start_km = 0;
    self->game.end = (vw_goal){0};
    self->given.start = false;
    return true;
}

void options_free(vw_options *self) {
    free(self->taken);
    free(self->dropped);
    free(self->imagery_paths);
    free(self->scenery_paths);
    free(self->fonts);
    free(self->vias);
    free(self->track_paths);
    free(self->terrain_paths);
}
