#include "engine/display/meter.h"

#include "base/common.h"

void hw__meter_finish(hw__meter *meter, hw_frame_stats *stats, hw_ns loader_busy_ns,
                      uint32_t loaders) {
    const hw_frame_stats *tally = &meter->tally;
    const hw_frame_stats *previous = &meter->previous;
    const hw_ns elapsed_ns = stats->present_ns - previous->present_ns;
    if (meter->presents++ > 0) {
        stats->interval_ns = elapsed_ns;
        stats->animation_error_ns = stats->animation_ns - previous->animation_ns - elapsed_ns;
    }
    stats->render_wait_ns = tally->render_wait_ns;
    stats->render_idle_ns = tally->render_idle_ns;
    stats->render_busy_ns = HW__MAX(
        elapsed_ns - tally->render_wait_ns - tally->render_idle_ns - stats->present_call_ns, 0);
    stats->loader_busy_ns = HW__MAX(loader_busy_ns - meter->loader_busy_ns, 0);
    stats->loader_wait_ns = HW__MAX(elapsed_ns * loaders - stats->loader_busy_ns, 0);
    stats->uploads = tally->uploads;
    stats->upload_bytes = tally->upload_bytes;
    stats->upload_ns = tally->upload_ns;

    meter->previous = *stats;
    meter->tally = (hw_frame_stats){0};
    meter->loader_busy_ns = loader_busy_ns;
}
