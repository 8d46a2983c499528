/* Runs headway-viewer as a user would, in a scratch folder that holds line.geojson and hill.tif. */
#pragma once

#include "tests/sim/fixtures.h"

#include <jansson.h>

/** The start of a command that draws the short line, small and on flat ground. */
#define SMALL_RIDE "headway-viewer --track line.geojson --quality low --size 96x54 "

/** Runs a shell script, and returns its exit status. */
int run_script(const char *script);

/** What the last script wrote to either stream. */
const char *script_output(void);

#define ASSERT_SUCCEEDS(script) ck_assert_msg(run_script(script) == 0, "%s", script_output())

/** The member of a JSON file at a path such as "content.loaded". Fails the test if it is absent. */
const json_t *json_at(const char *file, const char *path);

double json_number_at(const char *file, const char *path);

#define ASSERT_JSON_TEXT(file, path, text)                                                         \
    ck_assert_pstr_eq(json_string_value(json_at(file, path)), text)

typedef bool pixel_test(const uint8_t *rgb);
typedef enum part { TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT, WHOLE } part;

/** The share of the pixels in one quarter of a picture, or in all of it, that pass a test. */
double share_of(const char *path, part where, pixel_test *test);
