/* How the frame threads and the loaders share the processor. The linker replaces the system's clock
 * and its sleeps, so that a real sleep shows although the test takes no time. */
#include "tests/loader/tiles.h"

#include "threads/os.h"

#include <sys/resource.h>
#include <time.h>

enum { LOWEST_PRIORITY_NICE = 19 };

static _Atomic hw_ns skipped_ns; /* what the system's clock is ahead by */
static bool loaders_are_runnable;

/* Of the calling thread. */
static _Thread_local hw_ns slept_ns;
static _Thread_local int waits;

static hw_ns ns_of(const struct timespec *time) {
    return HW_SECONDS(time->tv_sec) + time->tv_nsec;
}

static int skip_sleep(hw_ns duration_ns) {
    waits++;
    if (duration_ns > 0) {
        slept_ns += duration_ns;
        skipped_ns += duration_ns;
    }
    return 0;
}

int __real_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, void *left);
int __wrap_nanosleep(const struct timespec *time, void *left);
int __wrap_usleep(unsigned duration_us);
void __real_hw__os_wait_on(_Atomic uint32_t *word, uint32_t expected, hw_ns deadline_ns);
void __wrap_hw__os_wait_on(_Atomic uint32_t *word, uint32_t expected, hw_ns deadline_ns);
bool __wrap_hw__os_is_runnable(hw__os_thread thread);

/* Every other clock is a thread's processor time, of which no thread gets any. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *time) {
    __real_clock_gettime(CLOCK_MONOTONIC, time);
    const hw_ns now_ns = clock == CLOCK_MONOTONIC ? ns_of(time) + skipped_ns : 0;
    *time = (struct timespec){now_ns / HW_SECONDS(1), now_ns % HW_SECONDS(1)};
    return 0;
}

int __wrap_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, void *left) {
    (void)clock, (void)left;
    return skip_sleep(ns_of(time) - (flags & TIMER_ABSTIME ? hw__os_now() : 0));
}

int __wrap_nanosleep(const struct timespec *time, void *left) {
    (void)left;
    return skip_sleep(ns_of(time));
}

int __wrap_usleep(unsigned duration_us) {
    return skip_sleep(HW_US(duration_us));
}

void __wrap_hw__os_wait_on(_Atomic uint32_t *word, uint32_t expected, hw_ns deadline_ns) {
    waits++;
    __real_hw__os_wait_on(word, expected,
                          deadline_ns == HW_FOREVER ? HW_FOREVER : deadline_ns - skipped_ns);
}

bool __wrap_hw__os_is_runnable(hw__os_thread thread) {
    (void)thread;
    return loaders_are_runnable;
}

static hw_frame_stats last;

/* Keeps the system's clock in step with the rig's. */
static void note_frame(const hw_frame_stats *stats, void *user) {
    (void)user;
    skipped_ns += stats->interval_ns;
    last = *stats;
}

/* Left to choose, loaders would not take the lowest priority while this machine is busy. */
static void create(int mode, hw_pacing pacing, hw_simulated_display display) {
    tiles_create(mode, (hw_engine_desc){.loader_priority = HW_LOADER_PRIORITY_LOWEST,
                                        .simulated = display,
                                        .pacing = pacing,
                                        .profile.on_frame = note_frame});
}

static void run_and_watch(uint64_t frames) {
    hw_engine_run_frames(world.engine, 50);
    slept_ns = waits = 0;
    hw_engine_run_frames(world.engine, frames);
}

static void finish(void) {
    gate_open(&tiles[0].may_finish);
    tiles_destroy();
}

static const hw_pacing paced[] = {
    {.mode = HW_PACING_VSYNC}, {.low_latency = true}, {HW_PACING_FIXED, .rate_hz = 60}};

/* The pace is kept on the rig's clock, so any sleep on the system's is one that no frame asked for.
 * Only the threaded engine has another thread to wait for. */
START_TEST(while_frames_leave_idle_time_the_render_thread_never_sleeps_for_a_loader) {
    const int mode = _i % BOTH_MODES;
    create(mode, paced[_i / BOTH_MODES], (hw_simulated_display){60, .draw_ns = HW_MS(4)});
    tiles[1].texture_px = 1024;
    tiles[1].wanted = true;
    tiles[0].priority = -1;
    tiles_block_a_loader(0);
    for (int starved = 0; starved < 2; starved++) {
        loaders_are_runnable = starved;
        run_and_watch(1500);
        ck_assert_int_eq(slept_ns, 0);
        ck_assert(mode == RIG_THREADED || waits == 0);
    }
    finish();
}
END_TEST

START_TEST(the_render_thread_never_sleeps_between_uploads) {
    create(RIG_INLINE, paced[_i],
           (hw_simulated_display){60, .draw_ns = HW_MS(4), .upload_bytes_per_s = 1e8});
    tiles[1].texture_px = 2048;
    tiles[1].wanted = true;
    RIG_RUN_UNTIL(world.engine, last.upload_bytes > 0);
    waits = 0;
    while (tiles[1].seen.state != HW_CONTENT_READY) {
        rig_frame(world.engine);
    }
    ck_assert_int_eq(waits, 0);
    tiles_destroy();
}
END_TEST

START_TEST(frames_that_leave_no_idle_time_give_a_tenth_to_loaders_that_starve_and_to_no_others) {
    create(_i, (hw_pacing){.mode = HW_PACING_UNLIMITED},
           (hw_simulated_display){.draw_ns = HW_MS(10)});
    tiles_block_a_loader(0);
    run_and_watch(500);
    ck_assert_int_eq(slept_ns, 0); /* it waits for storage, and time would not help it */

    loaders_are_runnable = true;
    const hw_ns start_ns = hw__os_now();
    run_and_watch(1000);
    ck_assert_int_ge(slept_ns, HW_MS(10) * 1000 / 20);
    ck_assert_int_le(slept_ns, (hw__os_now() - start_ns) / 8);
    finish();
}
END_TEST

static _Thread_local bool is_render_thread;

/* An update takes no time, whatever the render thread does with the rig's clock meanwhile. */
static hw_ns read_clock(void *user) {
    return is_render_thread ? rig_clock().now(user) : 0;
}

static void want_blocked_tile(hw_frame *frame, void *user) {
    (void)user;
    if (tiles[0].wanted) {
        hw_want(frame, world.type, HW_KEY(0), 0);
    }
}

START_TEST(while_content_loads_the_update_starts_late_and_no_frame_is_missed) {
    is_render_thread = true;
    const hw_content_type_desc type = tiles_type();
    world.engine = hw_engine_create(
        &(hw_engine_desc){.draw = want_blocked_tile,
                          .backend = HW_BACKEND_NULL,
                          .simulated = {60, .draw_ns = HW_MS(2)},
                          .threading = HW_THREADING_THREADED,
                          .time.clock = {read_clock, rig_clock().sleep_until, NULL},
                          .profile = {.on_frame = note_frame, .watchdog_ns = HW_FOREVER}},
        NULL);
    world.type = hw_content_type_add(world.engine, &type);
    run_and_watch(50);
    const hw_ns usual_ns = last.latency_ns;
    tiles_block_a_loader(0);
    run_and_watch(50);
    ck_assert_int_le(last.latency_ns, usual_ns - HW_HZ(60) / 4);
    ck_assert_uint_eq(hw_engine_stats(world.engine).missed_frames, 0);
    finish();
}
END_TEST

static _Atomic int updater_nice, loader_nice;

/* Linux keeps a nice value for each thread. */
static hw_result note_loader_nice(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)request, (void)user;
    loader_nice = getpriority(PRIO_PROCESS, 0);
    return HW_OK;
}

static hw_content_state state;

static void note_updater_nice(hw_frame *frame, void *type) {
    updater_nice = getpriority(PRIO_PROCESS, 0);
    state = hw_want(frame, *(hw_content_type *)type, HW_KEY(0), 0).state;
}

START_TEST(loaders_run_at_the_lowest_priority_and_the_frame_threads_keep_theirs) {
    const int usual_nice = getpriority(PRIO_PROCESS, 0);
    hw_content_type type;
    hw_engine *engine =
        rig_create(_i, (hw_engine_desc){.update = note_updater_nice,
                                        .user = &type,
                                        .loader_priority = HW_LOADER_PRIORITY_LOWEST,
                                        .time.skip_start_hold = true});
    type = hw_content_type_add(engine, &(hw_content_type_desc){.load = note_loader_nice});
    RIG_RUN_UNTIL(engine, state == HW_CONTENT_READY);
    ck_assert_int_eq(loader_nice, LOWEST_PRIORITY_NICE);
    ck_assert_int_eq(updater_nice, usual_nice);
    ck_assert_int_eq(getpriority(PRIO_PROCESS, 0), usual_nice);
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(while_frames_leave_idle_time_the_render_thread_never_sleeps_for_a_loader,
                COUNT_OF(paced) * BOTH_MODES),
      TEST_EACH(the_render_thread_never_sleeps_between_uploads, COUNT_OF(paced)),
      TEST_EACH(frames_that_leave_no_idle_time_give_a_tenth_to_loaders_that_starve_and_to_no_others,
                BOTH_MODES),
      TEST(while_content_loads_the_update_starts_late_and_no_frame_is_missed),
      TEST_EACH(loaders_run_at_the_lowest_priority_and_the_frame_threads_keep_theirs, BOTH_MODES))
