#include "tools/bench/recording.h"

#include <math.h>
#include <stdlib.h>

void record_span(recording *record, lane kind, hw_ns start_ns) {
    span_list *list = &record->lanes[kind];
    if (list->count < MAX_SPANS) {
        list->spans[list->count].start_ns = start_ns;
        list->spans[list->count++].end_ns = now_ns();
    }
}

void record_work(recording *record, lane kind, hw_ns cost_ns) {
    if (cost_ns > 0) {
        const hw_ns start_ns = now_ns();
        burn(cost_ns);
        record_span(record, kind, start_ns);
    }
}

void record_shown(recording *record, uint64_t index, hw_ns input_ns, hw_ns shown_ns) {
    if (index < MAX_FRAMES) {
        record->frames[index].input_ns = input_ns;
        record->frames[index].present_ns = shown_ns;
        record->frame_count = (uint32_t)index + 1;
    }
}

void record_present(recording *record, uint64_t index, hw_ns latency_ns) {
    const hw_ns present_ns = now_ns();
    record_shown(record, index, present_ns - latency_ns, present_ns);
}

uint32_t first_measured_frame(const recording *record) {
    return record->warm_up_frames + 1;
}

hw_ns interval_before(const recording *record, uint32_t index) {
    return record->frames[index].present_ns - record->frames[index - 1].present_ns;
}

int64_t refreshes_missed_before(const recording *record, uint32_t index, hw_ns period_ns) {
    const int64_t refreshes = (interval_before(record, index) + period_ns / 2) / period_ns;
    return refreshes > 1 ? refreshes - 1 : 0;
}

static hw_ns latency_of(const recording *record, uint32_t index) {
    return record->frames[index].present_ns - record->frames[index].input_ns;
}

static double percentile_ms(const recording *record, hw_ns (*figure)(const recording *, uint32_t),
                            double percent) {
    double *values = allocate(record->frame_count, sizeof *values);
    size_t count = 0;
    for (uint32_t i = first_measured_frame(record); i < record->frame_count; i++) {
        values[count++] = milliseconds(figure(record, i));
    }
    const double found = percentile(values, count, percent);
    free(values);
    return found;
}

double frame_percentile_ms(const recording *record, double percent) {
    return percentile_ms(record, interval_before, percent);
}

double median_latency_ms(const recording *record) {
    return percentile_ms(record, latency_of, 50);
}

double mean_frame_ms(const recording *record) {
    const uint32_t first = first_measured_frame(record);
    if (record->frame_count <= first) {
        return NAN;
    }
    const hw_ns last_ns = record->frames[record->frame_count - 1].present_ns;
    return milliseconds(last_ns - record->frames[first - 1].present_ns) /
           (record->frame_count - first);
}

double missed_refreshes_pct(const recording *record, double refresh_hz) {
    int64_t missed = 0;
    int64_t shown = 0;
    for (uint32_t i = first_measured_frame(record); i < record->frame_count; i++) {
        missed += refreshes_missed_before(record, i, HW_HZ(refresh_hz));
        shown++;
    }
    return shown > 0 ? 100.0 * (double)missed / (double)(missed + shown) : NAN;
}
