/* Input that arrives while time stands still. */
#include "tests/loader/tiles.h"

#include <string.h>

enum { LIMIT = 16 };

static struct {
    uint32_t longest, drops, closes, keys;
    double motion, motion_at_drop, pointer_at_drop;
} seen;

static void look(hw_frame *frame, void *user) {
    (void)user;
    const hw_input *input = hw_frame_input(frame);
    seen.longest = input->event_count > seen.longest ? input->event_count : seen.longest;
    for (uint32_t i = 0; i < input->event_count; i++) {
        const hw_input_event *event = &input->events[i];
        seen.motion += event->type == HW_INPUT_MOTION ? event->x : 0;
        seen.closes += event->type == HW_INPUT_CLOSE;
        seen.keys += event->type == HW_INPUT_BUTTON;
        if (event->type == HW_INPUT_DROP && strcmp(event->text, "map") == 0) {
            seen.drops++;
            seen.motion_at_drop = seen.motion;
            seen.pointer_at_drop = event->pointer[0];
        }
    }
}

static void push(hw_input_event event) {
    ck_assert_int_eq(hw_input_push(world.engine, &event), HW_OK);
}

static void step(void) {
    hw_engine_step(world.engine);
    hw_engine_sync(world.engine);
}

static void begin_long_hold(int mode) {
    tiles_create(mode, (hw_engine_desc){.update = look,
                                        .window.confirm_close = true,
                                        .limits.max_input_events = LIMIT});
    tiles_block_a_loader(0);
    hw_time_hold(world.engine);
    step();
}

static void move_mouse(int frames) {
    for (int frame = 1; frame <= frames; frame++) {
        for (int i = 0; i < 5; i++) {
            push((hw_input_event){HW_INPUT_MOTION, .x = 1});
            push((hw_input_event){HW_INPUT_POINTER, .x = frame});
        }
        step();
    }
}

static void finish(void) {
    gate_open(&tiles[0].may_finish);
    hw_engine_run_frames(world.engine, 3);
    tiles_destroy();
}

START_TEST(a_long_hold_merges_movements_and_loses_nothing) {
    begin_long_hold(_i);
    move_mouse(4);
    push((hw_input_event){HW_INPUT_DROP, .text = "map"});
    move_mouse(2);
    push((hw_input_event){.type = HW_INPUT_CLOSE});
    finish();
    ck_assert(seen.drops == 1 && seen.closes == 1 && seen.motion == 30);
    ck_assert(seen.motion_at_drop == 20 && seen.pointer_at_drop == 4);
    ck_assert_uint_le(seen.longest, LIMIT);
}
END_TEST

START_TEST(what_cannot_be_merged_is_delivered_or_refused_and_closing_always_gets_through) {
    begin_long_hold(_i);
    uint32_t accepted = 0;
    for (int i = 0; i < 3 * LIMIT; i++) {
        const hw_input_event key = {HW_INPUT_BUTTON, HW_KEY_A, .on = i % 2};
        accepted += hw_input_push(world.engine, &key) == HW_OK;
        if (i % 7 == 0) {
            step();
        }
    }
    expect_message("limits.max_input_events");
    push((hw_input_event){.type = HW_INPUT_CLOSE});
    finish();
    ck_assert(accepted >= LIMIT && accepted < 2 * LIMIT);
    ck_assert(seen.keys == accepted && seen.closes == 1);
}
END_TEST

static void note_press(hw_frame *frame, void *pressed) {
    const hw_input *input = hw_frame_input(frame);
    *(bool *)pressed = input->pressed[HW_KEY_A] && input->event_count == 1;
}

START_TEST(a_deterministic_frame_that_is_tried_again_shows_its_drawers_the_same_input) {
    bool pressed = false;
    tiles_create(_i, (hw_engine_desc){.time.deterministic = true});
    hw_drawer_add(world.engine, &(hw_drawer_desc){.draw = note_press, .user = &pressed});
    rig_frame(world.engine);
    tiles_want_only(0, 0);
    push((hw_input_event){HW_INPUT_BUTTON, HW_KEY_A, .on = true});
    rig_frame(world.engine);
    ck_assert(tiles[0].seen.state == HW_CONTENT_READY && pressed);
    tiles_destroy();
}
END_TEST

SUITE(TEST_EACH(a_long_hold_merges_movements_and_loses_nothing, BOTH_MODES),
      TEST_EACH(what_cannot_be_merged_is_delivered_or_refused_and_closing_always_gets_through,
                BOTH_MODES),
      TEST_EACH(a_deterministic_frame_that_is_tried_again_shows_its_drawers_the_same_input,
                BOTH_MODES))
