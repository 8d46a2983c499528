#include "tests/examples/stage.h"

int __real_main(int argc, const char *const *argv);
hw_engine *__real_hw_engine_create(const hw_engine_desc *desc, hw_error *error);
hw_engine *__wrap_hw_engine_create(const hw_engine_desc *desc, hw_error *error);
hw_result __wrap_hw_engine_run(hw_engine *engine);

hw_frame_stats stage_last_frame;
static void (*current_script)(void);

static void keep_stats(const hw_frame_stats *stats, void *user) {
    (void)user;
    stage_last_frame = *stats;
}

hw_engine *__wrap_hw_engine_create(const hw_engine_desc *desc, hw_error *error) {
    hw_engine_desc staged = studio_desc(*desc);
    staged.backend = HW_BACKEND_HEADLESS;
    staged.profile.on_frame = keep_stats;
    staged.time.deterministic_frame_ns = HW_MS(100);
    staged.window = (hw_window_desc){.width = STAGE_WIDTH, .height = STAGE_HEIGHT};
    studio.engine = __real_hw_engine_create(&staged, error);
    return studio.engine;
}

hw_result __wrap_hw_engine_run(hw_engine *engine) {
    (void)engine;
    current_script();
    current_script = NULL;
    return HW_OK;
}

int stage_play(const char *const *arguments, void (*script)(void)) {
    int count = 0;
    while (arguments[count]) {
        count++;
    }
    current_script = script;
    const int status = __real_main(count, arguments);
    ck_assert_msg(!current_script, "the example did not run: %s", studio.log);
    ck_assert_str_eq(studio.log, "");
    return status;
}

void stage_click(double x, double y) {
    const hw_input_event events[] = {
        {.type = HW_INPUT_POINTER, .x = x, .y = y},
        {.type = HW_INPUT_BUTTON, .button = HW_MOUSE_LEFT, .on = true},
        {.type = HW_INPUT_BUTTON, .button = HW_MOUSE_LEFT},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        ck_assert_int_eq(hw_input_push(studio.engine, &events[i]), HW_OK);
    }
    hw_engine_run_frames(studio.engine, 4);
}
