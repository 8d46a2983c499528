/* How evenly things move when the program's clock is noisy and the display is not. */
#include "tools/bench/loops.h"

#include <math.h>
#include <stdlib.h>

#define REFRESH_HZ 60
#define JITTER_NS HW_MS(1)

/* A late frame upsets the steps of those already in the pipeline behind it. */
enum { FRAMES_UPSET_BY_A_MISS = 3 };

/* The true time, plus an error that moves straight from one seeded value to the next eight times a
 * refresh. Reading it more often gains nothing, and it never runs backwards. */
static hw_ns jittered_now(void *user) {
    (void)user;
    const hw_ns true_ns = now_ns();
    const hw_ns eighths = 8 * true_ns;
    const uint64_t knot = (uint64_t)(eighths / HW_HZ(REFRESH_HZ));
    const double along = (double)(eighths % HW_HZ(REFRESH_HZ)) / (double)HW_HZ(REFRESH_HZ);
    const double noise = (1 - along) * random_unit(knot) + along * random_unit(knot + 1);
    return true_ns + (hw_ns)((2 * noise - 1) * (double)JITTER_NS);
}

static void jittered_sleep_until(hw_ns time_ns, void *user) {
    for (hw_ns seen_ns = jittered_now(user); seen_ns < time_ns; seen_ns = jittered_now(user)) {
        sleep_until(now_ns() + time_ns - seen_ns);
    }
}

static const workload work = {
    .duration_ns = HW_MS(3500),
    .warm_up_frames = 30,
    .update_ns = HW_MS(2),
    .draw_ns = HW_MS(2),
    .refresh_hz = REFRESH_HZ,
    .clock = {.now = jittered_now, .sleep_until = jittered_sleep_until},
};

static double p99_animation_error_ms(const recording *record) {
    const hw_ns period_ns = HW_HZ(REFRESH_HZ);
    double *errors = allocate(record->frame_count, sizeof *errors);
    size_t count = 0;
    uint32_t calm_from = first_measured_frame(record);
    for (uint32_t i = 1; i < record->frame_count; i++) {
        if (refreshes_missed_before(record, i, period_ns) > 0 &&
            i + FRAMES_UPSET_BY_A_MISS > calm_from) {
            calm_from = i + FRAMES_UPSET_BY_A_MISS;
        }
        if (i >= calm_from) {
            const hw_ns step_ns =
                record->frames[i].animation_ns - record->frames[i - 1].animation_ns;
            errors[count++] = fabs(milliseconds(step_ns - period_ns));
        }
    }
    const double found = percentile(errors, count, 99);
    free(errors);
    return found;
}

static void ours(trial *run) {
    run_headway(run, &work);
    run->cost = p99_animation_error_ms(run->record);
}

static void time_at_update(trial *run) {
    run_lock_step(run, &work);
    run->cost = p99_animation_error_ms(run->record);
}

typedef struct snapper {
    uint32_t frames;
    hw_ns shown_ns;
} snapper;

/* Moves on by whole refreshes, and by a little of what is left over, so that it would keep in step
 * with a display that is a part in a thousand off its stated rate. */
static hw_ns snapped_now(void *user) {
    enum { FRAMES_OFF_THE_BEAT = 2, FRAMES_TO_CATCH_UP = 64 };
    snapper *self = user;
    const hw_ns period_ns = HW_HZ(REFRESH_HZ);
    const hw_ns read_ns = jittered_now(NULL);
    if (self->frames++ < FRAMES_OFF_THE_BEAT) {
        self->shown_ns = read_ns;
    }
    self->shown_ns += (read_ns - self->shown_ns + period_ns / 2) / period_ns * period_ns;
    self->shown_ns += (read_ns - self->shown_ns) / FRAMES_TO_CATCH_UP;
    return self->shown_ns;
}

static void snapped_steps(trial *run) {
    snapper state = {0};
    workload snapped = work;
    snapped.clock = (hw_clock){.now = snapped_now, .user = &state};
    run_one_thread(run, &snapped);
    run->cost = p99_animation_error_ms(run->record);
}

const scenario smoothness_scenario = {
    .name = "smoothness",
    .work = "60 Hz, with up to 1 ms of jitter either way on every time that the program reads. "
            "A missed refresh, with the two frames after it, is counted apart.",
    .measure = "p99 animation error",
    .unit = "ms",
    .simulated = true,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "time read at update", time_at_update, .side = SIDE_RIVAL},
                 {"snapped", "steps snapped to the rate", snapped_steps, .side = SIDE_RIVAL}},
    .target_ratio = 7,
};
