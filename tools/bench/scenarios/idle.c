/* How much of a core an engine uses when it has nothing to do. */
#include "tools/bench/loops.h"
#include "tools/bench/result.h"

#define MOST_PCT 4

enum { VSYNC = 2 };

static void measure(trial *run, const workload *work) {
    const hw_ns start_ns = now_ns();
    const hw_ns start_cpu_ns = process_cpu_ns();
    run_headway(run, work);
    run->cost = 100.0 * (double)(process_cpu_ns() - start_cpu_ns) / (double)(now_ns() - start_ns);
}

static void with_limiter(trial *run) {
    measure(run, &(workload){.duration_ns = HW_SECONDS(1),
                             .pacing = {.mode = HW_PACING_FIXED, .rate_hz = 60}});
}

static void with_vsync(trial *run) {
    measure(run, &(workload){.duration_ns = HW_SECONDS(1), .refresh_hz = 60});
}

static bool uses_little(const result *found) {
    return found->standings[OURS].median <= MOST_PCT && found->standings[VSYNC].median <= MOST_PCT;
}

const scenario idle_scenario = {
    .name = "idle",
    .work = "An empty scene at 60 Hz for a second, with the engine's start and end.",
    .measure = "use of one core",
    .unit = "%",
    .simulated = true,
    .rounds = 3,
    .entrants = {{"ours", "Headway, own limiter", .run = with_limiter},
                 [VSYNC] = {"vsync", "Headway, vsync", .run = with_vsync}},
    .condition = "at most 4%",
    .holds = uses_little,
};
