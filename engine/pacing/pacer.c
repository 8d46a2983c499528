#include "engine/pacing/pacer.h"

#include "base/common.h"

#include <math.h>

enum {
    ASSUMED_HZ = 60,
    WORK_FADE_FRAMES = 32,
    MARGIN_FADE_FRAMES = 1024,
};

/* The low-latency margin, in periods. */
#define FIRST_MARGIN 0.25
#define LEAST_MARGIN 0.125
#define MOST_MARGIN 0.5
#define MARGIN_GROWTH 1.25

static const hw__beat *beat_of(const hw__pacer *pacer) {
    return pacer->source == HW__PACE_DISPLAY ? &pacer->refresh.beat : &pacer->limiter;
}

static bool has_beat(const hw__pacer *pacer) {
    return pacer->source != HW__PACE_NONE && pacer->has_presented;
}

void hw__pacer_configure(hw__pacer *pacer, hw_pacing pacing, double reported_hz) {
    if (pacer->limiter.period_ns > 0 && pacing.mode == pacer->pacing.mode &&
        pacing.rate_hz == pacer->pacing.rate_hz && reported_hz == pacer->reported_hz) {
        pacer->pacing.low_latency = pacing.low_latency;
        return;
    }
    const bool fixed = pacing.mode == HW_PACING_FIXED;
    const double display_hz = reported_hz > 0 ? reported_hz : ASSUMED_HZ;
    const double period_ns = 1e9 / (fixed ? pacing.rate_hz : display_hz);
    *pacer = (hw__pacer){
        .pacing = pacing,
        .reported_hz = reported_hz,
        .source = fixed || reported_hz <= 0 ? HW__PACE_LIMITER : HW__PACE_DISPLAY,
        .limiter.period_ns = period_ns,
        .strides = {1, 1, 1, 1, 1},
        .margin_ns = (hw_ns)(period_ns * FIRST_MARGIN),
    };
    if (pacing.mode == HW_PACING_UNLIMITED) {
        pacer->source = HW__PACE_NONE;
    }
    hw__refresh_init(&pacer->refresh, period_ns);
}

void hw__pacer_interrupt(hw__pacer *pacer) {
    pacer->in_stride = false;
}

bool hw__pacer_wants_vsync(const hw__pacer *pacer) {
    return pacer->pacing.mode == HW_PACING_VSYNC || pacer->pacing.mode == HW_PACING_ON_DEMAND;
}

static bool starts_late(const hw__pacer *pacer) {
    return pacer->pacing.low_latency && pacer->fits && has_beat(pacer);
}

bool hw__pacer_overlaps(const hw__pacer *pacer) {
    return pacer->pacing.mode != HW_PACING_ON_DEMAND && !starts_late(pacer);
}

bool hw__pacer_has_room(const hw__pacer *pacer, hw_ns extra_ns) {
    const hw_ns spare_ns = (hw_ns)beat_of(pacer)->period_ns - pacer->work_ns - pacer->margin_ns;
    return has_beat(pacer) && extra_ns < spare_ns;
}

/* The median, so that one stall predicts nothing, and steady overload predicts itself. */
static double stride_of(const hw__pacer *pacer) {
    const double *strides = pacer->strides;
    double median = HUGE_VAL;
    for (int i = 0; i < HW__STRIDE_WINDOW; i++) {
        int not_above = 0;
        for (int j = 0; j < HW__STRIDE_WINDOW; j++) {
            not_above += strides[j] <= strides[i];
        }
        median = not_above > HW__STRIDE_WINDOW / 2 ? HW__MIN(median, strides[i]) : median;
    }
    return median;
}

/* Periods from the last present to the earliest that the next can be. A display waits for its next
 * refresh; the limiter lets a late frame go at once. */
static double earliest(const hw__pacer *pacer, hw_ns now_ns) {
    const double elapsed = hw__beat_periods_to(beat_of(pacer), now_ns);
    return HW__MAX(pacer->source == HW__PACE_DISPLAY ? ceil(elapsed) : elapsed, 1);
}

hw_ns hw__pacer_midway_ns(const hw__pacer *pacer, hw_ns now_ns) {
    return has_beat(pacer) ? hw__beat_at(beat_of(pacer), earliest(pacer, now_ns) - 0.5) : now_ns;
}

hw_ns hw__pacer_start_ns(const hw__pacer *pacer, hw_ns now_ns) {
    if (!starts_late(pacer)) {
        return now_ns;
    }
    return hw__beat_at(beat_of(pacer), earliest(pacer, now_ns)) - pacer->work_ns - pacer->margin_ns;
}

hw_ns hw__pacer_predict(const hw__pacer *pacer, hw_ns now_ns, uint32_t ahead) {
    if (!has_beat(pacer)) {
        return now_ns;
    }
    const double stride = stride_of(pacer);
    return hw__beat_at(beat_of(pacer), fmax(earliest(pacer, now_ns), stride) + ahead * stride);
}

hw_ns hw__pacer_deadline_ns(const hw__pacer *pacer, hw_ns now_ns) {
    const hw_ns deadline_ns =
        has_beat(pacer) ? hw__beat_at(beat_of(pacer), earliest(pacer, now_ns)) : now_ns;
    return deadline_ns > now_ns ? deadline_ns : HW_FOREVER;
}

hw_ns hw__pacer_release_ns(const hw__pacer *pacer, hw_ns now_ns) {
    const bool limits = has_beat(pacer) && pacer->source == HW__PACE_LIMITER;
    return limits ? hw__beat_at(&pacer->limiter, 1) : now_ns;
}

/* A frame that is a little late keeps the beat, so that waking late never adds up to drift. After a
 * worse one the beat starts anew, so that no burst of frames makes up for it. */
static void step_limiter(hw__pacer *pacer, hw_ns ready_ns) {
    hw__beat *beat = &pacer->limiter;
    if (pacer->has_presented && hw__beat_periods_to(beat, ready_ns) < 1.25) {
        hw__beat_shift(beat, beat->period_ns);
    } else {
        *beat = (hw__beat){.anchor_ns = ready_ns, .period_ns = beat->period_ns};
    }
}

static void watch_driver(hw__pacer *pacer, const hw__presented *frame) {
    const hw__vsync_verdict verdict =
        hw__refresh_observe(&pacer->refresh, frame->returned_ns, frame->blocked_ns);
    if (verdict == HW__VSYNC_WAITS) {
        pacer->source = HW__PACE_DISPLAY;
    } else if (verdict == HW__VSYNC_IGNORED) {
        if (pacer->source == HW__PACE_DISPLAY) {
            pacer->limiter.anchor_ns = frame->returned_ns;
        }
        pacer->source = HW__PACE_LIMITER;
        hw__refresh_init(&pacer->refresh, pacer->limiter.period_ns);
    }
}

static void adapt_latency(hw__pacer *pacer, hw_ns work_ns, bool missed) {
    const double period_ns = beat_of(pacer)->period_ns;
    const double margin_ns = (double)pacer->margin_ns;
    work_ns = HW__MIN(work_ns, (hw_ns)period_ns);
    pacer->work_ns =
        HW__MAX(work_ns, pacer->work_ns - (pacer->work_ns - work_ns) / WORK_FADE_FRAMES);
    pacer->margin_ns =
        (hw_ns)(missed && starts_late(pacer)
                    ? fmin(margin_ns * MARGIN_GROWTH, period_ns * MOST_MARGIN)
                    : margin_ns - (margin_ns - period_ns * LEAST_MARGIN) / MARGIN_FADE_FRAMES);
    /* It takes more room to come back than to stay, so that the mode does not flicker. */
    pacer->fits = (double)(pacer->work_ns + pacer->margin_ns) < period_ns * (pacer->fits ? 1 : 0.9);
}

bool hw__pacer_presented(hw__pacer *pacer, const hw__presented *frame) {
    if (pacer->source == HW__PACE_NONE) {
        return false;
    }
    const hw__beat before = *beat_of(pacer);
    const bool on_display = pacer->source == HW__PACE_DISPLAY;
    step_limiter(pacer, frame->ready_ns);
    const double periods = on_display ? round(hw__beat_periods_to(&before, frame->returned_ns))
                                      : hw__beat_periods_to(&before, pacer->limiter.anchor_ns);
    const bool counts = pacer->has_presented && pacer->in_stride;
    const bool missed = counts && periods >= 1.5;
    if (counts) {
        for (int i = HW__STRIDE_WINDOW - 1; i > 0; i--) {
            pacer->strides[i] = pacer->strides[i - 1];
        }
        pacer->strides[0] = HW__MAX(periods, 1);
    }
    if (hw__pacer_wants_vsync(pacer)) {
        watch_driver(pacer, frame);
    }
    adapt_latency(pacer, frame->work_ns, missed);
    pacer->has_presented = pacer->in_stride = true;
    return missed;
}
