#include "engine/profile/files.h"

#include "tests/support/heap.h"
#include "tests/support/log.h"
#include "tests/support/suite.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define BROKEN "\xef\xbf\xbd"

static hw__activity render = {.thread_name = "render"};
static hw__activity updater = {.thread_name = "updater"};
static hw__activity *const activities[] = {&render, &updater};
static const hw__watched_threads threads = {activities, COUNT_OF(activities), 0};
static hw_allocator allocator;
static hw__reporter reporter;

static hw__profile *create(hw_profile_desc desc) {
    allocator = hw__allocator_or_default(allocator);
    return hw__profile_create(&desc, &allocator, test_logger(), &reporter, threads);
}

static json_t *parse_and_close(FILE *file) {
    json_error_t error;
    rewind(file);
    json_t *trace = json_loadf(file, 0, &error);
    ck_assert_msg(trace, "line %d: %s", error.line, error.text);
    fclose(file);
    return trace;
}

static json_t *event_named(json_t *trace, const char *name) {
    json_t *events = json_object_get(trace, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (strcmp(json_string_value(json_object_get(event, "name")), name) == 0) {
            return event;
        }
    }
    ck_abort_msg("the trace has no event named %s", name);
    return NULL;
}

static const char *next_line(FILE *file) {
    static char line[1024];
    return fgets(line, sizeof line, file) ? line : "";
}

START_TEST(the_csv_has_a_header_and_exact_figures) {
    FILE *file = tmpfile();
    hw__profile *profile = create((hw_profile_desc){.csv = file});
    const hw_drawer_stats drawers[] = {{"sky", 5, 1}, {"=1+\"a\",b", 70, 1}, {"sea", 6, 1}};
    hw__profile_record(profile, &(hw_frame_stats){.held = true, .present_ns = HW_SECONDS(9)});
    hw__profile_record(profile, &(hw_frame_stats){.frame = 7,
                                                  .missed = true,
                                                  .present_ns = HW_MS(9040),
                                                  .latency_ns = HW_MS(10),
                                                  .interval_ns = 16666667,
                                                  .present_call_ns = 1,
                                                  .animation_ns = HW_MS(9041),
                                                  .animation_error_ns = -500,
                                                  .updater_cpu_ns = 9,
                                                  .gpu = {5, 30, 2, {10, 20}},
                                                  .resident_bytes = UINT64_C(1) << 40,
                                                  .drawers = drawers,
                                                  .drawer_count = COUNT_OF(drawers)});
    hw__profile_destroy(profile);
    rewind(file);
    ck_assert_ptr_nonnull(strstr(next_line(file),
                                 "Frame,Held,Missed,CPUStartTime,MsBetweenPresents,MsInPresentAPI,"
                                 "AnimationTime,MsAnimationError,MsInputToPresent,"));
    ck_assert_ptr_nonnull(strstr(next_line(file), "0,1,0,0.000000,"));
    const char *row = next_line(file);
    ck_assert_ptr_eq(strstr(row, "7,0,1,30.000000,16.666667,0.000001,41.000000,-0.000500,10.0"),
                     row);
    ck_assert_ptr_nonnull(strstr(row, ",1099511627776,0.000070,\"'=1+\"\"a\"\",b\",0.000009"));
    ck_assert_ptr_nonnull(strstr(row, ",5,0.000030,0.000010 0.000020"));
    ck_assert_str_eq(next_line(file), "");
    fclose(file);
}
END_TEST

START_TEST(the_csv_has_a_row_for_every_frame) {
    enum { FRAMES = 20000 };
    FILE *file = tmpfile();
    hw__profile *profile = create((hw_profile_desc){.csv = file});
    for (uint64_t i = 0; i < FRAMES; i++) {
        hw__profile_record(profile, &(hw_frame_stats){.frame = i});
    }
    hw__profile_destroy(profile);
    rewind(file);
    next_line(file);
    long rows = 0;
    for (const char *row = next_line(file); *row && atol(row) == rows; row = next_line(file)) {
        rows++;
    }
    ck_assert_int_eq(rows, FRAMES);
    fclose(file);
}
END_TEST

static const struct {
    const char *given, *read;
} names[] = {
    {"say \"hi\" \\ %s", "say \"hi\" \\ %s"},
    {"\x01\t\n\x1f\x7f", "\x01\t\n\x1f\x7f"},
    {"Z\xc3\xbcrich \xe2\x82\xac \xf0\x9f\x9a\x82", "Z\xc3\xbcrich \xe2\x82\xac \xf0\x9f\x9a\x82"},
    {"Z\xfcrich", "Z" BROKEN "rich"},
    {"cut \xe2\x82\" \xf0\x9f", "cut " BROKEN "\" " BROKEN},
    {"\xed\xa0\x80 \xe0\x80\x80 \xf4\x90\x80\x80", BROKEN " " BROKEN " " BROKEN},
};

START_TEST(the_trace_is_json_whatever_a_name_holds) {
    FILE *file = tmpfile();
    hw__profile *profile = create((hw_profile_desc){.trace = file});
    hw__activity_leave(&updater, hw__activity_enter(&updater, HW__DOING_TASK, names[_i].given));
    hw__profile_destroy(profile);
    json_t *trace = parse_and_close(file);
    json_t *event = event_named(trace, names[_i].read);
    ck_assert_str_eq(json_string_value(json_object_get(event, "cat")), "task");
    ck_assert_int_eq(json_integer_value(json_object_get(event, "tid")), 2);
    json_decref(trace);
}
END_TEST

START_TEST(the_trace_has_spans_in_microseconds_and_frames) {
    FILE *file = tmpfile();
    hw__profile *profile = create((hw_profile_desc){.trace = file});
    const hw_ns now_ns = hw__os_now();
    hw__ring_push(render.spans, &(hw__span){HW__DOING_WAIT, "updater", now_ns, now_ns + 1500});
    hw__profile_record(profile, &(hw_frame_stats){.missed = true,
                                                  .interval_ns = HW_US(2500),
                                                  .gpu = {0, HW_MS(3), 2, {HW_MS(1), HW_MS(2)}}});
    hw__profile_destroy(profile);
    ck_assert_ptr_null(render.spans);
    json_t *trace = parse_and_close(file);
    ck_assert_double_eq(
        json_real_value(json_object_get(event_named(trace, "wait for updater"), "dur")), 1.5);
    json_t *counter = json_object_get(event_named(trace, "frame time"), "args");
    ck_assert_double_eq(json_real_value(json_object_get(counter, "ms")), 2.5);
    counter = json_object_get(event_named(trace, "GPU ms"), "args");
    ck_assert_double_eq(json_real_value(json_object_get(counter, "pass 2")), 2);
    event_named(trace, "missed frame");
    event_named(trace, "thread_name");
    json_decref(trace);
}
END_TEST

START_TEST(spans_lost_to_a_full_ring_are_reported) {
    static hw__files files;
    FILE *file = tmpfile();
    allocator = hw__allocator_or_default(allocator);
    ck_assert(hw__files_init(&files, &(hw_profile_desc){.trace = file}, &allocator, threads));
    updater.spans->capacity = 10;
    for (int i = 0; i < 13; i++) {
        hw__activity_leave(&updater, hw__activity_enter(&updater, HW__DOING_DRAWER, "sky"));
    }
    const hw_logger logger = test_logger();
    hw__files_finish(&files, &logger);
    hw__files_free(&files, &allocator);
    json_t *trace = parse_and_close(file);
    event_named(trace, "spans lost");
    json_t *totals = json_object_get(trace, "otherData");
    ck_assert_int_eq(json_integer_value(json_object_get(totals, "lost_spans")), 3);
    expect_message("profile.trace lacks 3 spans");
    json_decref(trace);
}
END_TEST

START_TEST(a_full_disk_is_left_in_the_stream_for_the_host) {
    FILE *file = fopen("/dev/full", "w");
    hw__profile_destroy(create((hw_profile_desc){.csv = file}));
    ck_assert(ferror(file));
    fclose(file);
}
END_TEST

START_TEST(any_failed_allocation_is_an_error_and_leaks_nothing) {
    const hw_profile_desc desc = {.csv = tmpfile(), .trace = tmpfile()};
    test_heap heap = {.fail_count = 1};
    allocator = test_heap_allocator(&heap);
    hw__profile *profile = NULL;
    while (!profile) {
        ck_assert_int_eq(reporter.error.code, heap.fail_from ? HW_ERROR_MEMORY : HW_OK);
        ck_assert_uint_eq(heap.blocks, 0);
        ck_assert_ptr_null(render.spans);
        heap.calls = 0;
        heap.fail_from++;
        reporter.error.code = HW_OK;
        profile = create(desc);
    }
    hw__profile_destroy(profile);
    ck_assert_uint_eq(heap.blocks, 0);
    fclose(desc.csv);
    fclose(desc.trace);
}
END_TEST

SUITE(TEST(the_csv_has_a_header_and_exact_figures), TEST(the_csv_has_a_row_for_every_frame),
      TEST_EACH(the_trace_is_json_whatever_a_name_holds, COUNT_OF(names)),
      TEST(the_trace_has_spans_in_microseconds_and_frames),
      TEST(spans_lost_to_a_full_ring_are_reported),
      TEST(a_full_disk_is_left_in_the_stream_for_the_host),
      TEST(any_failed_allocation_is_an_error_and_leaks_nothing))
