/* What the viewer draws of a map and of imagery. The train heads east, with north on its left. */
#include "tests/support/suite.h"
#include "tests/viewer/program.h"

#include <stdlib.h>

#define SHOT                                                                                       \
    "headway-viewer --track line.geojson --terrain hill.tif --quality low --size 200x112 "         \
    "--headless --deterministic --no-hud --start 0.3 "

static bool is_magenta(const uint8_t *rgb) {
    return rgb[0] > 1.5 * rgb[1] && rgb[2] > 1.5 * rgb[1];
}

static bool is_water(const uint8_t *rgb) {
    return rgb[2] > rgb[0] + 25 && rgb[2] > rgb[1];
}

static bool is_asphalt(const uint8_t *rgb) {
    return abs(rgb[0] - rgb[2]) < 14 && abs(rgb[1] - rgb[2]) < 14 && rgb[1] > 70 && rgb[1] < 150;
}

static bool is_lamplight(const uint8_t *rgb) {
    return rgb[0] > 150 && rgb[1] > 120 && rgb[2] < rgb[1];
}

static bool is_dark(const uint8_t *rgb) {
    return rgb[1] < 70 && rgb[2] >= rgb[1];
}

/* A tall building on the left, a lake on the right, and a road across the line. */
static void write_map(void) {
    ASSERT_SUCCEEDS("true");
    WRITE_GEOJSON("map.geojson",
                  TAGGED("-200 30 -160 30 -160 90 -200 90 -200 30",
                         "\"building\": \"yes\", \"height\": 60, \"building:colour\": \"#ff00ff\", "
                         "\"osm_id\": 1"),
                  TAGGED("-260 -25 100 -25 100 -300 -260 -300 -260 -25", "\"natural\": \"water\""),
                  TAGGED("-270 -20 -270 200", "\"highway\": \"primary\", \"width\": 14"));
}

START_TEST(what_is_mapped_is_drawn_and_counted_and_credited) {
    write_map();
    ASSERT_SUCCEEDS(
        SHOT "--camera cab --screenshot bare.png &&" SHOT
             "--camera cab --scenery map.geojson --frames 1 --screenshot map.png --stats s.json");
    ck_assert_pstr_eq(strstr(script_output(), "headway:"), NULL);
    ck_assert_double_gt(share_of("map.png", TOP_LEFT, is_magenta), 0.1);
    ck_assert_double_eq(share_of("map.png", TOP_RIGHT, is_magenta), 0);
    const char *const kept[] = {"scenery.buildings", "scenery.roads", "scenery.water",
                                "scenery.land", "scenery.tracks"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        ck_assert_double_eq(json_number_at("s.json", kept[i]), i < 3);
    }
    ASSERT_SUCCEEDS(SHOT "--screenshot bare.png &&" SHOT
                         "--scenery map.geojson --screenshot map.png");
    const struct {
        part where;
        pixel_test *test;
        double more;
    } signs[] = {
        {TOP_RIGHT, is_water, 0.02}, {WHOLE, is_asphalt, 0.004}, {BOTTOM_RIGHT, is_dark, 0.03}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        ck_assert_double_gt(share_of("map.png", signs[i].where, signs[i].test),
                            share_of("bare.png", signs[i].where, signs[i].test) + signs[i].more);
    }
}

START_TEST(a_lone_building_among_blank_cells_is_drawn) {
    ASSERT_SUCCEEDS("true");
    WRITE_GEOJSON(
        "map.geojson",
        TAGGED("300 30 400 30 400 200 300 200 300 30",
               "\"building\": \"yes\", \"height\": 200, \"building:colour\": \"#ff00ff\""));
    ASSERT_SUCCEEDS(SHOT "--camera cab --scenery map.geojson --screenshot map.png");
    ck_assert_double_gt(share_of("map.png", TOP_LEFT, is_magenta), 0.02);
}

START_TEST(windows_are_lit_at_night_in_either_quality) {
    write_map();
    setenv("QUALITY", _i ? "high" : "low", 1);
    ASSERT_SUCCEEDS(SHOT "--quality $QUALITY --weather fog --camera cab --time 23:00 "
                         "--scenery map.geojson --screenshot night.png");
    ck_assert_pstr_eq(strstr(script_output(), "headway:"), NULL);
    ck_assert_double_gt(share_of("night.png", TOP_LEFT, is_lamplight),
                        share_of("night.png", TOP_RIGHT, is_lamplight) + 0.004);
}

START_TEST(a_map_gives_the_same_picture_on_one_core) {
    write_map();
    ASSERT_SUCCEEDS(
        SHOT "--scenery map.geojson --frames 4 --threading threaded --screenshot many.png &&\n"
             "core=$(taskset -cp $$ | sed 's/.*[ ,-]//') && taskset -c $core " SHOT
             "--scenery map.geojson --frames 4 --threading inline --screenshot one.png && cmp "
             "many.png one.png");
}

static void magenta_to_the_north(double east_m, double north_m, double rgb[3]) {
    (void)east_m;
    rgb[0] = rgb[2] = north_m > 0 ? 200 : 0;
    rgb[1] = 0;
}

START_TEST(imagery_is_draped_where_it_is_not_blank) {
    ASSERT_SUCCEEDS("true");
    write_picture("photo.tif", magenta_to_the_north, 1000, 4);
    ASSERT_SUCCEEDS(SHOT "--camera cab --imagery photo.tif --screenshot draped.png");
    ck_assert_double_gt(share_of("draped.png", BOTTOM_LEFT, is_magenta), 0.15);
    ck_assert_double_eq(share_of("draped.png", BOTTOM_RIGHT, is_magenta), 0);
}

SUITE(TEST(what_is_mapped_is_drawn_and_counted_and_credited),
      TEST(a_lone_building_among_blank_cells_is_drawn),
      TEST_EACH(windows_are_lit_at_night_in_either_quality, 2),
      TEST(a_map_gives_the_same_picture_on_one_core), TEST(imagery_is_draped_where_it_is_not_blank))
