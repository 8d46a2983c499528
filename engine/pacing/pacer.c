#include "engine/pacing/pacer.h"

#include "base/common.h"

#include <math.h>

enum {
    ASSUMED_HZ = 60,
    WORK_FADE_FRAMES = 32,
    MARGIN_FADE_FRAMES = 1024,
    PROBE_EVERY_FRAMES = 256,
};

/* The low-latency margin, in periods. */
#define FIRST_MARGIN 0.15
#define LEAST_MARGIN 0.125
#define MOST_MARGIN 0.5
#define MARGIN_GROWTH 1.5
#define LEAST_MARGIN_NS 1e6 /* at any rate: a thread may wake this late */

#define LONGEST_GUESS_NS HW_MS(100) /* by which a frame is expected to be late */

static bool is_on_display(const hw__pacer *pacer) {
    return pacer->source >= HW__PACE_SEEKING;
}

static bool knows_refreshes(const hw__pacer *pacer) {
    return is_on_display(pacer) && pacer->refresh.samples > 0;
}

static const hw__beat *beat_of(const hw__pacer *pacer) {
    return is_on_display(pacer) ? &pacer->refresh.beat : &pacer->limiter;
}

/* How long before its present a frame must start. */
static hw_ns lead_ns(const hw__pacer *pacer) {
    return pacer->work_ns + (hw_ns)fmax(pacer->margin * beat_of(pacer)->period_ns, LEAST_MARGIN_NS);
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
        .source = fixed || reported_hz <= 0 ? HW__PACE_LIMITER : HW__PACE_SEEKING,
        .limiter.period_ns = period_ns,
        .strides = {1, 1, 1, 1, 1},
        .last_begun_ns = pacer->last_begun_ns,
        .last_show_ns = pacer->last_show_ns,
        .margin = FIRST_MARGIN,
    };
    if (pacing.mode == HW_PACING_UNLIMITED) {
        pacer->source = HW__PACE_NONE;
    }
    hw__refresh_init(&pacer->refresh, period_ns);
}

void hw__pacer_interrupt(hw__pacer *pacer) {
    pacer->in_stride = false;
}

void hw__pacer_rest(hw__pacer *pacer) {
    hw__pacer_interrupt(pacer);
    hw__refresh_restart_window(&pacer->refresh);
}

hw_ns hw__pacer_period_ns(const hw__pacer *pacer) {
    return pacer->source == HW__PACE_NONE ? 0 : (hw_ns)beat_of(pacer)->period_ns;
}

bool hw__pacer_wants_vsync(const hw__pacer *pacer) {
    return pacer->pacing.mode == HW_PACING_VSYNC || pacer->pacing.mode == HW_PACING_ON_DEMAND;
}

static bool starts_late(const hw__pacer *pacer) {
    return pacer->pacing.low_latency && pacer->fits && has_beat(pacer) &&
           pacer->source != HW__PACE_SEEKING;
}

bool hw__pacer_overlaps(const hw__pacer *pacer) {
    return pacer->pacing.mode != HW_PACING_ON_DEMAND && !starts_late(pacer);
}

bool hw__pacer_has_room(const hw__pacer *pacer, hw_ns extra_ns) {
    const hw_ns spare_ns = (hw_ns)beat_of(pacer)->period_ns - lead_ns(pacer);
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
    return HW__MAX(knows_refreshes(pacer) ? ceil(elapsed) : elapsed, 1);
}

hw_ns hw__pacer_midway_ns(const hw__pacer *pacer, hw_ns now_ns) {
    return has_beat(pacer) ? hw__beat_at(beat_of(pacer), earliest(pacer, now_ns) - 0.5) : now_ns;
}

/* A display that has doubled its rate unannounced still has a refresh wherever one is expected. So
 * now and then a frame is ready half a period early, to see whether it is taken. */
hw_ns hw__pacer_start_ns(const hw__pacer *pacer, hw_ns now_ns) {
    if (!starts_late(pacer)) {
        return now_ns;
    }
    const bool probes = is_on_display(pacer) && (pacer->late_frames + 1) % PROBE_EVERY_FRAMES == 0;
    return hw__beat_at(beat_of(pacer), earliest(pacer, now_ns) - (probes ? 0.5 : 0)) -
           lead_ns(pacer);
}

static hw_ns expected_ns(const hw__pacer *pacer, hw_ns now_ns, uint32_t ahead) {
    if (!has_beat(pacer)) {
        return now_ns + ahead * hw__pacer_period_ns(pacer);
    }
    const double queued = is_on_display(pacer) && pacer->refresh.queues;
    const double first = fmax(earliest(pacer, now_ns), queued + 1);
    const double stride = stride_of(pacer);
    const hw_ns likely_ns =
        hw__beat_at(beat_of(pacer), fmax(first, queued + stride) + ahead * stride);
    return HW__MIN(likely_ns, hw__beat_at(beat_of(pacer), first + ahead) + LONGEST_GUESS_NS);
}

/* After a frame that was expected later than it came, time runs at half speed until it is right. */
hw_ns hw__pacer_predict(hw__pacer *pacer, hw_ns now_ns, uint32_t ahead) {
    const hw_ns passed_ns =
        HW__MIN(now_ns - pacer->last_begun_ns, (hw_ns)beat_of(pacer)->period_ns);
    const hw_ns show_ns = expected_ns(pacer, now_ns, ahead);
    const bool is_ahead = pacer->last_show_ns > pacer->last_begun_ns;
    pacer->last_show_ns =
        is_ahead ? HW__MAX(show_ns, pacer->last_show_ns + passed_ns / 2) : show_ns;
    pacer->last_begun_ns = now_ns;
    return pacer->last_show_ns;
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
static double step_limiter(hw__pacer *pacer, hw_ns ready_ns) {
    hw__beat *beat = &pacer->limiter;
    const double periods = hw__beat_periods_to(beat, ready_ns);
    if (pacer->has_presented && periods < 1.25) {
        hw__beat_shift(beat, beat->period_ns);
        return 1;
    }
    *beat = (hw__beat){.anchor_ns = ready_ns, .period_ns = beat->period_ns};
    return periods;
}

/* Frames that the limiter holds back, or that start late, hide the display's own rate. */
static void choose_source(hw__pacer *pacer, hw_ns now_ns) {
    hw__refresh *refresh = &pacer->refresh;
    if (pacer->source == HW__PACE_DISPLAY && starts_late(pacer)) {
        pacer->source = hw__refresh_still_holds(refresh) ? HW__PACE_DISPLAY : HW__PACE_SEEKING;
        return;
    }
    const double believed_ns = refresh->beat.period_ns;
    const hw__vsync_verdict verdict = hw__refresh_judge(refresh);
    if (refresh->beat.period_ns != believed_ns) {
        pacer->margin = FIRST_MARGIN; /* the misses were the old beat's */
    }
    if (verdict == HW__VSYNC_IGNORED) {
        if (is_on_display(pacer)) {
            pacer->limiter.anchor_ns = now_ns;
        }
        pacer->source = HW__PACE_LIMITER;
        hw__refresh_init(refresh, pacer->limiter.period_ns);
    } else if (verdict != HW__VSYNC_UNDECIDED) {
        const bool found = verdict == HW__VSYNC_ON_BEAT && is_on_display(pacer);
        pacer->source = found ? HW__PACE_DISPLAY : HW__PACE_SEEKING;
    }
}

static void adapt_latency(hw__pacer *pacer, hw_ns work_ns, bool missed) {
    const double period_ns = beat_of(pacer)->period_ns;
    pacer->late_frames += starts_late(pacer);
    work_ns = HW__MIN(work_ns, (hw_ns)period_ns);
    pacer->work_ns =
        HW__MAX(work_ns, pacer->work_ns - (pacer->work_ns - work_ns) / WORK_FADE_FRAMES);
    pacer->margin = missed && starts_late(pacer)
                        ? fmin(pacer->margin * MARGIN_GROWTH, MOST_MARGIN)
                        : pacer->margin - (pacer->margin - LEAST_MARGIN) / MARGIN_FADE_FRAMES;
    /* It takes more room to come back than to stay, so that the mode does not flicker. */
    pacer->fits = (double)lead_ns(pacer) < period_ns * (pacer->fits ? 1 : 0.9);
}

bool hw__pacer_presented(hw__pacer *pacer, const hw__presented *frame) {
    if (pacer->source == HW__PACE_NONE) {
        return false;
    }
    const bool watches = hw__pacer_wants_vsync(pacer);
    const double on_limiter = step_limiter(pacer, frame->ready_ns);
    const double on_display = watches ? hw__refresh_observe(&pacer->refresh, &frame->present) : 0;
    const double periods = is_on_display(pacer) ? on_display : on_limiter;
    const bool counts = pacer->has_presented && pacer->in_stride;
    const bool missed = counts && periods >= 1.5;
    if (counts) {
        for (int i = HW__STRIDE_WINDOW - 1; i > 0; i--) {
            pacer->strides[i] = pacer->strides[i - 1];
        }
        pacer->strides[0] = HW__MAX(periods, 1);
    }
    if (watches) {
        choose_source(pacer, frame->present.time_ns);
    }
    adapt_latency(pacer, frame->work_ns, missed);
    pacer->has_presented = pacer->in_stride = true;
    return missed;
}
