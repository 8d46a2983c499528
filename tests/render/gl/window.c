/* A real window under Xvfb, driven by xdotool. */
#include "tests/render/gl/studio.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdlib.h>
#include <string.h>

#define FIND_WINDOW "$(xdotool search --name '^Under test$')"

/* The events that have arrived, of which the first `matched` have been looked at. */
static struct {
    hw_input_event events[256];
    char texts[256][32];
    uint32_t count, matched;
    hw_input input;
} seen;

static void record_input(hw_frame *frame, void *user) {
    (void)user;
    seen.input = *hw_frame_input(frame);
    for (uint32_t i = 0; i < seen.input.event_count; i++, seen.count++) {
        ck_assert_uint_lt(seen.count, COUNT_OF(seen.events));
        hw_input_event *event = &seen.events[seen.count];
        *event = seen.input.events[i];
        snprintf(seen.texts[seen.count], sizeof seen.texts[0], "%s",
                 event->text ? event->text : "");
        event->text = seen.texts[seen.count];
    }
}

static void run(const char *command) {
    ck_assert_msg(system(command) == 0, "failed: %s", command);
}

/* Runs frames until the next event of a type has arrived. */
static hw_input_event await(hw_input_type type) {
    for (;; seen.matched++) {
        while (seen.matched == seen.count) {
            ck_assert(hw_engine_step(studio.engine));
        }
        if (seen.events[seen.matched].type == type) {
            return seen.events[seen.matched++];
        }
    }
}

static void await_size(int32_t width, int32_t height) {
    while (seen.input.width != width || seen.input.height != height) {
        ck_assert(hw_engine_step(studio.engine));
    }
}

static void send(hw_window_request request) {
    hw_engine_sync(studio.engine);
    ck_assert_int_eq(hw_window_send(studio.engine, &request), HW_OK);
    hw_engine_run_frames(studio.engine, 1);
}

static void open_window(hw_window_desc window) {
    window.title = "Under test";
    window.width = 200;
    window.height = 100;
    run("xdotool mousemove 1000 700");
    studio_open((hw_engine_desc){.window = window, .update = record_input});
    run("xdotool windowfocus --sync " FIND_WINDOW);
    while (!await(HW_INPUT_FOCUS).on) {
    }
}

START_TEST(keys_arrive_in_order_with_their_text) {
    static const hw_button KEYS[] = {HW_KEY_Q,     HW_KEY_0,      HW_KEY_9,
                                     HW_KEY_F12,   HW_KEY_LEFT,   HW_KEY_GRAVE,
                                     HW_KEY_SPACE, HW_KEY_ESCAPE, HW_KEY_PAD_ENTER};
    open_window((hw_window_desc){0});
    run("xdotool key --delay 0 q 0 9 F12 Left grave space Escape KP_Enter shift+a plusminus");
    for (size_t i = 0; i < 2 * COUNT_OF(KEYS); i++) {
        const hw_input_event event = await(HW_INPUT_BUTTON);
        ck_assert_int_eq(event.button, KEYS[i / 2]);
        ck_assert_int_eq(event.on, i % 2 == 0);
    }
    const hw_input_event capital = await(HW_INPUT_TEXT);
    ck_assert_str_eq(capital.text, "A");
    ck_assert_uint_eq(capital.modifiers, HW_MOD_SHIFT);
    const hw_input_event sign = await(HW_INPUT_TEXT);
    ck_assert_str_eq(sign.text, "±");
    studio_close();
}
END_TEST

START_TEST(the_mouse_points_clicks_scrolls_and_is_captured) {
    open_window((hw_window_desc){0});
    run("xdotool mousemove --window " FIND_WINDOW " 30 40 mousemove_relative 5 0 click 3 click 4 "
        "click 7");
    const hw_input_event motion = await(HW_INPUT_MOTION);
    ck_assert(motion.x == 5 && motion.y == 0);
    const hw_input_event click = await(HW_INPUT_BUTTON);
    ck_assert(click.button == HW_MOUSE_RIGHT && click.pointer[0] == 35 && click.pointer[1] == 40);
    ck_assert(await(HW_INPUT_WHEEL).y == 1);
    ck_assert(await(HW_INPUT_WHEEL).x == 1);

    send((hw_window_request){HW_WINDOW_SET_CURSOR, .cursor = HW_CURSOR_CAPTURED});
    run("xdotool mousemove_relative -- -400 7");
    const hw_input_event raw = await(HW_INPUT_MOTION);
    ck_assert_msg(raw.x == -400 && raw.y == 7, "moved by %g, %g", raw.x, raw.y);
    ck_assert(raw.pointer[0] == 35);
    studio_close();
}
END_TEST

static void green_corner(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.clear_color = {1, 0, 0, 1}});
    hw_draw_panel(frame, &(hw_panel_desc){0, 0, 10.5f, 10, HW_RGB(0, 1, 0)});
}

static uint32_t pixel_on_screen(int x, int y) {
    Display *display = XOpenDisplay(NULL);
    XImage *image = XGetImage(display, DefaultRootWindow(display), x, y, 1, 1, AllPlanes, ZPixmap);
    const uint32_t color = (uint32_t)XGetPixel(image, 0, 0) & WHITE;
    XDestroyImage(image);
    XCloseDisplay(display);
    return color;
}

START_TEST(the_picture_follows_the_size_onto_the_screen) {
    open_window((hw_window_desc){.software_samples = 4});
    run("xdotool windowsize " FIND_WINDOW " 120 90 windowmove " FIND_WINDOW " 0 0");
    await_size(120, 90);
    send((hw_window_request){HW_WINDOW_SET_SIZE, .width = 250, .height = 150});
    await_size(250, 150);
    hw_engine_run_frames(studio.engine, 2); /* a driver resizes its buffers when it presents */
    shoot(green_corner);
    ASSERT_PIXEL(5, 5, GREEN);
    ASSERT_PIXEL(10, 5, 0x808000); /* half covered, so multisampled */
    ck_assert_uint_eq(count_pixels(RED), 250 * 150 - 11 * 10);
    while (pixel_on_screen(5, 5) != GREEN || pixel_on_screen(249, 149) != RED) {
        hw_engine_step(studio.engine);
    }

    send((hw_window_request){HW_WINDOW_SET_FULLSCREEN, .on = true});
    await_size(1280, 800);
    send((hw_window_request){HW_WINDOW_SET_FULLSCREEN, .on = false});
    await_size(250, 150);
    studio_close();
}
END_TEST

START_TEST(the_title_and_the_clipboard_take_any_text) {
    open_window((hw_window_desc){0});
    send((hw_window_request){HW_WINDOW_SET_TITLE, .text = "Alp Grüm"});
    send((hw_window_request){HW_WINDOW_SET_CLIPBOARD, .text = "Piz Palü"});
    send((hw_window_request){.type = HW_WINDOW_READ_CLIPBOARD});
    const hw_input_event answer = await(HW_INPUT_CLIPBOARD);
    ck_assert_str_eq(answer.text, "Piz Palü");
    run("[ \"$(xdotool getwindowfocus getwindowname)\" = 'Alp Grüm' ]");
    studio_close();
}
END_TEST

static int frames;

static void count_frame(hw_frame *frame) {
    (void)frame;
    frames++;
}

static hw_result load_nothing(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)request, (void)user;
    return HW_OK;
}

static hw_content_type nothing;

static void want_nothing(hw_frame *frame) {
    frames += hw_want(frame, nothing, HW_KEY(1), 0).state == HW_CONTENT_READY;
}

START_TEST(on_demand_a_window_sleeps_until_a_key_or_a_loader_wakes_it) {
    open_window((hw_window_desc){0});
    hw_engine_sync(studio.engine);
    hw_time_set_pacing(studio.engine, (hw_pacing){.mode = HW_PACING_ON_DEMAND});
    studio.scene = count_frame;
    do {
        frames = 0;
        hw_engine_step(studio.engine);
    } while (frames > 0);

    run("xdotool key a");
    ck_assert_int_eq(await(HW_INPUT_BUTTON).button, HW_KEY_A);
    hw_engine_sync(studio.engine);
    nothing = hw_content_type_add(studio.engine, &(hw_content_type_desc){.load = load_nothing});
    studio.scene = want_nothing;
    hw_engine_wake(studio.engine);
    for (frames = 0; frames == 0;) {
        hw_engine_step(studio.engine);
    }
    studio_close();
}
END_TEST

START_TEST(closing_ends_the_run_unless_the_host_confirms_it) {
    open_window((hw_window_desc){.confirm_close = _i});
    run("'" CLOSE_WINDOW "' " FIND_WINDOW);
    if (_i) {
        await(HW_INPUT_CLOSE);
        ck_assert(hw_engine_step(studio.engine));
    } else {
        ck_assert_int_eq(hw_engine_run(studio.engine), HW_OK);
    }
    studio_close();
}
END_TEST

/* Does what a window manager does to a window that it minimises or restores. */
static void set_managed_state(long state) {
    Display *display = XOpenDisplay(NULL);
    const Atom property = XInternAtom(display, "WM_STATE", False);
    const long value[2] = {state, None};
    Window window;
    XGetInputFocus(display, &window, &(int){0});
    XChangeProperty(display, window, property, property, 32, PropModeReplace,
                    (const unsigned char *)value, 2);
    XCloseDisplay(display);
}

START_TEST(minimising_and_restoring_are_reported) {
    open_window((hw_window_desc){0});
    set_managed_state(IconicState);
    ck_assert(!await(HW_INPUT_VISIBLE).on);
    set_managed_state(NormalState);
    ck_assert(await(HW_INPUT_VISIBLE).on);
    studio_close();
}
END_TEST

/* Xvfb has no file manager and one scale, so this calls what GLFW would. */
START_TEST(dropped_files_and_a_new_scale_are_reported) {
    open_window((hw_window_desc){0});
    GLFWwindow *handle = glfwGetCurrentContext();
    glfwSetDropCallback(handle, NULL)(handle, 2, (const char *[]){"/a b.tif", "/c.gpx"});
    glfwSetWindowContentScaleCallback(handle, NULL)(handle, 2, 2);
    const hw_input_event first = await(HW_INPUT_DROP);
    const hw_input_event second = await(HW_INPUT_DROP);
    ck_assert_str_eq(first.text, "/a b.tif");
    ck_assert_str_eq(second.text, "/c.gpx");
    ck_assert(seen.input.scale == 2);
    studio_close();
}
END_TEST

/* The linker puts these mock gamepads in the place of GLFW's. */
static const GLFWgamepadstate *joysticks[GLFW_JOYSTICK_LAST + 1];

int __wrap_glfwJoystickIsGamepad(int joystick);
int __wrap_glfwGetGamepadState(int joystick, GLFWgamepadstate *state);

int __wrap_glfwJoystickIsGamepad(int joystick) {
    return joysticks[joystick] != NULL;
}

int __wrap_glfwGetGamepadState(int joystick, GLFWgamepadstate *state) {
    if (joysticks[joystick]) {
        *state = *joysticks[joystick];
    }
    return joysticks[joystick] != NULL;
}

START_TEST(a_gamepad_keeps_its_number_when_another_is_unplugged) {
    static const GLFWgamepadstate JUMPING = {.buttons[GLFW_GAMEPAD_BUTTON_A] = GLFW_PRESS};
    static const GLFWgamepadstate STEERING = {.axes = {-0.25f, 0, 0, 0, -1, 0.5f}};
    const hw_gamepad *pads = seen.input.gamepads;
    open_window((hw_window_desc){0});
    joysticks[3] = &JUMPING;
    joysticks[9] = &STEERING;
    await(HW_INPUT_GAMEPAD_BUTTON);
    ck_assert(pads[0].connected && pads[0].down[HW_GAMEPAD_A] && !pads[2].connected);
    joysticks[3] = NULL;
    ck_assert(!await(HW_INPUT_GAMEPAD_BUTTON).on);
    ck_assert(!pads[0].connected && pads[1].connected && pads[1].axes[HW_AXIS_LEFT_X] == -0.25f);
    ck_assert(pads[1].axes[HW_AXIS_LEFT_TRIGGER] == 0);
    ck_assert(pads[1].axes[HW_AXIS_RIGHT_TRIGGER] == 0.75f);
    studio_close();
}
END_TEST

START_TEST(no_display_is_an_error_that_names_the_remedy) {
    hw_error error;
    unsetenv("DISPLAY");
    unsetenv("XDG_RUNTIME_DIR"); /* where Wayland would be found */
    ck_assert_ptr_null(hw_engine_create(&(hw_engine_desc){0}, &error));
    ck_assert_int_eq(error.code, HW_ERROR_SYSTEM);
    ck_assert_ptr_nonnull(strstr(error.message, "HW_BACKEND_HEADLESS"));
}
END_TEST

SUITE(TEST(on_demand_a_window_sleeps_until_a_key_or_a_loader_wakes_it),
      TEST(keys_arrive_in_order_with_their_text),
      TEST(the_mouse_points_clicks_scrolls_and_is_captured),
      TEST(the_picture_follows_the_size_onto_the_screen),
      TEST(the_title_and_the_clipboard_take_any_text),
      TEST_EACH(closing_ends_the_run_unless_the_host_confirms_it, 2),
      TEST(minimising_and_restoring_are_reported), TEST(dropped_files_and_a_new_scale_are_reported),
      TEST(a_gamepad_keeps_its_number_when_another_is_unplugged),
      TEST(no_display_is_an_error_that_names_the_remedy))
