#include "engine/update/timeline.h"

#include "base/common.h"

void hw__timeline_init(hw__timeline *timeline, hw_time *time, const hw_time_desc *desc) {
    *timeline = (hw__timeline){
        .max_frame_ns = desc->max_frame_ns,
        .virtual_frame_ns = desc->deterministic ? desc->deterministic_frame_ns : 0,
        .max_steps = HW__OR(desc->max_steps, INT64_MAX),
        .scale = 1,
    };
    *time = (hw_time){.step_ns = desc->step_ns, .step_s = hw__seconds(desc->step_ns), .scale = 1};
}

/* A corrected prediction can lie before the last one, and time then waits for it. */
static hw_ns take_interval(hw__timeline *timeline, hw_ns now_ns) {
    const hw_ns interval_ns = timeline->started ? HW__MAX(now_ns - timeline->last_ns, 0) : 0;
    timeline->last_ns = timeline->started ? timeline->last_ns + interval_ns : now_ns;
    return interval_ns;
}

static hw_ns simulated(hw__timeline *timeline, hw_ns real_ns) {
    if (timeline->paused) {
        return 0;
    }
    const double exact_ns = (double)real_ns * timeline->scale + timeline->carry_ns;
    const hw_ns whole_ns = (hw_ns)exact_ns;
    timeline->carry_ns = exact_ns - (double)whole_ns;
    return whole_ns;
}

/* Drops whole steps only, so that the world never jumps back between two of them. */
static hw_ns cap_steps(hw__timeline *timeline, hw_ns sim_delta_ns, hw_ns step_ns) {
    const int64_t due = (timeline->unstepped_ns + sim_delta_ns) / step_ns;
    const int64_t excess = HW__MAX(due - timeline->max_steps, 0);
    timeline->dropped_steps += (uint64_t)excess;
    return sim_delta_ns - excess * step_ns;
}

static void publish(const hw__timeline *timeline, hw_time *time) {
    time->real_s = hw__seconds(time->real_ns);
    time->sim_s = hw__seconds(time->sim_ns);
    time->real_delta_s = hw__seconds(time->real_delta_ns);
    time->sim_delta_s = hw__seconds(time->sim_delta_ns);
    time->step_fraction = (float)((double)timeline->unstepped_ns / (double)time->step_ns);
}

uint64_t hw__timeline_advance(hw__timeline *timeline, hw_time *time, hw_ns now_ns, hw_ns slept_ns) {
    const hw_ns interval_ns = take_interval(timeline, now_ns);
    timeline->started = true;
    if (timeline->virtual_frame_ns > 0) {
        slept_ns = 0;
        time->real_delta_ns = timeline->virtual_frame_ns;
    } else {
        slept_ns = HW__MIN(slept_ns, interval_ns);
        const hw_ns longest_ns = HW__MAX(timeline->max_frame_ns, timeline->period_ns / 4 * 5);
        time->real_delta_ns = HW__MIN(interval_ns - slept_ns, longest_ns);
        timeline->dropped_ns += interval_ns - slept_ns - time->real_delta_ns;
    }
    time->sim_delta_ns =
        cap_steps(timeline, simulated(timeline, time->real_delta_ns), time->step_ns);
    time->real_ns += time->real_delta_ns + slept_ns;
    time->sim_ns += time->sim_delta_ns + simulated(timeline, slept_ns);
    time->paused = timeline->paused;
    time->scale = timeline->scale;

    timeline->unstepped_ns += time->sim_delta_ns;
    const hw_ns steps = timeline->unstepped_ns / time->step_ns;
    timeline->unstepped_ns -= steps * time->step_ns;
    publish(timeline, time);
    return (uint64_t)steps;
}

void hw__timeline_drop(hw__timeline *timeline, hw_ns lost_ns) {
    timeline->last_ns += lost_ns;
    timeline->dropped_ns += timeline->virtual_frame_ns > 0 ? 0 : lost_ns;
}

void hw__timeline_hold(hw__timeline *timeline, hw_time *time, hw_ns now_ns) {
    take_interval(timeline, now_ns);
    time->real_delta_ns = time->sim_delta_ns = 0;
    publish(timeline, time);
}
