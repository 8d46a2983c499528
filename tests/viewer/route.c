/* The viewer on the tests' own Open Rails route, whose things each have a colour of their own. */
#include "tests/msts/sample.h"
#include "tests/support/suite.h"
#include "tests/viewer/program.h"

#include <stdio.h>

#define SHOT                                                                                       \
    "headway-viewer " ROUTE                                                                        \
    " --quality low --size 200x112 --headless --deterministic --no-hud --time 12:00 "

/* Whether a pixel has much of the channels that a colour has, and little of the others. */
static bool is_like(const uint8_t *rgb, uint32_t color) {
    int least = 255, most = 0;
    for (int i = 0; i < 3; i++) {
        const bool wanted = color >> (24 - 8 * i) & 0xff;
        least = wanted && rgb[i] < least ? rgb[i] : least;
        most = !wanted && rgb[i] > most ? rgb[i] : most;
    }
    return least > 60 && least > 2 * most;
}

#define LIKE(name, color)                                                                          \
    static bool name(const uint8_t *rgb) {                                                         \
        return is_like(rgb, color);                                                                \
    }
LIKE(is_grass, GREEN)
LIKE(is_locomotive, BLUE)
LIKE(is_van, CYAN)
LIKE(is_crate, MAGENTA)
LIKE(is_wall_top, YELLOW)

static void write_route(encoding how) {
    ASSERT_SUCCEEDS("true");
    write_sample(how, 1);
}

START_TEST(every_encoding_gives_the_same_picture) {
    write_route(0);
    ASSERT_SUCCEEDS(SHOT "--consist 'local & goods' --start 0.1 --screenshot first.png");
    ck_assert_pstr_eq(strstr(script_output(), "headway:"), NULL);
    ck_assert_double_gt(share_of("first.png", BOTTOM_LEFT, is_grass), 0.5);
    pixel_test *const things[] = {is_locomotive, is_van, is_crate, is_wall_top};
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        ck_assert_msg(share_of("first.png", WHOLE, things[i]) > 0, "thing %zu is not drawn", i);
    }
    for (encoding how = 1; how < ENCODINGS; how++) {
        write_sample(how, 1);
        ASSERT_SUCCEEDS(SHOT "--consist 'local & goods' --start 0.1 --screenshot next.png && cmp "
                             "first.png next.png");
    }
}

/* The house stands to the east of a line that runs north. */
START_TEST(the_world_is_not_mirrored_and_follows_the_season) {
    write_route(BINARY);
    ASSERT_SUCCEEDS(SHOT "--consist 'local & goods' --screenshot summer.png &&" SHOT
                         "--activity early --screenshot winter.png");
    ck_assert_double_gt(share_of("summer.png", TOP_RIGHT, is_wall_top),
                        share_of("summer.png", TOP_LEFT, is_wall_top) + 0.001);
    ck_assert_double_eq(share_of("winter.png", BOTTOM_LEFT, is_grass), 0);
}

START_TEST(bad_content_costs_a_warning_and_fails_the_check) {
    write_route(BINARY);
    cut_file(ROUTE "/Textures/Wall.ace", 30);
    ASSERT_SUCCEEDS(SHOT "--screenshot shot.png 2>&1 | grep -c Wall.ace");
    ck_assert_str_eq(script_output(), "1\n");
    ck_assert_double_gt(share_of("shot.png", BOTTOM_LEFT, is_grass), 0.5);
    ck_assert_int_eq(run_script("headway-viewer --route " ROUTE " --check"), 1);
    ASSERT_CONTAINS(script_output(), "Wall.ace");
    ck_assert_int_eq(remove(ROUTE "/sample.TDB"), 0);
    ck_assert_int_eq(run_script(SHOT), 1);
    ASSERT_CONTAINS(script_output(), ".tdb");
}

START_TEST(a_route_is_listed_and_exported_and_lends_its_train) {
    write_route(BINARY);
    ASSERT_SUCCEEDS("headway-viewer --route " ROUTE "/Sample.trk --list");
    const char *const names[] = {"shunt", "Local & Goods", "Early", "Gamma"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ASSERT_CONTAINS(script_output(), names[i]);
    }
    ASSERT_SUCCEEDS(
        "headway-viewer --route " ROUTE
        " --path MAIN.pat --export-track /dev/stdout 2>/dev/null | tail -n 1 | cut -d, -f1,5");
    ASSERT_CONTAINS(script_output(), "1.580");
    ASSERT_SUCCEEDS(
        SMALL_RIDE
        "--size 200x112 --headless --consist trains/consists/Local*.con --screenshot lent.png");
    ck_assert_double_gt(share_of("lent.png", WHOLE, is_van), 0);
}

SUITE(TEST(every_encoding_gives_the_same_picture),
      TEST(the_world_is_not_mirrored_and_follows_the_season),
      TEST(bad_content_costs_a_warning_and_fails_the_check),
      TEST(a_route_is_listed_and_exported_and_lends_its_train))
