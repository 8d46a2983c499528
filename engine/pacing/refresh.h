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

/** A present, as its caller saw it. */
typedef struct hw__return {
    hw_ns time_ns;
    hw_ns blocked_ns; /* how long it waited */
    hw_ns gpu_ns;     /* how much of that the GPU may have needed */
} hw__return;

typedef enum hw__vsync_verdict {
    HW__VSYNC_UNDECIDED, /* too few presents, or none that had to wait */
    HW__VSYNC_ON_BEAT,   /* presents wait, and return on the beat */
    HW__VSYNC_OFF_BEAT,  /* they wait, for a beat that has not been found */
    HW__VSYNC_IGNORED,   /* they come faster than the display can show them */
} hw__vsync_verdict;

typedef struct hw__refresh {
    hw__beat beat;    /* anchored at the refresh of the last present */
    uint32_t samples; /* that the beat rests on; with none, its phase is only that present's */
    bool queues; /* a present waits for the frame before, and its own is shown a refresh later */
    hw__return last;
    double error; /* of the last present that waited, in periods; zero if it was on the beat */

    /* The window of presents that the next verdict rests on. */
    hw_ns times_ns[HW__REFRESH_WINDOW];
    uint32_t count;
    uint32_t strays;  /* that were off the beat */
    uint32_t blocked; /* that made their caller wait */
    uint32_t skipped; /* that were ready in time for a refresh, and waited past it */
    hw__vsync_verdict last_verdict;
} hw__refresh;

/** Starts from a guess of the period, and no idea of the phase. */
void hw__refresh_init(hw__refresh *refresh, double period_ns);

/** Takes a present, and returns how many periods after the frame before its frame is shown. */
double hw__refresh_observe(hw__refresh *refresh, const hw__return *present);

/** Once a window is full of presents that came as fast as they could: judges the driver, takes up
 *  a new rate if they show one, and starts another window. */
hw__vsync_verdict hw__refresh_judge(hw__refresh *refresh);

/** For presents that were timed to the beat, and so cannot show another: false if they contradict
 *  it, or have stopped waiting for it. Starts another window if this one is full or false. */
bool hw__refresh_still_holds(hw__refresh *refresh);

void hw__refresh_restart_window(hw__refresh *refresh);
