/* The viewer in a real window, driven by xdotool. Its title says when a key has had its effect. */
#include "tests/msts/sample.h"
#include "tests/support/suite.h"
#include "tests/viewer/program.h"

#include <stb_image.h>

#define OPEN_WINDOW                                                                                \
    "set -e\n" SMALL_RIDE "--stats s.json --screenshot last.png &\n"                               \
    "viewer=$!\n"                                                                                  \
    "trap 'kill $viewer 2>/dev/null || true' EXIT\n"                                               \
    "await() { until xdotool search --name \"$1\"; do kill -0 $viewer; done; }\n"                  \
    "window=$(await 'chase camera')\n"                                                             \
    "xdotool windowfocus --sync $window\n"

START_TEST(keys_resizing_and_closing_reach_the_viewer) {
    ASSERT_SUCCEEDS(OPEN_WINDOW "xdotool windowsize --sync $window 200 120 key Up v 1 space\n"
                                "await 'cab camera, rain, paused'\n"
                                "close_window $window\n"
                                "wait $viewer");
    ASSERT_JSON_TEXT("s.json", "camera", "cab");
    ck_assert(json_is_true(json_at("s.json", "train.manual")));
    int width, height, channels;
    ck_assert(stbi_info("last.png", &width, &height, &channels));
    ck_assert_int_eq(width, 200);
    ck_assert_int_eq(height, 120);
}

START_TEST(a_click_takes_off_and_escape_quits) {
    ASSERT_SUCCEEDS(OPEN_WINDOW "xdotool mousemove --window $window 48 45 click 1\n"
                                "await 'free camera'\n"
                                "xdotool key Escape\n"
                                "wait $viewer");
    ASSERT_JSON_TEXT("s.json", "camera", "free");
}

START_TEST(a_route_that_is_dropped_on_the_window_is_ridden) {
    enter_scratch_folder();
    write_sample(UTF16_TEXT, 1);
    ASSERT_SUCCEEDS(OPEN_WINDOW "xdotool key 1\n"
                                "await 'cab camera'\n"
                                "drop_file $window file://$PWD/" ROUTE "\n"
                                "close_window $(await 'chase camera')\n"
                                "wait $viewer");
    ASSERT_JSON_TEXT("s.json", "name", "Sämple \"line\"");
}

SUITE(TEST(keys_resizing_and_closing_reach_the_viewer), TEST(a_click_takes_off_and_escape_quits),
      TEST(a_route_that_is_dropped_on_the_window_is_ridden))
