/* The order in which results are admitted, seen through the messages of loads that fail. */
#include "tests/support/rig.h"

#include <string.h>

/* As they must be admitted: by falling priority, and then by rising key. */
static const hw_want_desc wants[] = {
    {{9, 0, 0, 0}, 2, .params = {"a", 1}},  {{-1, 5, 0, 0}, 1, .params = {"b", 1}},
    {{3, 0, 0, 7}, 1, .params = {"c", 1}},  {{3, 0, 1, 0}, 1, .params = {"d", 1}},
    {{3, 1, 0, 0}, 1, .params = {"e", 1}},  {{INT64_C(1) << 32, 0, 0, 0}, 1, .params = {"f", 1}},
    {{0, 0, 0, 0}, -4, .params = {"g", 1}},
};

static char admitted[COUNT_OF(wants) + 1];
static hw_content_type type;

static hw_result fail_by_name(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    return hw_load_fail(load, "#%c", *(const char *)request->params.data);
}

static void note_name(hw_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    ck_assert_msg(strchr(message, '#') && strlen(admitted) < COUNT_OF(wants), "%s", message);
    admitted[strlen(admitted)] = strchr(message, '#')[1];
}

static void want_out_of_order(hw_frame *frame, void *stride) {
    for (size_t i = 1; i <= COUNT_OF(wants); i++) {
        hw_want_with(frame, type, &wants[i * *(const size_t *)stride % COUNT_OF(wants)]);
    }
}

START_TEST(deterministic_results_are_admitted_by_priority_and_then_key) {
    size_t stride = (size_t)_i + 1;
    hw_engine *engine = hw_engine_create(&(hw_engine_desc){.draw = want_out_of_order,
                                                           .user = &stride,
                                                           .backend = HW_BACKEND_NULL,
                                                           .loaders = _i % 2 ? 4 : 1,
                                                           .time.deterministic = true,
                                                           .logger.write = note_name},
                                         NULL);
    type = hw_content_type_add(engine, &(hw_content_type_desc){.load = fail_by_name});
    rig_frame(engine);
    hw_engine_destroy(engine);
    ck_assert_str_eq(admitted, "abcdefg");
}
END_TEST

SUITE(TEST_EACH(deterministic_results_are_admitted_by_priority_and_then_key, COUNT_OF(wants) - 1))
