/* Small input files for the simulation's tests, and shorthand for opening them.
 *
 * Places are given in metres east and north of a point in the Alps. */
#pragma once

#include "sim/geo/frame.h"
#include "sim/ground.h"

#include <check.h>
#include <string.h>

#define NO_DATA (-1234.0)

#define ASSERT_NEAR(value, expected, tolerance) ck_assert_double_eq_tol(value, expected, tolerance)
#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" lacks \"%s\"", text, part)

/** Moves the test into an empty folder, which is removed when it exits. The writers call it. */
void enter_scratch_folder(void);

sim_lon_lat place(double east_m, double north_m);

void write_text(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

void cut_in_half(const char *path);

typedef double height_fn(double east_m, double north_m);

typedef struct raster_desc {
    height_fn *height;
    double west_m, south_m, east_m, north_m; /* all zero: 3 km each way */
    double pixel_m;                          /* 0: 50 m */
} raster_desc;

/** A GeoTIFF in longitude and latitude. */
void write_raster(const char *path, raster_desc desc);

typedef void color_fn(double east_m, double north_m, double rgb[3]);

/** An 8-bit RGB GeoTIFF that reaches `half_m` each way. */
void write_picture(const char *path, color_fn *color, double half_m, double pixel_m);

/** As gdal_translate and gdalwarp, with their arguments. */
void translate(const char *to, const char *from, const char *arguments);
void warp(const char *to, const char *from, const char *arguments);

/** A line or, with one pair of coordinates, a point. */
typedef struct feature {
    const char *metres;     /* "east north east north ..." */
    const char *properties; /* the inside of a JSON object, or NULL */
} feature;

void write_features(const char *path, const feature *features, size_t count);

#define WRITE_GEOJSON(path, ...)                                                                   \
    write_features(path, (feature[]){__VA_ARGS__},                                                 \
                   sizeof((feature[]){__VA_ARGS__}) / sizeof(feature))
#define LINE(metres) ((feature){metres, NULL})
#define TAGGED(metres, properties) ((feature){metres, properties})
#define STATION(metres, name) ((feature){metres, "\"name\": \"" name "\""})

#define TEXTS(list, count, ...)                                                                    \
    .list = (const char *[]){__VA_ARGS__},                                                         \
    .count = sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)
#define TERRAIN(...) TEXTS(terrain_paths, terrain_count, __VA_ARGS__)
#define TRACK(...) TEXTS(track_paths, track_count, __VA_ARGS__)
#define SCENERY(...) TEXTS(scenery_paths, scenery_count, __VA_ARGS__)
#define IMAGERY(...) TEXTS(imagery_paths, imagery_count, __VA_ARGS__)
#define VIA(...) TEXTS(vias, via_count, __VA_ARGS__)

/** Fails the test if the world does not open. It is closed when the test exits. */
const sim_world *open_world(sim_world_desc desc);

const sim_track *open_track(sim_world_desc desc);

/** A line 4 km long from west to east, over this ground. */
const sim_world *open_line_over(height_fn *height, double max_grade_percent);

/** Fails the test unless opening fails with one line that contains `words`. */
void assert_refused(sim_world_desc desc, const char *words);

/** Fails the test unless one of the world's notices contains `words`. */
void assert_noted(const sim_world *world, const char *words);

double tightest_radius_m(const sim_track *track);

/** The height of the finished ground at a point of the world's frame. */
double ground_at(sim_ground *ground, double x, double z);

double steepest_grade(const sim_track *track);

double structure_length_m(const sim_track *track, sim_structure structure);
