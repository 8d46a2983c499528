/* Shows on standard error how far a job has come, and the time left. A terminal gets a bar that
 * redraws itself, and a log a line for each tenth. */
#pragma once

/** Starts as all zeros, but for `quiet_s`. It can be used for one job after another. */
typedef struct progress_bar {
    double quiet_s; /* a job that ends sooner shows nothing */
    double began_s, shown_s;
    int shown_tenths;
} progress_bar;

/** The first call starts the clock, and a `fraction` of 1 ends the job. */
void progress_show(progress_bar *self, const char *job, double fraction);

/** Ends a job that stopped short. */
void progress_end(progress_bar *self);

/** Seconds on the monotonic clock. */
double progress_now_s(void);
