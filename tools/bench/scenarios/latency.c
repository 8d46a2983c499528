/* How old the input is by the time its frame is on screen. */
#include "tools/bench/loops.h"
#include "tools/bench/result.h"

static const workload work = {
    .duration_ns = HW_SECONDS(4),
    .warm_up_frames = 30,
    .update_ns = HW_MS(2),
    .draw_ns = HW_MS(2),
    .refresh_hz = 60,
    .pacing.low_latency = true,
};

static void ours(trial *run) {
    run_headway(run, &work);
    run->cost = median_latency_ms(run->record);
}

static void lock_step(trial *run) {
    run_lock_step(run, &work);
    run->cost = median_latency_ms(run->record);
}

static void one_thread(trial *run) {
    run_one_thread(run, &work);
    run->cost = median_latency_ms(run->record);
}

static void one_thread_clearing(trial *run) {
    workload clearing = work;
    clearing.clears_after_swap = true;
    run_one_thread(run, &clearing);
    run->cost = median_latency_ms(run->record);
}

/* It is told the work and the rate in advance, and leaves 2 ms to spare for waking late. */
static void one_thread_with_delay(trial *run) {
    workload delayed = work;
    delayed.frame_delay_ns = HW_HZ(work.refresh_hz) - work.update_ns - work.draw_ns - HW_MS(2);
    run_one_thread(run, &delayed);
    run->cost = median_latency_ms(run->record);
}

static bool misses_little_more(const result *found) {
    const standing *all = found->standings;
    return all[OURS].figures[MISSED_PCT] <= all[BASELINE].figures[MISSED_PCT] + 0.5;
}

const scenario latency_scenario = {
    .name = "latency",
    .work = "2 ms of update and 2 ms of draw at 60 Hz, with Headway in low-latency mode.",
    .measure = "input to present",
    .unit = "ms",
    .simulated = true,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "lock-step pipeline", lock_step, .side = SIDE_RIVAL},
                 {"one_thread", "one-thread loop", one_thread, .side = SIDE_RIVAL}},
    .target_ratio = 3,
    .strongest_target = 2.2,
    .condition = "at most 0.5 points more missed than the baseline",
    .holds = misses_little_more,
};

const scenario latency_tuned_scenario = {
    .name = "latency-tuned",
    .work = "The work of latency, against a loop that starts each frame late by a fixed delay, "
            "tuned for this very work.",
    .measure = "input to present",
    .unit = "ms",
    .simulated = true,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "one thread, tuned delay", one_thread_with_delay,
                  .side = SIDE_RIVAL}},
};

const scenario latency_queued_scenario = {
    .name = "latency-queued",
    .work = "The work of latency" ON_QUEUED_DRIVER,
    .measure = "input to screen",
    .unit = "ms",
    .simulated = true,
    .driver = HW_DRIVER_WAITS_FOR_PREVIOUS,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "one-thread loop", one_thread, .side = SIDE_RIVAL}},
};

const scenario latency_mesa_scenario = {
    .name = "latency-mesa",
    .work = "The work of latency" ON_MESA_DRIVER,
    .measure = "input to screen",
    .unit = "ms",
    .simulated = true,
    .driver = HW_DRIVER_WAITS_AT_NEXT_DRAW,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "one-thread loop", one_thread, SIDE_RIVAL, .once = true},
                 {"clearing", "the same, clearing after swap", one_thread_clearing,
                  .side = SIDE_RIVAL}},
};
