/* The viewer's options, outputs and signals. */
#include "tests/support/suite.h"
#include "tests/viewer/program.h"

#include <stdlib.h>

static const struct {
    const char *command, *words;
} refusals[] = {
    {"headway-viewer --colour", "'--colour'"},
    {"headway-viewer --track", "--track needs a value"},
    {"headway-viewer line.geojson", "--terrain, --track or --route"},
    {"headway-viewer --camera drone", "cab, chase, trackside, overview, free or director"},
    {"headway-viewer --size 640x0", "--size '640x0'"},
    {"headway-viewer --time 24:10", "--time '24:10'"},
    {"headway-viewer --water deep", "auto, flat, none, or a level"},
    {"headway-viewer --height-unit ft", "add --terrain"},
    {"headway-viewer --speed nan", "--speed 'nan'"},
    {"headway-viewer --frames -3", "--frames '-3'"},
    {"headway-viewer --track absent.gpx", "absent.gpx"},
    {"headway-viewer --list --stats s.json", "run them apart"},
    {SMALL_RIDE "--start 5", "only 1.2 km"},
    {SMALL_RIDE "--end 5", "only 1.2 km"},
    {SMALL_RIDE "--end Eats", "did you mean \"East\""},
    {SMALL_RIDE "--start 0.8 --end West", "not beyond the start"},
    {SMALL_RIDE "--scenery none --scenery line.geojson", "disagree"},
    {SMALL_RIDE "--stats absent/s.json", "absent/s.json: No such file"},
    {SMALL_RIDE "--screenshot /dev/full", "/dev/full: No space"},
    {SMALL_RIDE "--csv same --trace ./same", "two outputs"},
    {SMALL_RIDE "--export-track line.geojson", "is an input"},
    {SMALL_RIDE "--record film.txt", ".mp4"},
    {"env -u DISPLAY -u WAYLAND_DISPLAY " SMALL_RIDE, "--headless"},
};

START_TEST(bad_input_gets_one_line_and_a_failure) {
    ck_assert_int_ne(run_script(refusals[_i].command), 0);
    ASSERT_CONTAINS(script_output(), refusals[_i].words);
    const char *account_end = strstr(script_output(), "it is level, at 1 m\n");
    const char *message = account_end ? strchr(account_end, '\n') + 1 : script_output();
    ck_assert_str_eq(strchr(message, '\n'), "\n");
    ASSERT_SUCCEEDS("ls -A");
    ck_assert_str_eq(script_output(), "hill.tif\nline.geojson\nscript\n");
}

START_TEST(listing_and_exporting_need_no_display) {
    ASSERT_SUCCEEDS("unset DISPLAY; headway-viewer --track line.geojson --list");
    ck_assert_str_eq(script_output(), "East\nWest\n");
    ASSERT_SUCCEEDS("unset DISPLAY; echo before >log\n" SMALL_RIDE
                    "--export-track /dev/stdout >>log 2>/dev/null && head -n 2 log");
    ck_assert_str_eq(script_output(), "before\nkm,lon,lat,ground_m,rail_m,structure\n");
}

START_TEST(the_account_of_the_railway_goes_to_standard_error) {
    ASSERT_SUCCEEDS("true");
    WRITE_GEOJSON("tunnels.geojson", LINE("0 0 1000 0"),
                  TAGGED("1000 0 1200 0", "\"tunnel\": \"yes\""), LINE("1200 0 2000 0"),
                  TAGGED("2000 0 2500 0", "\"tunnel\": \"yes\""), LINE("2500 0 3000 0"),
                  STATION("100 0", "West"), STATION("2900 0", "East"));
    ASSERT_SUCCEEDS("headway-viewer --track tunnels.geojson --export-track /dev/stdout >/dev/null");
    ASSERT_CONTAINS(script_output(), "3.0 km long, with 2 stations (West to East) and 0 reversals");
    ASSERT_CONTAINS(script_output(), "2 tunnels, 0.7 km in all, 0 guessed from the ground; "
                                     "longest:");
    ASSERT_CONTAINS(script_output(), "at km 2.0 to 2.5, 0.20 km at km 1.0 to 1.2");
    WRITE_GEOJSON("climb.geojson", LINE("-2500 -2000 -2500 2000"));
    ASSERT_SUCCEEDS("headway-viewer --terrain hill.tif --track climb.geojson --export-track t.csv");
    ASSERT_CONTAINS(script_output(),
                    "between 461 m and 541 m, highest at km 4.0; its steepest grade is 2.0%");
}

START_TEST(a_write_that_fails_leaves_the_old_file) {
    ck_assert_int_ne(
        run_script("echo old >out.csv; ulimit -f 1\n" SMALL_RIDE "--export-track out.csv"), 0);
    ASSERT_SUCCEEDS("cat out.csv*");
    ck_assert_str_eq(script_output(), "old\n");
}

/* Sanitizers cannot start under a limit on memory. */
START_TEST(running_out_of_memory_leaves_the_old_file) {
    if (run_script("ulimit -d 120000; headway-viewer --version") != 0) {
        return;
    }
    WRITE_GEOJSON("long.geojson", LINE("0 0 0 -4900000"));
    ck_assert_int_eq(run_script("echo old >out.csv; ulimit -d 120000\nheadway-viewer --terrain "
                                "hill.tif --track long.geojson --export-track out.csv"),
                     1);
    ASSERT_CONTAINS(script_output(), "headway-viewer: out of memory");
    ASSERT_SUCCEEDS("cat out.csv*");
    ck_assert_str_eq(script_output(), "old\n");
}

START_TEST(a_run_writes_its_stats_rows_and_trace) {
    ASSERT_SUCCEEDS(SMALL_RIDE "--headless --frames 5 --threading threaded --stats s.json "
                               "--csv rows.csv --trace t.json\n"
                               "test $(wc -l <rows.csv) -gt 5 && grep -q 'info display' t.json");
    ASSERT_JSON_TEXT("s.json", "threading", "threaded");
    ASSERT_JSON_TEXT("s.json", "name", "A \"B\" \\ Zürich");
    ck_assert(json_is_string(json_at("s.json", "renderer")));
    ck_assert_double_eq(json_number_at("s.json", "frames"), 5);
    ck_assert_double_eq(json_number_at("s.json", "content.failed"), 0);
    const char *const positive[] = {"fps",          "frame_ms.p50",   "frame_ms.p99",
                                    "frame_ms.max", "content.loaded", "content.peak_bytes"};
    for (size_t i = 0; i < COUNT_OF(positive); i++) {
        ck_assert_double_gt(json_number_at("s.json", positive[i]), 0);
    }
    ck_assert(json_is_array(json_at("t.json", "traceEvents")));
}

/* A byte of the trace, read from a pipe, shows that the run has begun. */
START_TEST(a_signal_ends_the_run_with_its_stats) {
    setenv("SIGNAL", _i ? "TERM" : "INT", 1);
    ASSERT_SUCCEEDS("mkfifo trace\n" SMALL_RIDE
                    "--headless --frames 999999999 --stats s.json --trace trace &\n"
                    "{ head -c 1; kill -$SIGNAL $!; cat; } <trace >/dev/null; wait $!");
    ck_assert_double_lt(json_number_at("s.json", "frames"), 999999999);
}

/* The stand-in for ffmpeg copies its input to the file that its last argument names. */
#define WITH_FFMPEG(ending)                                                                        \
    "echo '#!/bin/sh\nfor last; do :; done; cat >\"${last#file:}\"; " ending "' >ffmpeg\n"         \
    "chmod +x ffmpeg; echo old >'$(x) y.mp4'; PATH=$PWD:$PATH\n" SMALL_RIDE                        \
    "--frames 3 --record '$(x) y.mp4'"

START_TEST(recording_pipes_every_frame_to_ffmpeg) {
    ASSERT_SUCCEEDS(WITH_FFMPEG("exit 0") " && test $(wc -c <'$(x) y.mp4') = $((3 * 96 * 54 * 4))");
    ASSERT_CONTAINS(script_output(), "100%");
}

START_TEST(a_failed_recording_leaves_the_old_film) {
    ck_assert_int_ne(run_script(WITH_FFMPEG("exit 1")), 0);
    ASSERT_CONTAINS(script_output(), "ffmpeg failed");
    ASSERT_SUCCEEDS("cat *.mp4*");
    ck_assert_str_eq(script_output(), "old\n");
}

/* The pictures are the same only if each name is drawn in its English form. */
START_TEST(a_name_that_cannot_be_drawn_is_shown_in_english_or_romanised) {
    ASSERT_SUCCEEDS("true");
    WRITE_GEOJSON("plain.geojson", TAGGED("0 0 900 0", "\"name\": \"Hill\""),
                  STATION("600 0", "Port"));
    WRITE_GEOJSON("other.geojson", TAGGED("0 0 900 0", "\"name\": \"山\", \"name:en\": \"Hill\""),
                  TAGGED("600 0", "\"name\": \"ميناء\", \"name:en\": \"Port\""),
                  STATION("900 0", "さくら"));
    ASSERT_SUCCEEDS("for f in plain other; do headway-viewer --track $f.geojson --quality low "
                    "--size 240x100 --headless --deterministic --screenshot $f.png; done\n"
                    "cmp plain.png other.png");
    ASSERT_CONTAINS(script_output(), "as \"Sakura\"; give them a name:en, or add --font");
    ck_assert_int_eq(run_script(SMALL_RIDE "--headless --font line.geojson"), 1);
    ASSERT_CONTAINS(script_output(), "line.geojson: --font needs");
}

SUITE(TEST(a_name_that_cannot_be_drawn_is_shown_in_english_or_romanised),
      TEST_EACH(bad_input_gets_one_line_and_a_failure, COUNT_OF(refusals)),
      TEST(listing_and_exporting_need_no_display), TEST(a_write_that_fails_leaves_the_old_file),
      TEST(the_account_of_the_railway_goes_to_standard_error),
      TEST(running_out_of_memory_leaves_the_old_file), TEST(a_run_writes_its_stats_rows_and_trace),
      TEST_EACH(a_signal_ends_the_run_with_its_stats, 2),
      TEST(recording_pipes_every_frame_to_ffmpeg), TEST(a_failed_recording_leaves_the_old_film))
