/* The pacing modes, in a whole engine on the rig's clock. */
#include "tests/support/rig.h"

static hw_frame_stats last;
static int updates;

static void note_frame(const hw_frame_stats *stats, void *user) {
    (void)user;
    last = *stats;
}

static void count_update(hw_frame *frame, void *user) {
    (void)frame;
    (void)user;
    updates++;
}

static hw_engine *create(int mode, hw_pacing pacing, hw_simulated_display display) {
    return rig_create(mode, (hw_engine_desc){.update = count_update,
                                             .simulated = display,
                                             .pacing = pacing,
                                             .profile.on_frame = note_frame});
}

START_TEST(each_mode_keeps_its_rate_and_animates_for_the_moment_of_presenting) {
    static const struct {
        hw_pacing pacing;
        hw_simulated_display display;
        double hz;
    } cases[] = {
        {{.mode = HW_PACING_VSYNC}, {.refresh_hz = 144}, 144},
        {{.mode = HW_PACING_VSYNC}, {.refresh_hz = 75, .ignores_vsync = true}, 75},
        {{.mode = HW_PACING_VSYNC}, {.refresh_hz = 0}, 60},
        {{HW_PACING_FIXED, .rate_hz = 90}, {.refresh_hz = 60}, 90},
    };
    hw_engine *engine =
        create(_i % BOTH_MODES, cases[_i / BOTH_MODES].pacing, cases[_i / BOTH_MODES].display);
    hw_engine_run_frames(engine, 100);
    ck_assert_double_eq_tol((double)last.interval_ns, 1e9 / cases[_i / BOTH_MODES].hz, 2);
    ck_assert_double_eq_tol((double)last.animation_ns, (double)last.present_ns, 100);
    rig_destroy(engine);
}
END_TEST

START_TEST(the_pacing_can_change_while_running) {
    hw_engine *engine = create(_i, (hw_pacing){0}, (hw_simulated_display){60, .draw_ns = HW_MS(2)});
    hw_engine_run_frames(engine, 50);
    const hw_ns overlapped_ns = last.latency_ns;
    hw_time_set_pacing(engine, (hw_pacing){.low_latency = true});
    /* An update that overlaps a jump of the rig's clock seems long, and puts the change off. */
    RIG_RUN_UNTIL(engine, last.latency_ns < HW_MS(9));
    ck_assert_int_gt(overlapped_ns, HW_MS(16));
    hw_time_set_pacing(engine, (hw_pacing){.mode = HW_PACING_UNLIMITED});
    hw_engine_run_frames(engine, 5);
    ck_assert_int_eq(last.interval_ns, HW_MS(2));
    rig_destroy(engine);
}
END_TEST

static hw_ns stall_ns;
static hw_time seen_time;

static void stall(hw_frame *frame, void *user) {
    (void)user;
    seen_time = *hw_frame_time(frame);
    rig_pass_time(stall_ns);
}

START_TEST(time_moves_in_every_frame_after_slow_ones_and_soon_at_its_true_rate) {
    hw_engine *engine = rig_create(
        _i % BOTH_MODES,
        (hw_engine_desc){.update = stall, .simulated.refresh_hz = _i / BOTH_MODES ? 60 : 0});
    hw_engine_run_frames(engine, 30);
    stall_ns = HW_SECONDS(2);
    hw_engine_run_frames(engine, 5);
    stall_ns = 0;
    for (int frame = 0; frame < 20; frame++) {
        rig_frame(engine);
        ck_assert_int_gt(seen_time.real_delta_ns, 0);
    }
    ck_assert_double_eq_tol(seen_time.real_delta_s, 1.0 / 60, 1e-5);
    rig_destroy(engine);
}
END_TEST

START_TEST(a_slow_pace_is_no_stall) {
    const hw_engine_desc cases[] = {{.update = stall, .pacing = {HW_PACING_FIXED, .rate_hz = 1}},
                                    {.update = stall, .simulated.refresh_hz = 1}};
    hw_engine *engine = rig_create(_i % BOTH_MODES, cases[_i / BOTH_MODES]);
    hw_engine_run_frames(engine, 60);
    ck_assert_double_eq_tol(seen_time.real_s, 59, 1);
    ck_assert_int_eq(hw_engine_stats(engine).dropped_ns, 0);
    rig_destroy(engine);
}
END_TEST

START_TEST(the_simulated_drivers_queue_a_frame_and_the_gpu_takes_its_time) {
    const hw_driver driver = (hw_driver)_i;
    hw_engine *engine = create(
        RIG_INLINE, (hw_pacing){.low_latency = true},
        (hw_simulated_display){60, .draw_ns = HW_MS(2), .driver = driver, .gpu_ns = HW_MS(9)});
    hw_engine_run_frames(engine, 100);
    const double queued_ns = driver == HW_DRIVER_WAITS_FOR_REFRESH ? 0 : 1e9 / 60;
    ck_assert_double_eq_tol((double)(last.animation_ns - last.present_ns), queued_ns, 1000);
    ck_assert_double_eq_tol((double)last.interval_ns, 1e9 / 60, 2);
    ck_assert(last.latency_ns > HW_MS(11) && last.latency_ns < HW_MS(14));
    ck_assert(last.gpu.total_ns == HW_MS(9) && last.gpu.frame == last.frame);
    hw_time_set_pacing(engine, (hw_pacing){.mode = HW_PACING_UNLIMITED});
    hw_engine_run_frames(engine, 10);
    ck_assert_int_eq(last.interval_ns, HW_MS(9));
    rig_destroy(engine);
}
END_TEST

static int texture_runs, window_runs;

static void count_run(const hw_view *view, const void *data, void *count) {
    (void)view, (void)data;
    ++*(int *)count;
}

static void draw_to_both(hw_frame *frame, void *target) {
    hw_pass_begin(frame, &(hw_pass_desc){.target = *(hw_texture *)target});
    hw_draw_hook(frame, &(hw_hook_desc){.run = count_run, .user = &texture_runs});
    hw_pass_begin(frame, &(hw_pass_desc){0});
    hw_draw_hook(frame, &(hw_hook_desc){.run = count_run, .user = &window_runs});
}

START_TEST(a_hidden_window_still_has_its_textures_drawn) {
    hw_texture target;
    hw_engine *engine = rig_create(_i, (hw_engine_desc){.draw = draw_to_both, .user = &target});
    target = hw_texture_create(engine, &(hw_texture_desc){.width = 4, .height = 4});
    hw_engine_run_frames(engine, 3);
    texture_runs = window_runs = 0;
    hw_input_push(engine, &(hw_input_event){HW_INPUT_VISIBLE, .on = false});
    hw_engine_run_frames(engine, 5);
    ck_assert(texture_runs == 5 && window_runs == 0);
    rig_destroy(engine);
}
END_TEST

static int updates_in_a_while(hw_engine *engine) {
    updates = 0;
    for (int i = 0; i < 10; i++) {
        ck_assert(hw_engine_step(engine));
    }
    return updates;
}

START_TEST(on_demand_makes_one_frame_for_each_cause_and_none_without) {
    hw_engine *engine =
        create(_i, (hw_pacing){.mode = HW_PACING_ON_DEMAND}, (hw_simulated_display){0});
    ck_assert_int_eq(updates_in_a_while(engine), 1);
    ck_assert_int_eq(updates_in_a_while(engine), 0);
    hw_input_push(engine, &(hw_input_event){HW_INPUT_POINTER, .x = 1});
    ck_assert_int_eq(updates_in_a_while(engine), 1);
    hw_engine_wake(engine);
    hw_engine_wake(engine);
    ck_assert_int_eq(updates_in_a_while(engine), 1);
    hw_engine_quit(engine);
    ck_assert(!hw_engine_step(engine));
    const hw_stats stats = hw_engine_stats(engine);
    ck_assert(stats.dropped_ns == 0 && stats.missed_frames == 0);
    rig_destroy(engine);
}
END_TEST

static hw_result load_triangle(hw_load *load, const hw_load_request *request, void *user) {
    (void)request;
    (void)user;
    const hw_mesh_desc triangle = rig_triangle();
    hw_load_mesh(load, &triangle);
    return HW_OK;
}

static void quit_when_ready(hw_frame *frame, void *type) {
    updates++;
    if (hw_want(frame, *(hw_content_type *)type, HW_KEY(1), 0).state == HW_CONTENT_READY) {
        hw_frame_quit(frame);
    }
}

/* On the system's clock, since the sleep that the loader must end is what is tested. */
START_TEST(on_demand_wakes_for_content_that_has_settled) {
    hw_content_type type;
    hw_engine *engine = hw_engine_create(&(hw_engine_desc){.update = quit_when_ready,
                                                           .user = &type,
                                                           .backend = HW_BACKEND_NULL,
                                                           .pacing.mode = HW_PACING_ON_DEMAND},
                                         NULL);
    type = hw_content_type_add(engine, &(hw_content_type_desc){.load = load_triangle});
    hw_engine_run(engine);
    ck_assert_int_eq(updates, 2);
    hw_engine_destroy(engine);
}
END_TEST

static hw_content_state seen;

static void want_one(hw_frame *frame, void *type) {
    updates++;
    seen = hw_want(frame, *(hw_content_type *)type, HW_KEY(1), 0).state;
}

/* No loader has a hand in deferring, so no result arrives to end the sleep. */
START_TEST(on_demand_shows_that_content_was_deferred_and_then_sleeps) {
    hw_content_type type;
    hw_engine *engine = rig_create(
        _i,
        (hw_engine_desc){.update = want_one, .user = &type, .pacing.mode = HW_PACING_ON_DEMAND});
    type = hw_content_type_add(engine, &(hw_content_type_desc){.load = load_triangle});
    hw_content_type_set_enabled(engine, type, false);
    updates_in_a_while(engine);
    ck_assert_int_eq(seen, HW_CONTENT_DEFERRED);
    ck_assert_int_eq(updates_in_a_while(engine), 0);

    hw_engine_sync(engine);
    hw_content_type_set_enabled(engine, type, true);
    while (seen != HW_CONTENT_READY) {
        hw_engine_step(engine);
    }
    hw_engine_sync(engine);
    hw_content_set_budget(engine, 1);
    updates_in_a_while(engine);
    ck_assert_int_eq(seen, HW_CONTENT_DEFERRED);
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(each_mode_keeps_its_rate_and_animates_for_the_moment_of_presenting, 4 * BOTH_MODES),
      TEST_EACH(the_pacing_can_change_while_running, BOTH_MODES),
      TEST_EACH(time_moves_in_every_frame_after_slow_ones_and_soon_at_its_true_rate,
                2 * BOTH_MODES),
      TEST_EACH(a_slow_pace_is_no_stall, 2 * BOTH_MODES),
      TEST_EACH(the_simulated_drivers_queue_a_frame_and_the_gpu_takes_its_time, 3),
      TEST_EACH(a_hidden_window_still_has_its_textures_drawn, BOTH_MODES),
      TEST_EACH(on_demand_makes_one_frame_for_each_cause_and_none_without, BOTH_MODES),
      TEST(on_demand_wakes_for_content_that_has_settled),
      TEST_EACH(on_demand_shows_that_content_was_deferred_and_then_sleeps, BOTH_MODES))
