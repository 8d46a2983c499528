/* What a second thread gains, and that having no second core costs nothing. */
#include "tools/bench/loops.h"
#include "tools/common/system.h"

#include <errno.h>
#include <string.h>

static const workload work = {
    .duration_ns = HW_MS(600),
    .warm_up_frames = 5,
    .update_ns = HW_MS(4),
    .draw_ns = HW_MS(4),
    .pacing.mode = HW_PACING_UNLIMITED,
};

static void ours(trial *run) {
    run_headway(run, &work);
    run->cost = mean_frame_ms(run->record);
}

static void one_thread(trial *run) {
    run_one_thread(run, &work);
    run->cost = mean_frame_ms(run->record);
}

static void lock_step(trial *run) {
    run_lock_step(run, &work);
    run->cost = mean_frame_ms(run->record);
}

/* Threads that start meanwhile inherit the one core. */
static void on_one_core(void (*entrant_run)(trial *), trial *run) {
    if (!system_keep_to_one_core(true)) {
        die("one-core: cannot keep to one core: %s", strerror(errno));
    }
    entrant_run(run);
    system_keep_to_one_core(false);
}

static void ours_on_one_core(trial *run) {
    on_one_core(ours, run);
}

static void one_thread_on_one_core(trial *run) {
    on_one_core(one_thread, run);
}

const scenario overlap_scenario = {
    .name = "overlap",
    .work = "4 ms of update and 4 ms of draw, as fast as possible. The ratio cannot pass 2.",
    .measure = "frame time",
    .unit = "ms",
    .simulated = true,
    .rounds = 5,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "one-thread loop", one_thread, .side = SIDE_RIVAL},
                 {"lock_step", "lock-step pipeline", lock_step, .side = SIDE_RIVAL}},
    .target_ratio = 1.9,
};

const scenario one_core_scenario = {
    .name = "one-core",
    .work = "The work of overlap, pinned to one core, with Headway choosing its own threading.",
    .measure = "frame time",
    .unit = "ms",
    .simulated = true,
    .rounds = 5,
    .entrants = {{"ours", "Headway", .run = ours_on_one_core},
                 {"baseline", "one-thread loop", one_thread_on_one_core, .side = SIDE_RIVAL}},
    .target_ratio = 0.97,
};
