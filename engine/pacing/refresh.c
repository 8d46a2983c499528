#include "engine/pacing/refresh.h"

#include "base/common.h"

#include <math.h>

enum {
    GUESS_SAMPLES = 8,  /* what a guessed period counts for */
    MOST_SAMPLES = 256, /* older ones fade, so that the beat follows a clock that wanders */
    LONGEST_GAP = 30,   /* in periods; after more, the phase is found anew */
    INTERVALS = HW__REFRESH_WINDOW - 1,
    MOST_STRAYS = HW__REFRESH_WINDOW / 4,
};

#define JITTER_NS 1.25e6 /* the most that a timestamp is expected to be off by */
#define SHORTEST_PERIOD_NS 1.5e6
#define SHORTEST_WAIT_NS                                                                           \
    HW_US(500) /* a present may take this long without waiting for anything                        \
                */

hw_ns hw__beat_at(const hw__beat *beat, double periods) {
    return beat->anchor_ns + llround(beat->fraction_ns + periods * beat->period_ns);
}

double hw__beat_periods_to(const hw__beat *beat, hw_ns time_ns) {
    return ((double)(time_ns - beat->anchor_ns) - beat->fraction_ns) / beat->period_ns;
}

void hw__beat_shift(hw__beat *beat, double by_ns) {
    const double whole_ns = floor(beat->fraction_ns + by_ns);
    beat->fraction_ns += by_ns - whole_ns;
    beat->anchor_ns += (hw_ns)whole_ns;
}

void hw__refresh_init(hw__refresh *refresh, double period_ns) {
    *refresh = (hw__refresh){.beat.period_ns = period_ns};
}

/* ---- Each present ---- */

static void anchor_at(hw__refresh *refresh, hw_ns time_ns, double period_ns, uint32_t samples) {
    refresh->beat = (hw__beat){.anchor_ns = time_ns, .period_ns = period_ns};
    refresh->samples = samples;
    refresh->error = 0;
}

static bool is_stray(const hw__beat *beat, double error) {
    return fabs(error) > HW__MAX(JITTER_NS / beat->period_ns, 0.125);
}

/* Fits a straight line to the presents by recursive least squares: each moves the phase and the
 * period by a share of its error that shrinks as samples gather. A thread that wakes very late says
 * nothing of the display, so its error is capped. Two strays running are a change of phase. */
static void fit(hw__refresh *refresh, hw_ns time_ns, double periods, double error) {
    hw__beat *beat = &refresh->beat;
    const bool strays = is_stray(beat, error);
    if (strays && refresh->error != 0) {
        anchor_at(refresh, time_ns, beat->period_ns, GUESS_SAMPLES);
    } else {
        const double trusted_ns = HW__CLAMP(error * beat->period_ns, -JITTER_NS, JITTER_NS);
        const double n = refresh->samples;
        hw__beat_shift(beat,
                       periods * beat->period_ns + trusted_ns * 2 * (2 * n - 1) / (n * (n + 1)));
        beat->period_ns += trusted_ns * 6 / (n * (n + 1)) / HW__MAX(periods, 1);
        refresh->samples += refresh->samples < MOST_SAMPLES;
    }
    refresh->error = strays ? error : 0;
}

/* Moves the anchor to a present's refresh, and returns by how many periods. Only a present that
 * waited tells where the refreshes are. Any other either came just as one did, or, if the driver
 * queues, has its frame shown at the next. */
static double follow(hw__refresh *refresh, hw_ns time_ns, bool waited) {
    hw__beat *beat = &refresh->beat;
    const double exact = hw__beat_periods_to(beat, time_ns);
    if (refresh->samples == 0 || exact > LONGEST_GAP || exact < -1) {
        anchor_at(refresh, time_ns, beat->period_ns, waited ? GUESS_SAMPLES : 0);
        return exact;
    }
    const double unwaited = refresh->queues ? HW__MAX(floor(exact), 1) : ceil(exact - 0.25);
    const double periods = HW__MAX(waited ? floor(exact + 0.6) : unwaited, 0); /* midway is early */
    refresh->strays += is_stray(beat, exact - periods);
    if (waited) {
        fit(refresh, time_ns, periods, exact - periods);
    } else {
        hw__beat_shift(beat, periods * beat->period_ns);
    }
    return periods;
}

/* A driver that queues takes one frame without a wait, and holds the next until the first is shown.
 * One that does not still holds a frame that comes long after the last was shown. */
static void learn_driver(hw__refresh *refresh, const hw__return *present) {
    const double period_ns = refresh->beat.period_ns;
    const hw_ns interval_ns = present->time_ns - refresh->last.time_ns;
    const bool last_was_taken =
        refresh->last.time_ns != 0 && refresh->last.blocked_ns <= SHORTEST_WAIT_NS;
    if (present->blocked_ns - present->gpu_ns > SHORTEST_WAIT_NS &&
        (double)(interval_ns - present->blocked_ns) > period_ns + JITTER_NS) {
        refresh->queues = false;
    } else if (present->blocked_ns > SHORTEST_WAIT_NS && last_was_taken &&
               (refresh->samples == 0 || (double)interval_ns < 0.9 * period_ns)) {
        refresh->queues = true;
    }
    refresh->last = *present;
}

double hw__refresh_observe(hw__refresh *refresh, const hw__return *present) {
    const bool waited = present->blocked_ns > SHORTEST_WAIT_NS;
    refresh->blocked += waited;
    refresh->skipped +=
        (double)(present->blocked_ns - present->gpu_ns) > refresh->beat.period_ns + JITTER_NS;
    refresh->times_ns[refresh->count++] = present->time_ns;
    learn_driver(refresh, present);
    return fmax(follow(refresh, present->time_ns, waited), 1);
}

/* ---- Each window ---- */

void hw__refresh_restart_window(hw__refresh *refresh) {
    refresh->count = refresh->strays = refresh->blocked = refresh->skipped = 0;
}

/* The interval that nearly all of the window's presents keep, or zero. */
static double usual_interval_ns(const hw_ns *times_ns) {
    int most_alike = INTERVALS - MOST_STRAYS;
    double usual_ns = 0;
    for (int i = 0; i < INTERVALS; i++) {
        int alike = 0;
        double sum_ns = 0;
        for (int j = 0; j < INTERVALS; j++) {
            const double interval_ns = (double)(times_ns[j + 1] - times_ns[j]);
            if (fabs(interval_ns - (double)(times_ns[i + 1] - times_ns[i])) <= 2 * JITTER_NS) {
                alike++;
                sum_ns += interval_ns;
            }
        }
        if (alike > most_alike) {
            most_alike = alike;
            usual_ns = sum_ns / alike;
        }
    }
    return usual_ns >= SHORTEST_PERIOD_NS ? usual_ns : 0;
}

static bool mostly_waited(const hw__refresh *refresh) {
    return refresh->blocked >= HW__REFRESH_WINDOW / 2;
}

static hw__vsync_verdict judge(hw__refresh *refresh) {
    const hw_ns last_ns = refresh->times_ns[INTERVALS];
    const double period_ns = refresh->beat.period_ns;
    const bool too_fast = (double)(last_ns - refresh->times_ns[0]) < 0.9 * period_ns * INTERVALS;
    const bool on_beat =
        !too_fast && refresh->strays <= MOST_STRAYS && refresh->skipped <= MOST_STRAYS;
    if (!mostly_waited(refresh)) {
        /* Slow frames on a driver that queues, or on a variable-rate display, keep to no beat. */
        refresh->samples = on_beat ? refresh->samples : 0;
        return too_fast ? HW__VSYNC_IGNORED : HW__VSYNC_UNDECIDED;
    }
    if (on_beat) {
        return HW__VSYNC_ON_BEAT;
    }
    const double usual_ns = usual_interval_ns(refresh->times_ns);
    if (usual_ns > 0) {
        anchor_at(refresh, last_ns, usual_ns, GUESS_SAMPLES);
        return HW__VSYNC_ON_BEAT;
    }
    /* A window that straddles a change to a faster rate looks ignored too, but only once. */
    const bool waited_before = refresh->last_verdict == HW__VSYNC_ON_BEAT;
    return too_fast && !waited_before ? HW__VSYNC_IGNORED : HW__VSYNC_OFF_BEAT;
}

hw__vsync_verdict hw__refresh_judge(hw__refresh *refresh) {
    if (refresh->count < HW__REFRESH_WINDOW) {
        return HW__VSYNC_UNDECIDED;
    }
    refresh->last_verdict = judge(refresh);
    hw__refresh_restart_window(refresh);
    return refresh->last_verdict;
}

/* A thread can wake late, but never early. */
bool hw__refresh_still_holds(hw__refresh *refresh) {
    const bool full = refresh->count == HW__REFRESH_WINDOW;
    const bool holds =
        refresh->error >= 0 && refresh->strays <= MOST_STRAYS && (!full || mostly_waited(refresh));
    if (full || !holds) {
        hw__refresh_restart_window(refresh);
    }
    return holds;
}
