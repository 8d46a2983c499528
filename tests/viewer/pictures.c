/* What the viewer draws, headless, through the real GL driver. */
#include "tests/support/suite.h"
#include "tests/viewer/program.h"

#define SHOT SMALL_RIDE "--terrain hill.tif --headless --deterministic --no-hud --start 0.3 "

static bool is_sky(const uint8_t *rgb) {
    return rgb[2] > 150 && rgb[2] > rgb[1] && rgb[1] > rgb[0];
}

static bool is_green(const uint8_t *rgb) {
    return rgb[1] > rgb[0] && rgb[1] > rgb[2];
}

static bool is_train_red(const uint8_t *rgb) {
    return rgb[0] > 2 * rgb[1] && rgb[0] > 2 * rgb[2];
}

static bool is_nearly_black(const uint8_t *rgb) {
    return rgb[1] < 36;
}

START_TEST(one_core_runs_inline_and_draws_the_same_bytes) {
    ASSERT_SUCCEEDS(SHOT "--frames 8 --speed 30 --threading threaded --screenshot many.png &&\n"
                         "core=$(taskset -cp $$ | sed 's/.*[ ,-]//') &&\n"
                         "env -u HEADWAY_THREADING taskset -c $core " SHOT
                         "--frames 8 --speed 30 --screenshot one.png --stats s.json &&\n"
                         "cmp many.png one.png");
    ASSERT_JSON_TEXT("s.json", "threading", "inline");
    ck_assert_double_gt(json_number_at("s.json", "train.speed_mps"), 1);

    /* The train heads east, so the peak to its north is on the left. */
    ck_assert_double_gt(share_of("one.png", TOP_RIGHT, is_sky),
                        share_of("one.png", TOP_LEFT, is_sky) + 0.1);
    ck_assert_double_gt(share_of("one.png", BOTTOM_LEFT, is_green), 0.5);
    ck_assert_double_gt(share_of("one.png", WHOLE, is_train_red), 0.001);
}

/* A shader that did not compile would be logged. */
START_TEST(high_quality_draws_without_complaint) {
    ASSERT_SUCCEEDS(SMALL_RIDE "--headless --quality high --weather fog --screenshot high.png");
    ck_assert_pstr_eq(strstr(script_output(), "headway:"), NULL);
    ck_assert_double_gt(share_of("high.png", BOTTOM_LEFT, is_green), 0.3);
}

/* Far trees are slivers, which multisampling shades at points outside them. */
START_TEST(a_multisampled_forest_has_no_dark_specks) {
    ASSERT_SUCCEEDS("headway-viewer --headless --deterministic --no-hud --quality high "
                    "--size 128x72 --camera overview --start 5 --screenshot forest.png");
    ck_assert_double_gt(share_of("forest.png", TOP_LEFT, is_green), 0.5);
    ck_assert_double_eq(share_of("forest.png", WHOLE, is_nearly_black), 0);
}

SUITE(TEST(a_multisampled_forest_has_no_dark_specks),
      TEST(one_core_runs_inline_and_draws_the_same_bytes),
      TEST(high_quality_draws_without_complaint))
