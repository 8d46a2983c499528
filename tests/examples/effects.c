/* The example `effects`, by its pixels. */
#include "tests/examples/stage.h"

#include <stdio.h>

enum { R = 16, G = 8, B = 0, GREEN_CUBE_X = 215, CUBE_Y = 112 };

static const char SHADER_FILE[] = "effects_test.glsl";

static int level(int x, int y, int channel) {
    return (int)(pixel(x, y) >> channel & 0xff);
}

static void check_picture(void) {
    shoot(NULL);
    ck_assert_int_gt(level(240, 8, B), level(240, 8, R) + 80);     /* the sky */
    ck_assert_int_gt(level(160, 104, B), level(160, 104, R) + 80); /* and its mirror image */
    ck_assert_int_gt(level(184, 160, G), level(136, 160, G) + 40); /* two squares of the floor */
    ck_assert_int_gt(level(136, 160, G), level(184, 135, G) + 40); /* a dark one, in shadow */
    ck_assert_int_gt(level(184, 160, G), level(300, 195, G));      /* the darkened corner */

    int mixed = 0; /* pixels of the red cube's lower edge that are partly the grey floor */
    for (int x = 78; x < 114; x++) {
        for (int y = 126; y < 141; y++) {
            mixed += level(x, y, G) > 50 && level(x, y, R) > level(x, y, G) + 10;
        }
    }
    ck_assert_int_gt(mixed, 10);
}

START_TEST(the_picture_has_a_sky_a_floor_shadows_and_smooth_edges) {
    ck_assert_int_eq(stage_play((const char *[]){"effects", NULL}, check_picture), 0);
}

static bool is_highlighted_after_click(double x, double y) {
    stage_click(x, y);
    shoot(NULL);
    return level(GREEN_CUBE_X, CUBE_Y, R) > 180;
}

static void check_picking(void) {
    ck_assert(!is_highlighted_after_click(94, CUBE_Y));
    ck_assert_int_gt(level(94, CUBE_Y, G), 80);
    ck_assert(is_highlighted_after_click(GREEN_CUBE_X, 90));
    ck_assert_int_lt(level(94, CUBE_Y, G), 40);
    ck_assert(!is_highlighted_after_click(GREEN_CUBE_X, 78));
}

START_TEST(a_click_picks_what_is_under_it) {
    stage_play((const char *[]){"effects", NULL}, check_picking);
}

static void save_shader(const char *text) {
    FILE *file = fopen(SHADER_FILE, "wb");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    hw_engine_run_frames(studio.engine, 3);
    shoot(NULL);
}

static void check_reloading(void) {
    check_picture();
    save_shader("out vec4 pixel; void main() { pixel = vec4(0, 1, 0, 1); }");
    ASSERT_PIXEL(160, 150, GREEN);
    ck_assert_uint_eq(count_pixels(0xff00ff), 0);
    save_shader("out vec4 pixel; void main() { pixel = misspelt; }");
    studio_expect_message("misspelt");
    ASSERT_PIXEL(160, 150, GREEN);
    ck_assert_uint_gt(count_pixels(0xff00ff), 0); /* the message */
    save_shader("out vec4 pixel; void main() { pixel = vec4(0, 0, 1, 1); }");
    ASSERT_PIXEL(160, 150, BLUE);
    ck_assert_uint_eq(count_pixels(0xff00ff), 0);
}

START_TEST(a_saved_shader_takes_over_unless_it_is_wrong) {
    remove(SHADER_FILE);
    stage_play((const char *[]){"effects", SHADER_FILE, NULL}, check_reloading);
    remove(SHADER_FILE);
}

SUITE(TEST(the_picture_has_a_sky_a_floor_shadows_and_smooth_edges),
      TEST(a_click_picks_what_is_under_it), TEST(a_saved_shader_takes_over_unless_it_is_wrong))
