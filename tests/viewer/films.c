/* Films, through the real ffmpeg. */
#include "tests/support/suite.h"
#include "tests/viewer/program.h"

#include <stdlib.h>

/* The mean of the sky's corner, so that compression does not count. */
#define SKY_OF(input, filter)                                                                      \
    "ffmpeg -v error -i " input " -vf " filter "format=rgb24,crop=16:8:70:2,scale=1:1:flags=area " \
    "-frames:v 1 -f rawvideo - | od -An -tu1"

static void read_color(const char *script, long rgb[3]) {
    ASSERT_SUCCEEDS(script);
    char *at = (char *)script_output();
    for (int i = 0; i < 3; i++) {
        rgb[i] = strtol(at, &at, 10);
    }
}

START_TEST(a_film_is_written_and_tagged_as_bt709) {
    ASSERT_SUCCEEDS(SMALL_RIDE
                    "--no-hud --frames 1 --record f.mp4 --screenshot f.png 2>/dev/null &&"
                    "ffprobe -v error -of csv=p=0 -show_entries "
                    "stream=color_space,color_primaries,color_transfer f.mp4");
    ck_assert_str_eq(script_output(), "bt709,bt709,bt709\n");
    long drawn[3], played[3];
    read_color(SKY_OF("f.png", ""), drawn);
    read_color(SKY_OF("f.mp4", "scale=in_color_matrix=bt709:flags=accurate_rnd+full_chroma_int,"),
               played);
    ck_assert_int_gt(drawn[2], drawn[0] + 50);
    for (int i = 0; i < 3; i++) {
        ck_assert_int_le(labs(played[i] - drawn[i]), 2);
    }
}

START_TEST(a_clip_runs_at_line_speed_to_a_km_or_stops_at_a_station) {
    ASSERT_SUCCEEDS(SMALL_RIDE "--rolling --start 0.3 --end 0.33 --record f.mp4 --stats s.json");
    ASSERT_CONTAINS(script_output(), "100%");
    ASSERT_NEAR(json_number_at("s.json", "train.km"), 0.33, 0.002);
    ck_assert_double_gt(json_number_at("s.json", "train.speed_mps"), 20);
    ck_assert_double_lt(json_number_at("s.json", "frames"), 45);
    ASSERT_SUCCEEDS(
        SMALL_RIDE
        "--rolling --start 0.7 --end east --speed 100 --headless --deterministic --stats s.json");
    ASSERT_NEAR(json_number_at("s.json", "train.km"), 1.1, 0.002);
    ck_assert_double_eq(json_number_at("s.json", "train.speed_mps"), 0);
}

SUITE(TEST(a_film_is_written_and_tagged_as_bt709),
      TEST(a_clip_runs_at_line_speed_to_a_km_or_stops_at_a_station))
