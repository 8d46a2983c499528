/* The hand-off of frames, the order of a frame, drawers, and the ways that a run ends. */
#include "tests/support/rig.h"
#include "threads/clock.h"

#include <stdio.h>
#include <string.h>

static gate drawing, updated;

static void wait_while_drawing(const hw_view *view, const void *data, void *user) {
    (void)view;
    (void)data;
    (void)user;
    gate_open(&drawing);
    gate_wait(&updated);
}

static void meet_the_draw(hw_frame *frame, void *user) {
    (void)user;
    const uint64_t number = hw_frame_time(frame)->frame;
    if (number > 0) {
        gate_wait(&drawing);
        gate_open(&updated);
    }
    if (number < 9) {
        hw_draw_hook(frame, &(hw_hook_desc){.run = wait_while_drawing});
    }
}

/* Each draw waits for the next update and that update for it, which ends only if they overlap. */
START_TEST(the_next_frame_is_prepared_while_this_one_is_drawn) {
    hw_engine *engine = rig_create(RIG_THREADED, (hw_engine_desc){.update = meet_the_draw});
    hw_engine_run_frames(engine, 10);
    ck_assert_uint_eq(hw_engine_stats(engine).frames, 10);
    rig_destroy(engine);
}
END_TEST

static char order[64];

static void note(hw_frame *frame, void *letter) {
    (void)frame;
    order[strlen(order)] = *(const char *)letter;
}

static void note_step(hw_frame *frame, void *user) {
    (void)user;
    note(frame, "s");
}

static void note_update(hw_frame *frame, void *user) {
    (void)user;
    note(frame, "u");
}

static const char *order_of_a_frame(hw_engine *engine) {
    memset(order, 0, sizeof order);
    rig_frame(engine);
    return order;
}

static hw_drawer add(hw_engine *engine, char *letter, int32_t place) {
    return hw_drawer_add(engine, &(hw_drawer_desc){letter, note, letter, place});
}

START_TEST(steps_come_before_update_and_drawers_follow_in_their_order) {
    hw_engine *engine = rig_create(
        _i, (hw_engine_desc){note_step, note_update, note, "B", .time.step_ns = HW_MS(8)});
    add(engine, "D", 1);
    const hw_drawer c = add(engine, "C", 0);
    const hw_drawer a = add(engine, "A", -5);
    ck_assert_str_eq(order_of_a_frame(engine), "ABCD" /* the starting hold */ "uABCD");
    ck_assert_str_eq(order_of_a_frame(engine), "ssuABCD");
    hw_drawer_set_enabled(engine, c, false);
    hw_drawer_remove(engine, a);
    ck_assert_str_eq(order_of_a_frame(engine), "ssuBD");
    ck_assert_int_eq(hw_drawer_set_enabled(engine, a, true), HW_ERROR_STALE);
    expect_message("stale");
    rig_destroy(engine);
}
END_TEST

static void replace_self(hw_frame *frame, void *self) {
    hw_engine *engine = hw_frame_engine(frame);
    hw_drawer_remove(engine, *(hw_drawer *)self);
    for (int i = 0; i < 9; i++) {
        add(engine, "n", -1);
    }
    note(frame, "R");
}

START_TEST(a_drawer_may_remove_itself_and_add_others) {
    hw_engine *engine =
        rig_create(_i, (hw_engine_desc){.time.skip_start_hold = true, .limits.max_drawers = 10});
    hw_drawer self = hw_drawer_add(engine, &(hw_drawer_desc){.draw = replace_self, .user = &self});
    add(engine, "Z", 0);
    ck_assert_str_eq(order_of_a_frame(engine), "RZ");
    ck_assert_str_eq(order_of_a_frame(engine), "nnnnnnnnnZ");
    ck_assert_uint_eq(add(engine, "!", 0).id, 0);
    expect_message("limits.max_drawers");
    rig_destroy(engine);
}
END_TEST

static void quit_at_three(hw_frame *frame, void *way) {
    if (hw_frame_time(frame)->frame % 4 == 3) {
        *(int *)way ? hw_frame_quit(frame) : hw_engine_quit(hw_frame_engine(frame));
    }
}

START_TEST(the_frame_that_quits_is_the_last_and_the_engine_can_run_again) {
    int way = _i / BOTH_MODES;
    hw_engine *engine =
        rig_create(_i % BOTH_MODES, (hw_engine_desc){.update = quit_at_three, .user = &way});
    ck_assert_int_eq(hw_engine_run(engine), HW_OK);
    ck_assert_uint_eq(hw_engine_stats(engine).frames, 4);
    int steps = 1;
    while (hw_engine_step(engine)) {
        steps++;
    }
    ck_assert_int_eq(steps, 4);
    ck_assert_uint_eq(hw_engine_stats(engine).frames, 8);
    rig_destroy(engine);
}
END_TEST

START_TEST(closing_the_window_quits_unless_the_host_wants_to_confirm) {
    hw_engine *engine = rig_create(RIG_THREADED, (hw_engine_desc){.window.confirm_close = _i});
    rig_frame(engine);
    hw_input_push(engine, &(hw_input_event){.type = HW_INPUT_CLOSE});
    hw_engine_run_frames(engine, 5);
    ck_assert_uint_eq(hw_engine_stats(engine).frames, _i ? 6 : 2);
    rig_destroy(engine);
}
END_TEST

static void note_request(const hw_window_request *request, void *user) {
    (void)user;
    snprintf(order + strlen(order), sizeof order - strlen(order), "%d%s;", request->type,
             request->text);
}

static void note_width(hw_frame *frame, void *width) {
    *(int32_t *)width = hw_frame_view(frame)->viewport.width;
}

START_TEST(requests_reach_the_window_in_order_with_their_text) {
    int32_t width = 0;
    char title[] = "Bernina";
    hw_engine *engine = rig_create(
        _i, (hw_engine_desc){.draw = note_width, .user = &width, .host.on_request = note_request});
    hw_window_send(engine, &(hw_window_request){HW_WINDOW_SET_TITLE, .text = title});
    hw_window_send(engine, &(hw_window_request){HW_WINDOW_SET_SIZE, .width = 320, .height = 200});
    ck_assert_int_eq(hw_window_send(engine, &(hw_window_request){.type = HW_WINDOW_SET_SIZE}),
                     HW_ERROR_ARGUMENT);
    expect_message("width and height");
    title[0] = '?';
    hw_engine_run_frames(engine, 3);
    ck_assert_str_eq(order, "3Bernina;2;");
    ck_assert_int_eq(width, 320);
    rig_destroy(engine);
}
END_TEST

static hw_result load_triangle(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    const hw_mesh_desc triangle = rig_triangle();
    *(hw_mesh *)request->data = hw_load_mesh(load, &triangle);
    return HW_OK;
}

static void ignore_image(const hw_image *image, void *user) {
    (void)image;
    (void)user;
}

static void use_everything(hw_frame *frame, void *type) {
    hw_engine *engine = hw_frame_engine(frame);
    const hw_mesh_desc triangle = rig_triangle();
    hw_pass_begin(frame, &(hw_pass_desc){.uniforms = HW_BYTES(triangle)});
    for (int i = 0; i < 500; i++) {
        const hw_content tile = hw_want(frame, *(hw_content_type *)type, HW_KEY(i % 50), 0);
        if (tile.state == HW_CONTENT_READY) {
            hw_draw(frame, &(hw_draw_desc){*(hw_mesh *)tile.data, .position = {0, 0, -i}});
        }
    }
    hw_draw(frame, &(hw_draw_desc){.mesh = hw_mesh_transient(frame, &triangle)});
    hw_draw_text(frame, &(hw_text_desc){.text = "warm"});
    hw_material_set_uniforms(engine, hw_engine_builtins(engine)->lit, HW_BYTES(triangle));
    hw_window_send(engine, &(hw_window_request){HW_WINDOW_SET_TITLE, .text = "warm"});
    hw_read_back(engine, &(hw_read_back_desc){ignore_image, .rect = {0, 0, 8, 8}});
}

static void type_and_run(hw_engine *engine, int frames) {
    for (int i = 0; i < frames; i++) {
        hw_input_push(engine, &(hw_input_event){HW_INPUT_TEXT, .text = "a"});
        rig_frame(engine);
    }
}

START_TEST(a_warm_frame_allocates_nothing) {
    hw_content_type type;
    hw_engine *engine = rig_create(_i, (hw_engine_desc){.update = use_everything, .user = &type});
    type = hw_content_type_add(
        engine, &(hw_content_type_desc){.data_size = sizeof(hw_mesh), .load = load_triangle});
    rig_frame(engine);
    rig_settle(engine);
    type_and_run(engine, 10);
    const uint64_t calls = rig.heap.calls;
    type_and_run(engine, 100);
    ck_assert_uint_eq(rig.heap.calls, calls);
    rig_destroy(engine);
}
END_TEST

static void draw_nothing(hw_frame *frame, void *user) {
    (void)frame, (void)user;
}

static hw_result load_nothing(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)request, (void)user;
    return HW_OK;
}

START_TEST(one_drawer_or_content_type_too_many_names_its_limit) {
    hw_engine *engine = rig_create(
        RIG_INLINE, (hw_engine_desc){.limits = {.max_content_types = 1, .max_drawers = 1}});
    const hw_drawer_desc drawer = {.draw = draw_nothing};
    const hw_content_type_desc type = {.load = load_nothing};
    ck_assert(hw_drawer_add(engine, &drawer).id && hw_content_type_add(engine, &type).id);
    ck_assert(!hw_drawer_add(engine, &drawer).id);
    expect_message("limits.max_drawers");
    ck_assert(!hw_content_type_add(engine, &type).id);
    expect_message("limits.max_content_types");
    rig_destroy(engine);
}
END_TEST

START_TEST(a_call_refused_in_every_frame_does_not_flood_the_log) {
    hw_engine *engine = rig_create(RIG_INLINE, (hw_engine_desc){0});
    for (int frame = 0; frame < 1000; frame++) {
        ck_assert_int_eq(hw_drawer_remove(engine, (hw_drawer){0}), HW_ERROR_STALE);
        ck_assert_int_eq(hw_engine_last_error(engine).code, HW_ERROR_STALE);
        ck_assert_int_eq(hw_time_set_scale(engine, -1 - frame), HW_ERROR_ARGUMENT);
        rig_frame(engine);
    }
    ck_assert(count_messages("hw_drawer_remove") == 5 && count_messages("scale") == 9);
    forget_messages();
    rig_destroy(engine);
}
END_TEST

static void work_and_stall(hw_frame *frame, void *user) {
    (void)frame, (void)user;
    hw__clock_burn(&(hw_clock){0}, HW_MS(40)); /* Windows counts in steps of 16 */
    rig_pass_time(HW_SECONDS(10));
}

START_TEST(the_updaters_processor_time_counts_its_work_and_not_its_stalls) {
    hw_engine *engine = rig_create(_i, (hw_engine_desc){.update = work_and_stall});
    hw_engine_run_frames(engine, 3);
    const hw_stats stats = hw_engine_stats(engine);
    ck_assert_int_ge(stats.updater_busy.mean_ns, HW_SECONDS(10));
    ck_assert(stats.updater_cpu.mean_ns >= HW_MS(20) && stats.updater_cpu.max_ns < HW_SECONDS(5));
    rig_destroy(engine);
}
END_TEST

SUITE(TEST(one_drawer_or_content_type_too_many_names_its_limit),
      TEST(the_next_frame_is_prepared_while_this_one_is_drawn),
      TEST_EACH(steps_come_before_update_and_drawers_follow_in_their_order, BOTH_MODES),
      TEST_EACH(a_drawer_may_remove_itself_and_add_others, BOTH_MODES),
      TEST_EACH(the_frame_that_quits_is_the_last_and_the_engine_can_run_again, 2 * BOTH_MODES),
      TEST_EACH(closing_the_window_quits_unless_the_host_wants_to_confirm, 2),
      TEST_EACH(requests_reach_the_window_in_order_with_their_text, BOTH_MODES),
      TEST_EACH(a_warm_frame_allocates_nothing, BOTH_MODES),
      TEST(a_call_refused_in_every_frame_does_not_flood_the_log),
      TEST_EACH(the_updaters_processor_time_counts_its_work_and_not_its_stalls, BOTH_MODES))
