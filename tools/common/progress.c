#include "tools/common/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double redraw_s = 0.2;

double progress_now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void print(const char *job, double fraction, double elapsed_s, bool terminal) {
    static const char bar[] = "##############################";
    const int width = (int)sizeof bar - 1;
    char left[40] = "";
    if (fraction > 0.005 && fraction < 1) {
        const long left_s = (long)(elapsed_s * (1 - fraction) / fraction + 0.5);
        snprintf(left, sizeof left, "  %ld:%02ld left", left_s / 60, left_s % 60);
    }
    fprintf(stderr, terminal ? "\r%s [%-*.*s] %3d%%%-14s" : "%s [%-*.*s] %3d%%%s\n", job, width,
            (int)(width * fraction), bar, (int)(100 * fraction), left);
}

void progress_show(progress_bar *self, const char *job, double fraction) {
    const double now_s = progress_now_s();
    self->began_s = self->began_s > 0 ? self->began_s : now_s;
    const bool has_shown = self->shown_s > 0;
    const bool is_due =
        fraction >= 1 ? has_shown || self->quiet_s == 0
                      : now_s - self->began_s >= self->quiet_s && now_s - self->shown_s > redraw_s;
    if (is_due) {
        const bool terminal = isatty(STDERR_FILENO);
        if (terminal || !has_shown || (int)(10 * fraction) > self->shown_tenths) {
            print(job, fraction, now_s - self->began_s, terminal);
            self->shown_tenths = (int)(10 * fraction);
        }
        self->shown_s = now_s;
    }
    if (fraction >= 1) {
        progress_end(self);
    }
}

void progress_end(progress_bar *self) {
    if (self->shown_s > 0 && isatty(STDERR_FILENO)) {
        fputc('\n', stderr);
    }
    *self = (progress_bar){.quiet_s = self->quiet_s};
}
