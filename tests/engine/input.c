#include "tests/support/rig.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static hw_engine *engine;
static hw_input seen;
static char changes[128];

static void look(hw_frame *frame, void *user) {
    (void)user;
    seen = *hw_frame_input(frame);
    for (uint32_t i = 0; i < seen.event_count; i++) {
        const hw_input_event *event = &seen.events[i];
        if (event->type == HW_INPUT_TEXT || event->type == HW_INPUT_DROP) {
            snprintf(changes + strlen(changes), sizeof changes - strlen(changes), "%s@%g/%u ",
                     event->text, event->pointer[0], event->modifiers);
        }
    }
}

static void push(hw_input_event event) {
    ck_assert_int_eq(hw_input_push(engine, &event), HW_OK);
}

static void key(hw_button button, bool down) {
    push((hw_input_event){HW_INPUT_BUTTON, button, .on = down});
}

START_TEST(update_gets_each_change_once_in_order_with_the_state_of_its_moment) {
    char text[] = "é";
    engine = rig_create(_i, (hw_engine_desc){.update = look});
    push((hw_input_event){HW_INPUT_POINTER, .x = 5});
    push((hw_input_event){HW_INPUT_TEXT, .text = text});
    text[0] = '\0';
    key(HW_KEY_RIGHT_SHIFT, true);
    push((hw_input_event){HW_INPUT_POINTER, .x = 7});
    push((hw_input_event){HW_INPUT_DROP, .text = "a.gpx"});
    hw_engine_run_frames(engine, 3);
    ck_assert_str_eq(changes, "é@5/0 a.gpx@7/2 ");
    ck_assert(seen.pointer[0] == 7 && seen.modifiers == HW_MOD_SHIFT && seen.width == 1280);
    rig_destroy(engine);
}
END_TEST

START_TEST(motion_and_edges_last_one_frame_and_held_keys_stay) {
    engine = rig_create(_i, (hw_engine_desc){.update = look});
    key(HW_KEY_W, true);
    key(HW_MOUSE_LEFT, true);
    key(HW_MOUSE_LEFT, false);
    for (int i = 0; i < 2; i++) {
        push((hw_input_event){HW_INPUT_MOTION, .x = 2});
        push((hw_input_event){HW_INPUT_WHEEL, .y = -1});
    }
    rig_frame(engine);
    ck_assert(seen.pressed[HW_MOUSE_LEFT] && seen.released[HW_MOUSE_LEFT] &&
              !seen.down[HW_MOUSE_LEFT]);
    ck_assert(seen.motion[0] == 4 && seen.wheel[1] == -2);

    push((hw_input_event){HW_INPUT_BUTTON, HW_KEY_W, .on = true, .repeat = true});
    rig_frame(engine);
    ck_assert(seen.down[HW_KEY_W] && !seen.pressed[HW_KEY_W] && !seen.pressed[HW_MOUSE_LEFT]);
    ck_assert(seen.motion[0] == 0 && seen.wheel[1] == 0);

    push((hw_input_event){HW_INPUT_FOCUS, .on = false});
    rig_frame(engine);
    ck_assert(!seen.focused && !seen.down[HW_KEY_W] && seen.released[HW_KEY_W]);
    rig_destroy(engine);
}
END_TEST

START_TEST(a_gamepad_that_is_unplugged_lets_go_of_everything) {
    engine = rig_create(RIG_INLINE, (hw_engine_desc){.update = look});
    push((hw_input_event){HW_INPUT_GAMEPAD, .gamepad = 2, .on = true});
    push((hw_input_event){HW_INPUT_GAMEPAD_AXIS, .gamepad = 2, .axis = HW_AXIS_LEFT_Y, .x = -0.5});
    push((hw_input_event){HW_INPUT_GAMEPAD_BUTTON, .gamepad = 2, .gamepad_button = HW_GAMEPAD_B,
                          .on = true});
    rig_frame(engine);
    const hw_gamepad *pad = &seen.gamepads[2];
    ck_assert(pad->connected && pad->pressed[HW_GAMEPAD_B] && pad->axes[HW_AXIS_LEFT_Y] == -0.5f);
    push((hw_input_event){HW_INPUT_GAMEPAD, .gamepad = 2, .on = false});
    rig_frame(engine);
    ck_assert(!pad->connected && !pad->down[HW_GAMEPAD_B] && pad->axes[HW_AXIS_LEFT_Y] == 0);
    rig_destroy(engine);
}
END_TEST

START_TEST(a_bad_change_or_one_too_many_is_refused) {
    const hw_input_event bad[] = {
        {HW_INPUT_BUTTON, .button = HW_BUTTON_COUNT},
        {HW_INPUT_GAMEPAD, .gamepad = HW_MAX_GAMEPADS},
        {HW_INPUT_POINTER, .x = NAN},
        {HW_INPUT_RESIZE, .width = -1},
        {.type = HW_INPUT_TEXT},
    };
    engine = rig_create(RIG_INLINE, (hw_engine_desc){.limits.max_input_events = 8});
    rig_frame(engine);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert_int_eq(hw_input_push(engine, &bad[i]), HW_ERROR_ARGUMENT);
        expect_message("hw_input_push");
    }
    for (int i = 0; i < 8; i++) {
        key(HW_KEY_A, i % 2);
    }
    ck_assert_int_eq(hw_input_push(engine, &(hw_input_event){0}), HW_ERROR_LIMIT);
    expect_message("limits.max_input_events");
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(update_gets_each_change_once_in_order_with_the_state_of_its_moment, BOTH_MODES),
      TEST_EACH(motion_and_edges_last_one_frame_and_held_keys_stay, BOTH_MODES),
      TEST(a_gamepad_that_is_unplugged_lets_go_of_everything),
      TEST(a_bad_change_or_one_too_many_is_refused))
