/* A real window under a real compositor. */
#include <headway/headway.h>

#include "render/window/glfw.h"
#include "tests/support/log.h"
#include "tests/support/suite.h"

static hw_engine *engine;
static hw__glfw_window *window;
static _Atomic bool visible = true;
static int drawn, left_unanswered;

static void count_draw(const hw_view *view, const void *data, void *user) {
    (void)view, (void)data, (void)user;
    window = glfwGetWindowUserPointer(glfwGetCurrentContext());
    drawn++;
}

static void update(hw_frame *frame, void *user) {
    (void)user;
    visible = hw_frame_input(frame)->visible;
    hw_draw_hook(frame, &(hw_hook_desc){.run = count_draw});
}

static void fail_on_error(int code, const char *message) {
    ck_assert_msg(code == GLFW_NOT_INITIALIZED, "GLFW: %s", message);
}

static void create(hw_pacing_mode mode) {
    engine = hw_engine_create(&(hw_engine_desc){.update = update,
                                                .window = {.width = 64, .height = 64},
                                                .time.skip_start_hold = true,
                                                .pacing.mode = mode,
                                                .logger = test_logger()},
                              NULL);
    expect_no_message();
    ck_assert(hw__wayland_is_in_use());
    hw_engine_run_frames(engine, 3);
}

/* However busy the machine, some presents get their answer in time; without the wait, none does. */
START_TEST(a_present_waits_for_the_compositor_and_the_swap_does_not) {
    create(HW_PACING_VSYNC);
    for (int frame = 0; frame < 20; frame++) {
        hw_engine_step(engine);
        left_unanswered += window->frame.request != NULL;
    }
    ck_assert_int_lt(left_unanswered, 20);
    ck_assert_int_eq(window->swap_interval, 0);
    ck_assert_double_eq(window->base.refresh_hz, 60);
    hw_engine_destroy(engine);
}
END_TEST

START_TEST(a_minimised_window_counts_as_hidden_and_the_frames_go_on) {
    create(_i ? HW_PACING_FIXED : HW_PACING_VSYNC);
    glfwIconifyWindow(window->handle);
    while (visible) {
        ck_assert(hw_engine_step(engine));
    }
    drawn = 0;
    hw_engine_run_frames(engine, 3);
    ck_assert_int_eq(drawn, 0);

    /* A client cannot restore itself, so this does what the compositor's answer would. */
    hw__wayland_withdraw(&window->frame.request);
    hw_engine_run_frames(engine, 2);
    ck_assert(visible && drawn > 0);
    hw_engine_destroy(engine);
}
END_TEST

START_TEST(fullscreen_needs_no_position) {
    create(HW_PACING_VSYNC);
    glfwSetErrorCallback(fail_on_error);
    hw_window_send(engine, &(hw_window_request){HW_WINDOW_SET_FULLSCREEN, .on = true});
    hw_engine_run_frames(engine, 3);
    ck_assert_ptr_nonnull(glfwGetWindowMonitor(window->handle));
    hw_engine_destroy(engine);
}
END_TEST

SUITE(TEST(a_present_waits_for_the_compositor_and_the_swap_does_not),
      TEST_EACH(a_minimised_window_counts_as_hidden_and_the_frames_go_on, 2),
      TEST(fullscreen_needs_no_position))
