#include "engine/update/canvas.h"

#include "threads/clock.h"

void hw__canvas_run_drawers(hw__canvas *canvas, hw_frame *frame, hw__packet *packet) {
    hw__drawers_tidy(&canvas->drawers);
    const uint32_t count = canvas->drawers.list.count;
    const bool has_stats = HW__ARRAY_RESERVE(canvas->drawers.allocator, &packet->drawers, count);
    hw__wants *const outer_wants = frame->wants;
    hw_ns start_ns = count > 0 ? hw__clock_now(canvas->clock) : 0;
    packet->drawers.count = 0;
    frame->wants = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const hw__drawer drawer = canvas->drawers.list.items[i];
        if (!drawer.enabled) {
            continue;
        }
        const uint32_t queued_before = hw__recorder_count(&canvas->recorder);
        const hw__scope scope =
            hw__activity_enter(canvas->activity, HW__DOING_DRAWER, drawer.desc.name);
        drawer.desc.draw(frame, drawer.desc.user);
        hw__activity_leave(canvas->activity, scope);

        const hw_ns end_ns = hw__clock_now(canvas->clock);
        if (has_stats) {
            packet->drawers.items[packet->drawers.count++] =
                (hw_drawer_stats){drawer.desc.name, end_ns - start_ns,
                                  hw__recorder_count(&canvas->recorder) - queued_before};
        }
        start_ns = end_ns;
    }
    frame->wants = outer_wants;
}

static void sort_some(void *context, uint32_t job) {
    const hw__canvas *canvas = context;
    hw__sorter_sort(&canvas->sorter, &canvas->recorder, job);
}

void hw__canvas_finish(hw__canvas *canvas, const hw__packet *packet) {
    if (packet->fate != HW__FRAME_DISCARDED && canvas->recorder.queued > 0) {
        const hw__scope scope = hw__activity_enter(canvas->activity, HW__DOING_ENGINE, "sort");
        hw__sorter_plan(&canvas->sorter, &canvas->recorder);
        const hw__jobs jobs = {canvas->sorter.job_count, sort_some, canvas, HW__DOING_ENGINE,
                               "sort buckets"};
        hw__workers_run(canvas->workers, &jobs, canvas->activity);
        hw__sorter_finish(&canvas->sorter, &canvas->recorder);
        hw__activity_leave(canvas->activity, scope);
    }
    hw__recorder_end(&canvas->recorder);
}

void hw__canvas_free(hw__canvas *canvas) {
    const hw_allocator *allocator = canvas->drawers.allocator;
    HW__ARRAY_FREE(allocator, &canvas->drawers.list);
    hw__recorder_free(&canvas->recorder);
    hw__sorter_free(&canvas->sorter, allocator);
    hw__glyphs_free(&canvas->glyphs);
}
