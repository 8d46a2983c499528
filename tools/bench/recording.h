/* When a run's frames were presented and its threads worked, and the figures that follow from that.
 * Headway and the baselines are judged by these same functions, on the system's clock. */
#pragma once

#include "tools/bench/work.h"

enum { MAX_FRAMES = 1 << 17, MAX_SPANS = 4096 };

typedef struct frame_times {
    hw_ns animation_ns; /* written by the thread that updates: the moment that the frame shows */
    hw_ns input_ns;     /* this and the next are written by the thread that presents */
    hw_ns present_ns;
} frame_times;

typedef enum lane { LANE_UPDATE, LANE_DRAW, LANE_LOAD, LANE_COUNT } lane;

/** The first spans of one kind of work, which one thread does. */
typedef struct span_list {
    uint32_t count;
    struct {
        hw_ns start_ns, end_ns;
    } spans[MAX_SPANS];
} span_list;

typedef struct recording {
    hw_ns start_ns;
    uint32_t warm_up_frames; /* left out of the figures */
    uint32_t frame_count;
    frame_times frames[MAX_FRAMES];
    span_list lanes[LANE_COUNT];
} recording;

/** Notes work that began at `start_ns` and ends now. */
void record_span(recording *record, lane kind, hw_ns start_ns);

/** Burns processor time, and notes the span. */
void record_work(recording *record, lane kind, hw_ns cost_ns);

/** Notes when frame `index` reaches the screen, which may be yet to come. */
void record_shown(recording *record, uint64_t index, hw_ns input_ns, hw_ns shown_ns);

/** Notes that frame `index` has just been presented. */
void record_present(recording *record, uint64_t index, hw_ns latency_ns);

/** The first frame that is warm and has one before it. */
uint32_t first_measured_frame(const recording *record);

/** The time since the present before, for a frame after the first. */
hw_ns interval_before(const recording *record, uint32_t index);

/** The refreshes that showed the frame before again, while they waited for this one. */
int64_t refreshes_missed_before(const recording *record, uint32_t index, hw_ns period_ns);

/* Each of these is NaN if no frame was measured. */
double mean_frame_ms(const recording *record);
double frame_percentile_ms(const recording *record, double percent);
double median_latency_ms(const recording *record);
double missed_refreshes_pct(const recording *record, double refresh_hz);
