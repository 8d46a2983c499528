/* What the tools ask of the system, which must be the same on each. */
#include "tests/support/suite.h"
#include "tools/common/safe_file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NAME "Zürich 東京 🚂.csv"

static const char *text_of(const char *path) {
    static char text[256];
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static void save(const char *path, const char *text) {
    safe_file file;
    ck_assert(safe_file_open(&file, path));
    fputs(text, file.stream);
    ck_assert(safe_file_commit(&file));
}

static void expect_only_file(const char *name) {
    DIR *folder = opendir(".");
    ck_assert_ptr_nonnull(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        ck_assert_msg(entry->d_name[0] == '.' || !strcmp(entry->d_name, name), "%s", entry->d_name);
    }
    closedir(folder);
}

START_TEST(an_output_replaces_the_old_file_only_when_it_is_committed) {
    test_enter_scratch_folder();
    save(NAME, "old\n");
    safe_file file;
    ck_assert(safe_file_open(&file, NAME));
    fputs("half", file.stream);
    fflush(file.stream);
    ck_assert_str_eq(text_of(NAME), "old\n");
    safe_file_discard(&file);
    ck_assert_str_eq(text_of(NAME), "old\n");
    save(NAME, "new\n");
    ck_assert_str_eq(text_of(NAME), "new\n");
    expect_only_file(NAME);
}
END_TEST

START_TEST(an_output_that_cannot_be_written_is_refused_with_the_cause) {
    test_enter_scratch_folder();
    test_make_folder("folder");
    ck_assert(!safe_file_check("folder") && errno == EISDIR);
    ck_assert(!safe_file_check("absent/out") && errno == ENOENT);
    safe_file first, second;
    ck_assert(safe_file_open(&first, "out"));
    ck_assert(!safe_file_open(&second, "./out") && errno == EEXIST);
    safe_file_discard(&first);
    expect_only_file("folder");
}
END_TEST

START_TEST(a_file_is_the_same_by_any_name) {
    test_enter_scratch_folder();
    test_make_folder("folder");
    save(NAME, "a");
    save("other", "a");
    ck_assert(system_is_same_file(NAME, "folder/../" NAME));
    ck_assert(!system_is_same_file(NAME, "other"));
    ck_assert(!system_is_same_file("absent", "absent"));
    ck_assert(!system_is_device_or_pipe(NAME));
    ck_assert_ptr_null(system_open_if_standard(NAME));
}
END_TEST

START_TEST(a_child_gets_its_arguments_and_input_unchanged) {
    test_enter_scratch_folder();
    static const char target[] = "file:" NAME;
    const char *const arguments[] = {
        ECHO_CHILD, "a b", "", "\"q\"", "c:\\d e\\", "\\\\\"", "%PATH% $HOME & *", target, NULL};
    system_child child;
    ck_assert(system_child_start(&child, arguments));
    fputs("\n\r\n\x1a.", child.input);
    ck_assert(system_child_finish(&child));
    ck_assert_str_eq(text_of(NAME), "a b||\"q\"|c:\\d e\\|\\\\\"|%PATH% $HOME & *|\n\r\n\x1a.");
}
END_TEST

START_TEST(a_child_that_is_missing_fails_or_is_killed_says_so) {
    test_enter_scratch_folder();
    system_child child;
    ck_assert(!system_child_start(&child, (const char *[]){"headway-absent", NULL}));
    ck_assert(errno == ENOENT && !child.input);
    ck_assert(system_child_start(&child, (const char *[]){ECHO_CHILD, "no file", NULL}));
    ck_assert(!system_child_finish(&child));
    ck_assert(system_child_start(&child, (const char *[]){ECHO_CHILD, "file:out", NULL}));
    system_child_kill(&child);
    ck_assert(!system_child_finish(&child));
}
END_TEST

START_TEST(peak_memory_counts_what_has_been_touched) {
    const size_t size = (size_t)system_peak_memory_bytes() + (16 << 20);
    volatile char *block = malloc(size);
    ck_assert(block);
    for (size_t i = 0; i < size; i += 1024) {
        block[i] = 1;
    }
    free((void *)block);
    ck_assert_uint_ge(system_peak_memory_bytes(), size);
    ck_assert_uint_lt(system_peak_memory_bytes(), 16 * size);
}
END_TEST

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

START_TEST(a_sleep_never_ends_early) {
    const int64_t deadline_ns = now_ns() + 2500000;
    system_sleep_until(deadline_ns);
    ck_assert_int_ge(now_ns(), deadline_ns);
}
END_TEST

SUITE(TEST(an_output_replaces_the_old_file_only_when_it_is_committed),
      TEST(an_output_that_cannot_be_written_is_refused_with_the_cause),
      TEST(a_file_is_the_same_by_any_name), TEST(a_child_gets_its_arguments_and_input_unchanged),
      TEST(a_child_that_is_missing_fails_or_is_killed_says_so),
      TEST(peak_memory_counts_what_has_been_touched), TEST(a_sleep_never_ends_early))
