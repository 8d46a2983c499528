#include "engine/pacing/refresh.h"

#include "base/common.h"

#include <math.h>

enum {
    GUESS_SAMPLES = 8,  /* what a guessed period counts for */
    MOST_SAMPLES = 256, /* older ones fade, so that the beat follows a clock that wanders */
    LONGEST_GAP = 30,   /* in periods; after more, the phase is found anew */
};

#define JITTER_NS 1.25e6 /* the most that a timestamp is expected to be off by */
#define SHORTEST_PERIOD_NS 2e6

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

static void lock_on(hw__refresh *refresh, hw_ns time_ns, double period_ns) {
    refresh->beat = (hw__beat){.anchor_ns = time_ns, .period_ns = period_ns};
    refresh->samples = GUESS_SAMPLES;
}

/* Fits a straight line to the presents by recursive least squares: each moves the phase and the
 * period by a share of its error that shrinks as samples gather. Returns whether it was on the
 * beat. */
static bool follow(hw__refresh *refresh, hw_ns time_ns) {
    hw__beat *beat = &refresh->beat;
    const double exact = hw__beat_periods_to(beat, time_ns);
    const double periods = round(exact);
    if (refresh->samples == 0 || periods > LONGEST_GAP || periods < 0) {
        lock_on(refresh, time_ns, beat->period_ns);
        return true;
    }
    if (periods == 0) {
        return false;
    }
    /* A thread that wakes very late says nothing of the display, so its error is capped. */
    const double error_ns = (exact - periods) * beat->period_ns;
    const double trusted_ns = HW__CLAMP(error_ns, -JITTER_NS, JITTER_NS);
    const double n = refresh->samples;
    hw__beat_shift(beat, periods * beat->period_ns + trusted_ns * 2 * (2 * n - 1) / (n * (n + 1)));
    beat->period_ns += trusted_ns * 6 / (n * (n + 1)) / periods;
    refresh->samples += refresh->samples < MOST_SAMPLES;
    return fabs(error_ns) <= HW__MAX(JITTER_NS, beat->period_ns / 8);
}

static bool is_regular(const hw_ns *times_ns, double period_ns) {
    for (int i = 1; i < HW__REFRESH_WINDOW; i++) {
        if (fabs((double)(times_ns[i] - times_ns[0]) - i * period_ns) > 2 * JITTER_NS) {
            return false;
        }
    }
    return period_ns >= SHORTEST_PERIOD_NS;
}

static hw__vsync_verdict judge(hw__refresh *refresh) {
    const hw_ns last_ns = refresh->times_ns[HW__REFRESH_WINDOW - 1];
    const double mean_ns = (double)(last_ns - refresh->times_ns[0]) / (HW__REFRESH_WINDOW - 1);
    const bool too_fast = mean_ns < 0.9 * refresh->beat.period_ns;
    const bool blocks = refresh->blocked >= HW__REFRESH_WINDOW / 2;
    if (!too_fast && refresh->strays <= HW__REFRESH_WINDOW / 4) {
        return blocks ? HW__VSYNC_WAITS : HW__VSYNC_UNDECIDED;
    }
    if (blocks && is_regular(refresh->times_ns, mean_ns)) {
        lock_on(refresh, last_ns, mean_ns);
        return HW__VSYNC_WAITS;
    }
    if (blocks && !too_fast) {
        lock_on(refresh, last_ns, refresh->beat.period_ns);
        return HW__VSYNC_WAITS;
    }
    /* A window that straddles a change to a faster rate looks like this too, but only once. */
    return blocks && refresh->last_verdict == HW__VSYNC_WAITS ? HW__VSYNC_UNDECIDED
                                                              : HW__VSYNC_IGNORED;
}

hw__vsync_verdict hw__refresh_observe(hw__refresh *refresh, hw_ns time_ns, hw_ns blocked_ns) {
    refresh->strays += !follow(refresh, time_ns);
    refresh->blocked += blocked_ns > HW_US(500);
    refresh->times_ns[refresh->count++] = time_ns;
    if (refresh->count < HW__REFRESH_WINDOW) {
        return HW__VSYNC_UNDECIDED;
    }
    refresh->last_verdict = judge(refresh);
    refresh->count = refresh->strays = refresh->blocked = 0;
    return refresh->last_verdict;
}
