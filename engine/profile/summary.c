#include "engine/profile/summary.h"

#include "base/common.h"

#include <inttypes.h>

static uint64_t added_count(const hw__summary *summary) {
    return summary->frames + summary->held_frames;
}

void hw__summary_add(hw__summary *summary, const hw__frame_record *record) {
    const hw_frame_stats *frame = &record->stats;
    const bool has_interval = added_count(summary) > 0;
    summary->recent[added_count(summary) % HW__RECENT_FRAMES] = *record;
    if (frame->held) {
        summary->held_frames++;
        return;
    }
    summary->frames++;
    summary->missed_frames += frame->missed;
    hw__histogram_add(&summary->latency, frame->latency_ns);
    hw__histogram_add(&summary->updater_busy, frame->updater_busy_ns);
    hw__histogram_add(&summary->updater_cpu, frame->updater_cpu_ns);
    hw__histogram_add(&summary->render_busy, frame->render_busy_ns);
    if (frame->gpu.total_ns > 0) {
        hw__histogram_add(&summary->gpu, frame->gpu.total_ns);
    }
    if (has_interval) {
        hw__histogram_add(&summary->interval, frame->interval_ns);
        hw__histogram_add(&summary->animation_error, imaxabs(frame->animation_error_ns));
    }
}

void hw__summary_fill(const hw__summary *summary, hw_stats *stats) {
    const hw__histogram *interval = &summary->interval;
    stats->frames = summary->frames;
    stats->held_frames = summary->held_frames;
    stats->missed_frames = summary->missed_frames;
    stats->fps = interval->sum_ns > 0 ? 1e9 * (double)interval->count / interval->sum_ns : 0;
    stats->interval = hw__histogram_percentiles(interval);
    stats->latency = hw__histogram_percentiles(&summary->latency);
    stats->updater_busy = hw__histogram_percentiles(&summary->updater_busy);
    stats->updater_cpu = hw__histogram_percentiles(&summary->updater_cpu);
    stats->render_busy = hw__histogram_percentiles(&summary->render_busy);
    stats->gpu = hw__histogram_percentiles(&summary->gpu);
    stats->animation_error = hw__histogram_percentiles(&summary->animation_error);
}

uint32_t hw__summary_recent_count(const hw__summary *summary) {
    return (uint32_t)HW__MIN(added_count(summary), HW__RECENT_FRAMES);
}

const hw__frame_record *hw__summary_recent(const hw__summary *summary, uint32_t age) {
    const uint64_t place = added_count(summary) + HW__RECENT_FRAMES - 1 - age;
    return &summary->recent[place % HW__RECENT_FRAMES];
}
