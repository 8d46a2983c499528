/* Follows a display's refreshes from the noisy moments at which presents return. It reads no clock.
 */
#pragma once

#include <headway/core.h>

/** Evenly spaced moments. The fraction keeps a period such as 1/60 s from drifting. */
typedef struct hw__beat {
    hw_ns anchor_ns;
    double fraction_ns;
    double period_ns;
} hw__beat;

/** The moment `periods` after the anchor. */
hw_ns hw__beat_at(const hw__beat *beat, double periods);

/** How many periods after the anchor `time_ns` lies. */
double hw__beat_periods_to(const hw__beat *beat, hw_ns time_ns);

void hw__beat_shift(hw__beat *beat, double by_ns);

enum { HW__REFRESH_WINDOW = 16 };

typedef enum hw__vsync_verdict {
    HW__VSYNC_UNDECIDED, /* too few presents, or on the beat without having to wait for it */
    HW__VSYNC_WAITS,
    HW__VSYNC_IGNORED,
} hw__vsync_verdict;

typedef struct hw__refresh {
    hw__beat beat;    /* anchored at the refresh of the last present */
    uint32_t samples; /* that the beat rests on; zero before the first */

    /* The window of presents that the next verdict rests on. */
    hw_ns times_ns[HW__REFRESH_WINDOW];
    uint32_t count;
    uint32_t strays;  /* that were off the beat */
    uint32_t blocked; /* that made their caller wait */
    hw__vsync_verdict last_verdict;
} hw__refresh;

/** Starts from a guess of the period, and no idea of the phase. */
void hw__refresh_init(hw__refresh *refresh, double period_ns);

/** Takes a present that returned at `time_ns` after blocking for `blocked_ns`. At the end of each
 *  window it judges the driver, and takes up a new rate if the presents show one. */
hw__vsync_verdict hw__refresh_observe(hw__refresh *refresh, hw_ns time_ns, hw_ns blocked_ns);
