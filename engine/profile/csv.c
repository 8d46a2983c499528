#include "engine/profile/csv.h"

#include "base/common.h"

enum {
    WHOLE = 0,
    NS_AS_MS = 6,
    DRAWER_NAME = -1,
    PASS_TIMES = -2,
    BLANK = -3
}; /* decimals; the last stands for text */

typedef struct cell {
    const char *column;
    int64_t value;
    int decimals;
} cell;

static void write_pass_times(hw__output *output, const hw_gpu_times *gpu) {
    for (uint32_t i = 0; i < gpu->pass_count; i++) {
        hw__output_text(output, i > 0 ? " " : "");
        hw__output_number(output, gpu->pass_ns[i], NS_AS_MS);
    }
}

/* The header is written by the same table as the rows, so that the two cannot disagree. */
static void write_line(hw__output *output, const hw__frame_record *record, hw_ns origin_ns,
                       bool header) {
    const hw_frame_stats *frame = &record->stats;
    const bool timed = frame->gpu.total_ns > 0;
    const cell cells[] = {
        {"Frame", (int64_t)frame->frame, WHOLE},
        {"Held", frame->held, WHOLE},
        {"Missed", frame->missed, WHOLE},
        /* These five are PresentMon's. */
        {"CPUStartTime", frame->present_ns - frame->latency_ns - origin_ns, NS_AS_MS},
        {"MsBetweenPresents", frame->interval_ns, NS_AS_MS},
        {"MsInPresentAPI", frame->present_call_ns, NS_AS_MS},
        {"AnimationTime", frame->animation_ns - origin_ns, NS_AS_MS},
        {"MsAnimationError", frame->animation_error_ns, NS_AS_MS},

        {"MsInputToPresent", frame->latency_ns, NS_AS_MS},
        {"MsRenderBusy", frame->render_busy_ns, NS_AS_MS},
        {"MsRenderWait", frame->render_wait_ns, NS_AS_MS},
        {"MsRenderIdle", frame->render_idle_ns, NS_AS_MS},
        {"MsUpdaterBusy", frame->updater_busy_ns, NS_AS_MS},
        {"MsUpdaterWait", frame->updater_wait_ns, NS_AS_MS},
        {"MsLoaderBusy", frame->loader_busy_ns, NS_AS_MS},
        {"MsLoaderWait", frame->loader_wait_ns, NS_AS_MS},
        {"Primitives", frame->primitives, WHOLE},
        {"DrawCalls", frame->draw_calls, WHOLE},
        {"Uploads", frame->uploads, WHOLE},
        {"UploadBytes", (int64_t)frame->upload_bytes, WHOLE},
        {"MsUpload", frame->upload_ns, NS_AS_MS},
        {"LoadQueue", frame->load_queue, WHOLE},
        {"UploadQueue", frame->upload_queue, WHOLE},
        {"ResidentBytes", (int64_t)frame->resident_bytes, WHOLE},
        {"MsSlowestDrawer", record->slowest_drawer.busy_ns, NS_AS_MS},
        {"SlowestDrawer", 0, DRAWER_NAME},
        {"MsUpdaterCPU", frame->updater_cpu_ns, NS_AS_MS},
        {"GPUFrame", (int64_t)frame->gpu.frame, timed ? WHOLE : BLANK},
        {"MsGPUTime", frame->gpu.total_ns, timed ? NS_AS_MS : BLANK},
        {"MsGPUPasses", 0, PASS_TIMES},
        {"MsWorkerBusy", frame->worker_busy_ns, NS_AS_MS},
    };
    for (size_t i = 0; i < HW__COUNT(cells); i++) {
        if (header) {
            hw__output_text(output, cells[i].column);
        } else if (cells[i].decimals >= WHOLE) {
            hw__output_number(output, cells[i].value, cells[i].decimals);
        } else if (cells[i].decimals == PASS_TIMES) {
            write_pass_times(output, &frame->gpu);
        } else if (cells[i].decimals == DRAWER_NAME && record->slowest_drawer.name) {
            hw__output_csv_string(output, record->slowest_drawer.name);
        }
        hw__output_char(output, i + 1 < HW__COUNT(cells) ? ',' : '\n');
    }
}

void hw__csv_header(hw__output *output) {
    write_line(output, &(hw__frame_record){0}, 0, true);
}

void hw__csv_row(hw__output *output, const hw__frame_record *record, hw_ns origin_ns) {
    write_line(output, record, origin_ns, false);
}
