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
                 {"baseline", "lock-step pipeline", .run = lock_step}},
    .target_ratio = 3,
    .condition = "at most 0.5 points more missed than the baseline",
    .holds = misses_little_more,
};
