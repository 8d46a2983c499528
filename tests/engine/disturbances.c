/* What a desktop does to a running program: it hides, stalls, confines and interrupts it. */
#include "engine/engine.h"
#include "tests/support/rig.h"

#include <stdlib.h>

/* ---- A window that cannot be seen ---- */

static bool hidden;
static int presents, draws, updates;
static hw_frame_stats last;

/* As some compositors do, this display would never refresh a hidden window. */
static void wait_for_refresh(hw_ns time_ns, void *user) {
    ck_assert_msg(!hidden, "present would block for ever");
    presents++;
    rig_clock().sleep_until(time_ns, user);
}

static void count_draw(const hw_view *view, const void *data, void *user) {
    (void)view, (void)data, (void)user;
    draws++;
}

static void draw_a_bit_of_everything(hw_frame *frame, void *user) {
    (void)user;
    updates++;
    hw_pass_begin(frame, &(hw_pass_desc){0});
    hw_draw(frame, &(hw_draw_desc){.mesh = hw_engine_builtins(hw_frame_engine(frame))->cube});
    hw_draw_stats(frame, 0, 0);
    hw_draw_hook(frame, &(hw_hook_desc){.run = count_draw});
}

static void note_frame(const hw_frame_stats *stats, void *user) {
    (void)user;
    last = *stats;
}

START_TEST(a_hidden_or_empty_window_runs_at_20_hz_without_presenting_and_comes_back) {
    static const hw_input_event changes[][2] = {
        {{HW_INPUT_VISIBLE, .on = false}, {HW_INPUT_VISIBLE, .on = true}},
        {{HW_INPUT_RESIZE, .width = 0, .height = 0}, {HW_INPUT_RESIZE, .width = 9, .height = 9}},
    };
    const hw_clock display_clock = {rig_clock().now, wait_for_refresh, NULL};
    hw_engine *engine =
        rig_create(_i % BOTH_MODES, (hw_engine_desc){.update = draw_a_bit_of_everything,
                                                     .simulated = {60, .clock = display_clock},
                                                     .profile.on_frame = note_frame});
    hw_engine_run_frames(engine, 10);

    hw_input_push(engine, &changes[_i / BOTH_MODES][0]);
    hidden = true;
    presents = draws = updates = 0;
    const hw_ns start_ns = rig.now_ns;
    hw_engine_run_frames(engine, 2000);
    ck_assert(updates == 2000 && draws == 0);
    ck_assert_double_eq_tol(hw__seconds(rig.now_ns - start_ns), 100, 0.1);
    ck_assert_int_eq(last.render_idle_ns, HW_MS(50));

    hidden = false;
    hw_input_push(engine, &changes[_i / BOTH_MODES][1]);
    hw_engine_run_frames(engine, 50);
    ck_assert(presents == 50 && draws == 50);
    ck_assert_double_eq_tol((double)last.interval_ns, 1e9 / 60, 2);
    rig_destroy(engine);
}
END_TEST

/* ---- Stalls, and frames of many steps or none ---- */

static hw_time longest; /* of the frames so far */
static int steps, taps_in_steps, taps_in_updates;

static void count_step(hw_frame *frame, void *user) {
    (void)user;
    steps++;
    taps_in_steps += hw_frame_input(frame)->pressed[HW_KEY_SPACE];
}

static void count_update(hw_frame *frame, void *user) {
    (void)user;
    const hw_time *time = hw_frame_time(frame);
    longest = time->sim_delta_ns > longest.sim_delta_ns ? *time : longest;
    taps_in_updates += hw_frame_input(frame)->pressed[HW_KEY_SPACE];
}

START_TEST(a_dragged_window_or_a_sleeping_machine_does_not_make_the_world_leap) {
    const hw_ns stall_ns = _i < BOTH_MODES ? HW_SECONDS(5) : HW_SECONDS(60);
    hw_engine *engine =
        rig_create(_i % BOTH_MODES, (hw_engine_desc){.step = count_step, .update = count_update});
    for (int frame = 0; frame < 60; frame++) {
        ck_assert(hw_engine_step(engine));
        rig_pass_time(frame == 30 ? stall_ns : 0);
    }
    hw_engine_sync(engine);
    ck_assert_int_eq(longest.sim_delta_ns, HW_MS(250));
    ck_assert_int_le(steps, 60 + 15);
    ck_assert_double_eq_tol(hw__seconds(hw_engine_stats(engine).dropped_ns),
                            hw__seconds(stall_ns) - 0.25, 0.05);
    rig_destroy(engine);
}
END_TEST

START_TEST(a_quick_tap_is_seen_once_whether_a_frame_has_two_steps_or_none) {
    const hw_ns step_ns = _i < BOTH_MODES ? HW_HZ(120) : HW_HZ(20);
    hw_engine *engine = rig_create(
        _i % BOTH_MODES,
        (hw_engine_desc){.step = count_step, .update = count_update, .time.step_ns = step_ns});
    for (int tap = 1; tap <= 10; tap++) {
        hw_input_push(engine, &(hw_input_event){HW_INPUT_BUTTON, HW_KEY_SPACE, .on = true});
        hw_input_push(engine, &(hw_input_event){HW_INPUT_BUTTON, HW_KEY_SPACE, .on = false});
        hw_engine_run_frames(engine, 7);
        ck_assert(taps_in_steps == tap && taps_in_updates == tap);
    }
    ck_assert(_i < BOTH_MODES ? steps > 130 : steps < 30);
    rig_destroy(engine);
}
END_TEST

/* ---- A container's quota; tests/threads/linux.c reads it ---- */

static uint32_t cores = 2;
static hw_ns longest_spin_ns;

uint32_t __wrap_hw__os_usable_cores(void);
uint32_t __wrap_hw__os_usable_cores(void) {
    return cores;
}

void __real_hw__clock_wait_until(const hw_clock *clock, hw_ns deadline_ns, hw_ns spin_ns);
void __wrap_hw__clock_wait_until(const hw_clock *clock, hw_ns deadline_ns, hw_ns spin_ns);
void __wrap_hw__clock_wait_until(const hw_clock *clock, hw_ns deadline_ns, hw_ns spin_ns) {
    longest_spin_ns = HW__MAX(longest_spin_ns, spin_ns);
    __real_hw__clock_wait_until(clock, deadline_ns, spin_ns);
}

START_TEST(nothing_spins_on_one_core_or_behind_a_hidden_window) {
    static const struct {
        uint32_t cores;
        hw_threading asked, chosen;
        bool visible, limiter_spins, hand_off_spins;
    } cases[] = {
        {64, HW_THREADING_AUTO, HW_THREADING_THREADED, true, true, true},
        {64, HW_THREADING_AUTO, HW_THREADING_THREADED, false, false, true},
        {1, HW_THREADING_AUTO, HW_THREADING_INLINE, true, false, false},
        {1, HW_THREADING_THREADED, HW_THREADING_THREADED, true, false, false},
    };
    cores = cases[_i].cores;
    test_set_env("HEADWAY_THREADING", NULL);
    hw_engine *engine = hw_engine_create(&(hw_engine_desc){.backend = HW_BACKEND_NULL,
                                                           .threading = cases[_i].asked,
                                                           .time.clock = rig_clock()},
                                         NULL);
    hw_input_push(engine, &(hw_input_event){HW_INPUT_VISIBLE, .on = cases[_i].visible});
    hw_engine_run_frames(engine, 40);
    ck_assert_int_eq(hw_engine_get_info(engine)->threading, cases[_i].chosen);
    ck_assert_int_eq(longest_spin_ns > 0, cases[_i].limiter_spins);
    ck_assert_int_eq(engine->frames.readable.spin_ns > 0, cases[_i].hand_off_spins);
    ck_assert_int_le(engine->frames.writable.spin_ns, engine->frames.readable.spin_ns);
    hw_engine_destroy(engine);
}
END_TEST

START_TEST(the_updater_spins_only_after_a_short_wait) {
    cores = 64;
    hw_engine *engine =
        rig_create(RIG_THREADED, (hw_engine_desc){.pacing.mode = HW_PACING_UNLIMITED});
    rig_frame(engine);
    for (int i = 0; i < 4; i++) {
        rig_pass_time(i % 2 ? HW_US(900) : HW_MS(1));
        rig_frame(engine);
        ck_assert_int_eq(engine->frames.writable.spin_ns > 0, i % 2);
    }
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(a_hidden_or_empty_window_runs_at_20_hz_without_presenting_and_comes_back,
                2 * BOTH_MODES),
      TEST_EACH(a_dragged_window_or_a_sleeping_machine_does_not_make_the_world_leap,
                2 * BOTH_MODES),
      TEST_EACH(a_quick_tap_is_seen_once_whether_a_frame_has_two_steps_or_none, 2 * BOTH_MODES),
      TEST(the_updater_spins_only_after_a_short_wait),
      TEST_EACH(nothing_spins_on_one_core_or_behind_a_hidden_window, 4))
