/* headway-bench as a user runs it. Each scenario checks its own work, and nothing here is timed. */
#include "tests/support/suite.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "bench-XXXXXX";
static char printed[1 << 14];

static void enter_new_folder(void) {
    ck_assert_int_eq(setenv("BENCH", BENCH_PATH, 1), 0);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

/* Fails if a file that the test does not know of has been left behind. */
static void leave_folder(void) {
    remove("out.json");
    remove("out.html");
    ck_assert_int_eq(chdir(".."), 0);
    ck_assert_int_eq(rmdir(folder), 0);
}

/* Returns the exit status, and leaves what the command printed in `printed`. */
static int shell(const char *command) {
    char line[512];
    snprintf(line, sizeof line, "exec 2>&1; %s", command);
    FILE *pipe = popen(line, "r");
    ck_assert_ptr_nonnull(pipe);
    printed[fread(printed, 1, sizeof printed - 1, pipe)] = '\0';
    const int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

#define ASSERT_PRINTED(text) ck_assert_msg(strstr(printed, text), "%.2000s", printed)
#define ASSERT_RUNS(command) ck_assert_msg(shell(command) == 0, "%.2000s", printed)

static double number_in(const json_t *object, const char *key) {
    ck_assert_msg(json_is_number(json_object_get(object, key)), "%s is not a number", key);
    return json_number_value(json_object_get(object, key));
}

static void check_ratio(const json_t *found, const char *key, const char *over, const char *under) {
    if (!json_is_null(json_object_get(found, key)) && number_in(found, key) > 0) {
        const double ratio = number_in(found, over) / number_in(found, under);
        ck_assert_double_eq_tol(number_in(found, key), ratio, ratio / 1000);
    }
}

static void check_scenario(const char *name, const json_t *found) {
    ck_assert(json_is_string(json_object_get(found, "unit")));
    ck_assert(json_is_null(json_object_get(found, "met")));
    ck_assert(json_is_null(json_object_get(found, "strongest_met")));
    check_ratio(found, "ratio", "baseline", "ours");
    const char *strongest = json_string_value(json_object_get(found, "strongest"));
    const bool needs_rival = strcmp(name, "idle") != 0 && strcmp(name, "static") != 0 &&
                             !strstr(name, "scale-") && !json_object_get(found, "skipped");
    ck_assert_msg(strongest || !needs_rival, "%s has no rival", name);
    check_ratio(found, "strongest_ratio", strongest,
                json_string_value(json_object_get(found, "our_best")));
}

START_TEST(every_scenario_does_its_work_and_is_reported) {
    enter_new_folder();
    ASSERT_RUNS("\"$BENCH\" --brief --json out.json --report out.html");
    ck_assert_msg(!strstr(printed, "headway: error"), "%.2000s", printed);
    json_t *root = json_load_file("out.json", 0, NULL);
    json_t *scenarios = json_object_get(root, "scenarios");
    const char *name;
    json_t *found;
    json_object_foreach(scenarios, name, found) {
        ASSERT_PRINTED(name);
        check_scenario(name, found);
    }
    ck_assert_double_gt(number_in(json_object_get(scenarios, "overlap"), "ours"), 0);
    ck_assert_double_ge(number_in(json_object_get(scenarios, "streaming"), "control_missed_pct"),
                        0);
    const json_t *peer = json_object_get(scenarios, "peer");
    if (!json_object_get(peer, "skipped")) {
        ck_assert_double_le(number_in(peer, "picture_difference_pct"), 1);
        ASSERT_PRINTED("of their pixels: it does.");
    }
    /* The help's last lines are the scenarios, of which only custom does not run by default. */
    ASSERT_RUNS("\"$BENCH\" --help | sed '1,/^Scenarios/d' | wc -l");
    ck_assert_uint_eq(json_object_size(scenarios) + 1, strtoul(printed, NULL, 10));
    json_decref(root);
    ASSERT_RUNS("grep -q '\"last_run\":{\"presents\":.[0-9]' out.html && tail -n 1 out.html");
    ck_assert_str_eq(printed, "</html>\n");
    leave_folder();
}
END_TEST

START_TEST(its_options_select_the_custom_scenario) {
    enter_new_folder();
    ASSERT_RUNS("\"$BENCH\" --brief --update-ms 1.5 --mode low-latency --json out.json");
    json_t *root = json_load_file("out.json", 0, NULL);
    const json_t *scenarios = json_object_get(root, "scenarios");
    ck_assert_uint_eq(json_object_size(scenarios), 1);
    const json_t *custom = json_object_get(scenarios, "custom");
    ck_assert_double_eq(number_in(json_object_get(custom, "options"), "update_ms"), 1.5);
    ck_assert_double_gt(number_in(custom, "latency_ms"), 0);
    json_decref(root);
    leave_folder();
}
END_TEST

static const struct {
    const char *command, *message;
} mistakes[] = {
    {"\"$BENCH\" overlop", "no scenario \"overlop\""},
    {"\"$BENCH\" --fast", "--fast"},
    {"\"$BENCH\" --rounds 1.5", "--rounds needs a whole number from 1 to 99"},
    {"\"$BENCH\" --draw-ms nan", "--draw-ms needs a number"},
    {"\"$BENCH\" --refresh-hz 0", "--refresh-hz needs a number from 1"},
    {"\"$BENCH\" --mode quick", "--mode needs vsync"},
    {"\"$BENCH\" --json missing/out.json", "cannot write \"missing/out.json\""},
    {"\"$BENCH\" --report .", "cannot write \".\""},
    {"\"$BENCH\" --json out.json --report out.json", "give each its own file"},
};

START_TEST(a_mistake_is_one_line_and_nothing_runs) {
    enter_new_folder();
    ck_assert_int_eq(shell(mistakes[_i].command), 1);
    ASSERT_PRINTED(mistakes[_i].message);
    ck_assert_str_eq(strchr(printed, '\n'), "\n");
    leave_folder();
}
END_TEST

START_TEST(a_write_that_fails_keeps_the_old_file) {
    enter_new_folder();
    ck_assert_int_eq(shell("echo old > out.html; trap '' XFSZ; ulimit -f 4;"
                           "\"$BENCH\" --brief handoff --report out.html"),
                     1);
    ASSERT_PRINTED("cannot write \"out.html\"");
    ASSERT_RUNS("cat out.html");
    ck_assert_str_eq(printed, "old\n");
    leave_folder();
}
END_TEST

SUITE(TEST(every_scenario_does_its_work_and_is_reported),
      TEST(its_options_select_the_custom_scenario),
      TEST_EACH(a_mistake_is_one_line_and_nothing_runs, COUNT_OF(mistakes)),
      TEST(a_write_that_fails_keeps_the_old_file))
